"""The metric file of one run, `reports/<profile>/runs/<run>.json`. Every table is made from these."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from pointerlab.common.errors import InputError, fault_of
from pointerlab.common.files import read_json
from pointerlab.common.provenance import UNKNOWN, Provenance

Document = TypeVar("Document", bound=BaseModel)

Score = float | Literal["FAIL"]
"""A hull's area is `FAIL` when over 1% of the polygons are not simple."""


class RunFiles(NamedTuple):
    record: Path
    details: Path
    loss: Path
    dev: Path


class Code(BaseModel):
    """Hashes of the source files that can change a model's weights, and its scores."""

    train: str
    evaluate: str


class Trace(BaseModel):
    """What `pointerlab replay` must reproduce."""

    code: str = ""
    """A hash of the source that made it."""
    gold: dict[str, str]
    """The SHA-256 of each gold file of the sampled data."""
    steps: int
    losses: dict[str, list[float]]
    predictions: list[str]
    samples: list[str] = []
    """For a run that decodes by sampling: the untrained model's replies."""
    scores: dict[str, Score]


class SeedResult(BaseModel):
    seed: int
    provenance: Provenance
    """Of the training."""
    scored_commit: str
    code: Code
    train_seconds: float
    """CPU seconds, dev evaluations included."""
    best_step: int
    dev: dict[str, float]
    """The dev metrics of the chosen checkpoint."""
    scores: dict[str, dict[str, Score]]
    """By split, then by metric."""


class RunSetup(BaseModel):
    """What was run, as both a metric file and a baseline state it."""

    task: str
    title: str
    scorer: str
    """The set of metrics, as `pointerlab score` names it."""
    model: str
    trained_on: str
    config: dict[str, Any]
    """The run's parameters with every default filled in, without its seeds."""


class RunRecord(RunSetup):
    format: Literal[2] = 2
    run: str
    data: dict[str, str]
    """The SHA-256 of each file that it trained or was scored on, the entity table included."""
    seeds: list[SeedResult]
    trace: Trace | None = None


def scorer_of(task: str) -> str:
    """For files of format 1, which name only the task."""
    task = task.removeprefix("sim-")
    return task if task in ("smd", "hull", "delaunay", "tsp") else "babi"


def _from_format_1(record: dict[str, Any]) -> dict[str, Any]:
    """It has no trace, and does not say which code scored it."""
    added = {"scored_commit": UNKNOWN, "code": {"train": record["code"], "evaluate": UNKNOWN}}
    names = {"title": record["task"], "scorer": scorer_of(record["task"])}
    return record | names | {"format": 2, "seeds": [seed | added for seed in record["seeds"]]}


def read_record(path: Path) -> RunRecord:
    return read_document(path, RunRecord, "metric file", _from_format_1)


def read_document(path: Path, schema: type[Document], kind: str, upgrade: Callable[[Any], Any]) -> Document:
    """A JSON file of the format that `schema` has by default, or of format 1, which `upgrade` converts."""
    content, known = read_json(path), schema.model_fields["format"].default
    if not isinstance(content, dict) or "format" not in content:
        raise InputError(path, None, f'not a {kind}: expected a JSON object with a "format" version')
    if content["format"] not in (1, known):
        cause = f"unknown {kind} format {content['format']!r}; this version of pointerlab reads up to {known}"
        raise InputError(path, None, cause)
    try:
        return schema.model_validate(upgrade(content) if content["format"] == 1 else content, strict=True)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(path, None, f"not a valid {kind}: a field is missing or faulty ({error})") from error
    except ValidationError as error:
        raise InputError(path, None, f"not a valid {kind}: {fault_of(error)}") from error
