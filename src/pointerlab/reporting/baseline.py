"""`reports/<profile>/baseline.json`: the results that a new run must reproduce."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from pointerlab.common.files import write_json
from pointerlab.common.provenance import UNKNOWN
from pointerlab.reporting.outcome import Outcome, outcome_of
from pointerlab.reporting.records import RunRecord, read_document, scorer_of


class Baseline(BaseModel):
    format: Literal[2] = 2
    runs: dict[str, Outcome]


def baseline_file(folder: Path) -> Path:
    return folder / "baseline.json"


def read_baseline(folder: Path) -> dict[str, Outcome]:
    return read_document(baseline_file(folder), Baseline, "baseline", _from_format_1).runs


def _from_format_1(baseline: dict[str, Any]) -> dict[str, Any]:
    for run in baseline["runs"].values():
        run.update(title=run["task"], scorer=scorer_of(run["task"]), scored_commit=UNKNOWN)
    return baseline | {"format": 2}


def record_baseline(folder: Path, records: list[RunRecord], planned: Collection[str]) -> None:
    """Replace the entries of these runs and keep the other `planned` ones. Nothing else writes a baseline."""
    runs = read_baseline(folder) if baseline_file(folder).exists() else {}
    runs |= {record.run: outcome_of(record) for record in records}
    kept = {name: runs[name] for name in sorted(runs) if name in planned}
    write_json(baseline_file(folder), Baseline(runs=kept).model_dump(mode="json"))
