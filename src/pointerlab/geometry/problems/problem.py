"""What a problem provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from pointerlab.common.arrays import Array
from pointerlab.common.tally import Tally, Totals, totals
from pointerlab.geometry.data.instances import Solution
from pointerlab.geometry.data.scaling import on_one_line

if TYPE_CHECKING:
    from torch import Tensor

Scores = dict[str, float | Literal["FAIL"]]


class Problem(ABC):
    answer: str
    """What a solution is called."""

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

    def permitted_if_valid(self, chosen: "Tensor", n: int) -> "Tensor | None":
        """The same for a user's instance, where the paper's freedom to go wrong is no use."""
        return self.permitted(chosen, n)

    def forced(self, points: Array) -> Solution | None:
        """The solution for distinct points that leave no choice. Raises `ValueError` if they have none."""
        if len(points) < 3:
            raise ValueError(
                f"a {self.answer} needs three or more distinct points, and there are {len(points)}"
            )
        if on_one_line(points):
            raise ValueError(f"all the points are on one line, so they have no {self.answer}")
        return self.best_valid(points, [[1, 2, 3]]) if len(points) == 3 else None

    @abstractmethod
    def best_valid(self, points: Array, outputs: list[Solution]) -> Solution | None:
        """Of a model's outputs, in its usual order and with no closing repeat. No exact solver takes part."""

    def with_repeats(self, solution: Solution, copies: list[list[int]]) -> Solution:
        """From numbers of distinct points to the user's, where `copies` has each distinct point's."""
        return [copies[point - 1][0] for point in solution]

    def text(self, solution: Solution) -> str:
        return " ".join(map(str, solution))


def without_closing_repeat(cycle: Solution) -> Solution:
    return cycle[:-1] if len(cycle) > 1 and cycle[0] == cycle[-1] else cycle


def from_lowest(cycle: Solution) -> Solution:
    start = cycle.index(min(cycle))
    return cycle[start:] + cycle[:start]
