"""What testing one model gives."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pointerlab.common.arrays import Array
from pointerlab.common.tally import Tally
from pointerlab.reporting.records import Score

WORST_CASES = 25


class SplitResult(NamedTuple):
    tally: Tally
    scores: Mapping[str, Score]
    lines: dict[str, list[str]]
    """The files of predictions, by what follows the split's name in theirs."""
    worst: list[dict[str, Any]]
    """For the error browser."""
    picture: dict[str, Array]
    """For a figure of the report. It is committed, so it holds nothing of a corpus."""


class DevSample(NamedTuple):
    """A few dev examples, for a run's trace."""

    gold: list[str]
    predictions: list[str]
    score: Callable[[list[str]], Mapping[str, Score]]
