"""The runs and files that a profile should have, according to its current parameters."""

from collections.abc import Collection
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.reporting.cells import PAPER_TASKS, Cell
from pointerlab.reporting.outcome import Outcome, outcome_of
from pointerlab.reporting.records import RunFiles, RunRecord, read_record


@dataclass(frozen=True)
class PlannedRun:
    config: dict[str, Any]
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
    outdated: Collection[str] = ()
    headlines: Collection[str] | None = None

    def cause_of(self, cell: Cell) -> str:
        return next((cause for pattern, cause in self.causes.items() if fnmatchcase(str(cell), pattern)), "")

    def files(self, run: str) -> RunFiles:
        names = f"runs/{run}.json", f"details/{run}.npz", f"curves/{run}-loss.csv", f"curves/{run}-dev.csv"
        return RunFiles(*(self.folder / name for name in names))

    def finished_runs(self) -> list[str]:
        return sorted(run for run in self.runs if self.files(run).record.exists())

    def read_record(self, run: str) -> RunRecord:
        return read_record(self.files(run).record)

    def read_outcome(self, run: str) -> Outcome:
        path, record = self.files(run).record, self.read_record(run)
        if record.run != run:
            raise InputError(path, None, f"holds the run {record.run}, not {run}")
        if self.published == "none" and record.task in PAPER_TASKS:
            cause = f"the {self.profile} profile may not report under a paper's task name, {record.task}"
            raise InputError(path, None, cause)
        try:
            return outcome_of(record)
        except PointerlabError as error:
            raise InputError(path, None, str(error)) from error
