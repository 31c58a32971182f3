"""What testing one model gives."""

from dataclasses import dataclass, field
from typing import Any

from pointerlab.common.arrays import Array
from pointerlab.common.tally import Tally

WORST_CASES = 25


@dataclass(frozen=True)
class SplitResult:
    tally: Tally
    lines: dict[str, list[str]]
    """The files of predictions, by what follows the split's name in theirs."""
    worst: list[dict[str, Any]]
    """For the error browser."""
    picture: dict[str, Array] = field(default_factory=dict)
    """For a figure of the report. It is committed, so it holds nothing of a corpus."""
