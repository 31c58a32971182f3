"""What a problem provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import AfterValidator

from pointerlab.common.arrays import Array
from pointerlab.common.tally import Tally, Totals, totals
from pointerlab.geometry.data.instances import LARGEST_TRAINED, Solution
from pointerlab.geometry.data.scaling import copies_of, in_unit_square, on_one_line
from pointerlab.geometry.problems import PROBLEMS

if TYPE_CHECKING:
    from torch import Tensor

    from pointerlab.geometry.data.readers.instance import Instance

Scores = dict[str, float | Literal["FAIL"]]
Point = TypeVar("Point")

PART_END = "<ENDT>"


class Problem(ABC):
    title: str
    answer: str
    """What a solution is called."""
    part_size: int | None = None
    """The points in each part of a solution, if it has parts. Otherwise it is one cycle."""
    coverage: str
    """The tally's column with the share of the true solution that a prediction covers."""
    is_tour = False
    """Whether TSPLIB's instances and tours apply."""
    teachers: tuple[str, ...] = ("optimal",)
    """The solvers that can label instances."""
    largest_exact = LARGEST_TRAINED
    authors_tests: ClassVar[Mapping[int, str]] = {}
    """Names in `sources.csv`, by n."""

    def __init__(self, solver: str = "optimal") -> None:
        self.solver = solver

    def taught_by(self, solver: str) -> "Problem":
        return type(self)(solver)

    @abstractmethod
    def longest_solution(self, n: int) -> int: ...

    @abstractmethod
    def label(self, points: Array, labels: Array) -> None:
        """Write the exact solutions for `points` (count, n, 2) at the start of the rows of `labels`."""

    @abstractmethod
    def tally(self, points: Sequence[Array], truths: list[Solution], predictions: list[Solution]) -> Tally:
        """Each instance's statistics, whose sums `summarise` turns into the metrics."""

    @abstractmethod
    def summarise(self, sums: Totals) -> Scores: ...

    def score(self, points: Sequence[Array], truths: list[Solution], predictions: list[Solution]) -> Scores:
        return self.summarise(totals(self.tally(points, truths, predictions)))

    @abstractmethod
    def faults(self, tally: Tally) -> Array:
        """How bad each prediction is: 0 if it is right."""

    @abstractmethod
    def selection_metric(self, scores: Mapping[str, float]) -> float:
        """The model-selection metric on dev. Higher is better."""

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
        """The same for a user's instance, where outputs that cannot be valid are masked too."""
        return self.permitted(chosen, n)

    def forced(self, points: Array) -> Solution | None:
        """The solution for distinct points that leave no choice. Raises `ValueError` if they have none."""
        n = len(points)
        if n < 3:
            raise ValueError(f"a {self.answer} needs three or more distinct points, and there are {n}")
        if on_one_line(points):
            raise ValueError(f"all the points are on one line, so they have no {self.answer}")
        return self.best_valid(points, [[1, 2, 3]]) if n == 3 else None

    @abstractmethod
    def best_valid(self, points: Array, outputs: list[Solution]) -> Solution | None:
        """Of a model's outputs, in its usual order and with no closing repeat. No exact solver takes part."""

    def with_repeats(self, solution: Solution, copies: list[list[int]]) -> Solution:
        """From numbers of distinct points to the user's, where `copies` has each distinct point's."""
        return [copies[point - 1][0] for point in solution]

    def text(self, solution: Solution) -> str:
        return f" {PART_END} ".join(" ".join(map(str, part)) for part in self.parts(solution))

    def parts(self, solution: list[Point]) -> list[list[Point]]:
        size = self.part_size or max(len(solution), 1)
        return [solution[start : start + size] for start in range(0, len(solution), size)]

    def edges(self, solution: Solution) -> set[tuple[int, int]]:
        """To draw it."""
        parts = self.parts(solution)
        pairs = (pair for part in parts for pair in zip(part, part[1:] + part[:1], strict=True))
        return {(min(a, b), max(a, b)) for a, b in pairs if a != b}

    def as_label(self, solution: Solution) -> Solution:
        """A user's solution, in the order that `label` writes."""
        if self.part_size:
            return solution
        cycle = from_lowest(without_closing_repeat(solution))
        return [*cycle, cycle[0]]

    @abstractmethod
    def size(self, instance: "Instance", solution: Solution) -> dict[str, Any]:
        """In the user's units. A size past the largest float is not finite."""

    @abstractmethod
    def reference(self, instance: "Instance") -> tuple[Solution, str]:
        """For `solve --compare`: a solution by other means, and how sure it is."""

    def standing(self, instance: "Instance", solution: Solution, reference: Solution) -> dict[str, Any]:
        # A point that occurs twice may go by either of its numbers.
        first = {number: copies[0] for copies in copies_of(instance.points) for number in copies}
        truth, ours = ([first[number] for number in numbers] for numbers in (reference, solution))
        tally = self.tally([in_unit_square(instance.points)], [truth], [ours])
        return {"exact": bool(tally["right"][0]), "coverage": 100 * float(tally[self.coverage][0])}


def _known(name: str) -> str:
    if name not in PROBLEMS:
        raise ValueError(f"must be one of {', '.join(PROBLEMS)}")
    return name


ProblemName = Annotated[str, AfterValidator(_known)]


def without_closing_repeat(cycle: Solution) -> Solution:
    return cycle[:-1] if len(cycle) > 1 and cycle[0] == cycle[-1] else cycle


def from_lowest(cycle: Solution) -> Solution:
    start = cycle.index(min(cycle))
    return cycle[start:] + cycle[:start]
