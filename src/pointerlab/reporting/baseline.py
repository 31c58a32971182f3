"""`reports/<profile>/baseline.json`: the figures that a fresh run must give again."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from pointerlab.common.files import write_json
from pointerlab.reporting.outcome import Outcome, outcome_of
from pointerlab.reporting.records import RunRecord, read_document


class Baseline(BaseModel):
    format: Literal[1] = 1
    runs: dict[str, Outcome]


def baseline_file(folder: Path) -> Path:
    return folder / "baseline.json"


def read_baseline(folder: Path) -> dict[str, Outcome]:
    return read_document(baseline_file(folder), Baseline, "baseline").runs


def record_baseline(folder: Path, records: list[RunRecord]) -> None:
    """Replace the entries of these runs and keep the others. Nothing else writes a baseline."""
    runs = read_baseline(folder) if baseline_file(folder).exists() else {}
    runs |= {record.run: outcome_of(record) for record in records}
    write_json(baseline_file(folder), Baseline(runs=dict(sorted(runs.items()))).model_dump(mode="json"))
