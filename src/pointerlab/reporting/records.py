"""The metric file of one run, `reports/<profile>/runs/<run>.json`. Every table is made from these."""

from typing import Any, Literal

from pydantic import BaseModel

Score = float | Literal["FAIL"]
"""A hull's area is `FAIL` when over 1% of the polygons are not simple."""


class Provenance(BaseModel):
    commit: str
    hardware: str
    precision: str
    libraries: dict[str, str]


class SeedResult(BaseModel):
    seed: int
    provenance: Provenance
    train_seconds: float
    """CPU seconds, dev evaluations included."""
    best_step: int
    dev: dict[str, float]
    """The dev metrics of the chosen checkpoint."""
    scores: dict[str, dict[str, Score]]
    """By split, then by metric."""


class RunRecord(BaseModel):
    format: Literal[1] = 1
    run: str
    task: str
    model: str
    trained_on: str
    config: dict[str, Any]
    """The run's parameters with every default filled in, without its seeds."""
    code: str
    """A hash of the source files that can change the run's result."""
    data: dict[str, str]
    """The SHA-256 of each file that it trained or was scored on, the entity table included."""
    seeds: list[SeedResult]
