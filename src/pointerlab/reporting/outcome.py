"""What a run measured, cell by cell. The tables and the baseline are both made of these."""

import math
import statistics
from collections.abc import Iterable, Sequence
from typing import Self

from pydantic import ValidationError, model_validator

from pointerlab.common.errors import PointerlabError
from pointerlab.reporting.cells import Cell
from pointerlab.reporting.metrics import METRICS
from pointerlab.reporting.records import RunRecord, RunSetup, Score

DECIMALS = 4
HEADLINES = {"entity_f1": 4, "response_accuracy": 3, "accuracy": 2, "tour_length": 1}
"""The priority of each metric as a run's main one."""


class Outcome(RunSetup):
    code: str
    commit: str
    scored_commit: str
    hardware: str
    seeds: list[int]
    train_seconds: list[float]
    scores: dict[str, dict[str, list[Score]]]
    """By split, then by metric, then in the order of `seeds`."""

    def cells(self) -> dict[Cell, list[Score]]:
        return {
            Cell(self.task, split, self.model, self.trained_on, metric): values
            for split, by_metric in self.scores.items()
            for metric, values in by_metric.items()
        }

    @property
    def headline(self) -> Cell:
        """The main metric, on the hardest of the usual tests: OOV, or the largest n."""

        def priority(cell: Cell) -> tuple[int, ...]:
            return cell.size or 0, cell.split == "oov", cell.split == "test", HEADLINES.get(cell.metric, 0)

        return max(self.cells(), key=priority)

    @model_validator(mode="after")
    def validate_scores(self) -> Self:
        if not self.seeds or not self.cells():
            raise ValueError("it has no scores")
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError(f"a seed occurs twice in {self.seeds}")
        if len(self.train_seconds) != len(self.seeds) or not all(map(math.isfinite, self.train_seconds)):
            raise ValueError("train_seconds must be a finite number for each seed")
        for cell, values in self.cells().items():
            if cell.metric not in METRICS:
                raise ValueError(f"{cell} has no tolerance band; add its metric to reporting/metrics.py")
            if len(values) != len(self.seeds):
                raise ValueError(f"{cell} has {len(values)} values for {len(self.seeds)} seeds")
            for value in values:
                if not (cell.metric == "area" if value == "FAIL" else math.isfinite(value)):
                    raise ValueError(f"{cell} is {value}, not a finite number")
        return self


def outcome_of(record: RunRecord) -> Outcome:
    results = sorted(record.seeds, key=lambda result: result.seed)
    scores: dict[str, dict[str, list[Score]]] = {}
    for result in results:
        for split, by_metric in result.scores.items():
            for metric, value in by_metric.items():
                scores.setdefault(split, {}).setdefault(metric, []).append(value)
    try:
        return Outcome(
            **record.model_dump(mode="json", include=set(RunSetup.model_fields)),
            code=_distinct(result.code.train for result in results),
            scored_commit=_distinct(result.scored_commit for result in results),
            commit=_distinct(result.provenance.commit for result in results),
            hardware=_distinct(result.provenance.hardware for result in results),
            seeds=[result.seed for result in results],
            train_seconds=[result.train_seconds for result in results],
            scores=scores,
        )
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise PointerlabError(f"run {record.run}: {cause}") from error


def numbers_in(values: Iterable[Score]) -> list[float]:
    return [value for value in values if value != "FAIL"]


def mean_of(values: Sequence[Score]) -> Score:
    """One failed seed fails the cell, because a mean of the others would overstate the result."""
    if "FAIL" in values:
        return "FAIL"
    return round(statistics.mean(numbers_in(values)), DECIMALS) + 0.0  # Adding zero turns -0.0 into 0.0.


def spread_of(values: Sequence[Score]) -> float | None:
    """The sample standard deviation, where there is one."""
    if len(values) < 2 or "FAIL" in values:
        return None
    return round(statistics.stdev(numbers_in(values)), DECIMALS)


def _distinct(names: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(names))
