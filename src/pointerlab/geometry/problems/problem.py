"""What a problem provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from pointerlab.arrays import Array
from pointerlab.geometry.instances import Solution
from pointerlab.tally import Tally, Totals, totals

if TYPE_CHECKING:
    from torch import Tensor

Scores = dict[str, float | Literal["FAIL"]]


class Problem(ABC):
    @abstractmethod
    def longest_solution(self, n: int) -> int: ...

    @abstractmethod
    def label(self, points: Array, labels: Array) -> None:
        """Write the exact solutions for `points` (count, n, 2) at the start of the rows of `labels`."""

    @abstractmethod
    def tally(
        self, points: Sequence[Array], truths: list[Solution], predictions: list[Solution]
    ) -> Tally: ...

    @abstractmethod
    def summarise(self, sums: Totals) -> Scores: ...

    def score(self, points: Sequence[Array], truths: list[Solution], predictions: list[Solution]) -> Scores:
        return self.summarise(totals(self.tally(points, truths, predictions)))

    @abstractmethod
    def faults(self, tally: Tally) -> Array:
        """How bad each prediction is: 0 if it is right."""

    @abstractmethod
    def merit(self, scores: Mapping[str, float]) -> float:
        """What the choice of a checkpoint maximises on dev."""

    @abstractmethod
    def fault_in_label(self, label: Solution, points: Array) -> str | None:
        """Why a user's label cannot be a solution, if it cannot."""

    def fault_in_prediction(self, prediction: Solution, points: Array) -> str | None:
        """Why a prediction cannot be scored at all. A merely wrong one can."""
        return None

    def permitted(self, chosen: "Tensor", n: int) -> "Tensor | None":
        """(rows, n + 1): the positions that may follow `chosen` (rows, steps so far). None allows all."""
        return None

    def text(self, solution: Solution) -> str:
        return " ".join(map(str, solution))


def without_closing_repeat(cycle: Solution) -> Solution:
    return cycle[:-1] if len(cycle) > 1 and cycle[0] == cycle[-1] else cycle
