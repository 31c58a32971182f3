"""The metric file of one run, `reports/<profile>/runs/<run>.json`. Every table is made from these."""

from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from pointerlab.common.errors import InputError
from pointerlab.common.files import read_json

Document = TypeVar("Document", bound=BaseModel)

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


def read_record(path: Path) -> RunRecord:
    return read_document(path, RunRecord, "metric file")


def read_document(path: Path, schema: type[Document], kind: str) -> Document:
    """A JSON file whose `format` must be the default that `schema` gives that field."""
    content = read_json(path)
    if not isinstance(content, dict) or "format" not in content:
        raise InputError(path, None, f'not a {kind}: expected a JSON object with a "format" version')
    known = schema.model_fields["format"].default
    if content["format"] != known:
        cause = f"unknown {kind} format {content['format']!r}; this version of pointerlab reads {known}"
        raise InputError(path, None, cause)
    try:
        return schema.model_validate(content, strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))
        raise InputError(path, None, f"not a valid {kind}: {field}: {fault['msg']}") from error
