"""What a profile should hold, by today's parameters and source."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.reporting.cells import PAPER_TASKS, Cell
from pointerlab.reporting.outcome import Outcome, outcome_of
from pointerlab.reporting.records import RunRecord, read_record


@dataclass(frozen=True)
class PlannedRun:
    config: dict[str, Any]
    code: str
    seeds: list[int]
    stated: dict[str, Any] | None = None
    """The part of `config` that is not at its default."""


@dataclass(frozen=True)
class Plan:
    profile: str
    folder: Path
    published: Literal["none", "beside", "all"]
    """Which published figures to show: none, those of the cells that our runs give, or every one."""
    runs: dict[str, PlannedRun]
    causes: dict[str, str] = field(default_factory=dict)
    """Why cells fall short, by a pattern of their names."""

    def cause_of(self, cell: Cell) -> str:
        return next((cause for pattern, cause in self.causes.items() if fnmatchcase(str(cell), pattern)), "")

    def metric_file(self, run: str) -> Path:
        return self.folder / "runs" / f"{run}.json"

    def details_file(self, run: str) -> Path:
        return self.folder / "details" / f"{run}.npz"

    def curve_file(self, run: str, kind: str) -> Path:
        """`kind` is loss or dev."""
        return self.folder / "curves" / f"{run}-{kind}.csv"

    def finished_runs(self) -> list[str]:
        return sorted(run for run in self.runs if self.metric_file(run).exists())

    def read_record(self, run: str) -> RunRecord:
        return read_record(self.metric_file(run))

    def read_outcome(self, run: str) -> Outcome:
        path, record = self.metric_file(run), self.read_record(run)
        if record.run != run:
            raise InputError(path, None, f"holds the run {record.run}, not {run}")
        if self.published == "none" and record.task in PAPER_TASKS:
            cause = f"the {self.profile} profile may not report under a paper's task name, {record.task}"
            raise InputError(path, None, cause)
        try:
            return outcome_of(record)
        except PointerlabError as error:
            raise InputError(path, None, str(error)) from error
