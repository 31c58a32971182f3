"""The output of `pointerlab solve` for each instance."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pointerlab.common.console import say
from pointerlab.common.errors import PointerlabError
from pointerlab.geometry.data.instances import Solution
from pointerlab.geometry.data.readers.instance import Instance
from pointerlab.geometry.problems.base import Problem
from pointerlab.inference.batches import batches
from pointerlab.inference.solver import NoSolution, Solver

POINTS_AT_ONCE = 20_000
PERCENTAGES = "gap", "coverage"


@dataclass(frozen=True)
class Answer:
    problem: Problem
    instance: Instance
    solution: Solution
    """Empty if there is none, and then `details` has the error."""
    details: dict[str, Any]
    reference: Solution = field(default_factory=list)

    def as_json(self) -> str:
        record: dict[str, Any] = {"solution": self._grouped(self.solution) or None}
        if self.solution and self.instance.names:
            record["ids"] = self._grouped(self._names())
        # JSON cannot represent infinity.
        return json.dumps(record | {k: None if _overflowed(v) else v for k, v in self.details.items()})

    def as_text(self, one_line: bool) -> str:
        """The one-line form can be read by `pointerlab score`."""
        if not self.solution:
            return ""
        names = list(map(_quoted_if_needed, self._names()))
        rows = list(map(" ".join, self.problem.parts(names)))
        notes = [f"{name.replace('_', ' ')}: {_format(name, value)}" for name, value in self.details.items()]
        if one_line:
            return f"{', '.join(rows)} # {', '.join(notes)}"
        return "\n".join([*rows, *(f"# {note}" for note in notes)])

    def _names(self) -> list[str]:
        return list(map(self.instance.name_of, self.solution))

    def _grouped(self, points: list[Any]) -> list[Any]:
        return self.problem.parts(points) if self.problem.part_size else points


def answers(
    solver: Solver, instances: Iterable[Instance], beam: int | None, compare: bool
) -> Iterator[Answer]:
    problem, learned, warn = solver.problem, solver.trained_on[-1], not solver.model.carries_over
    for batch in batches(instances, lambda instance: len(instance.points), POINTS_AT_ONCE):
        largest = max(len(instance.points) for instance in batch)
        if largest > 2 * learned and warn:
            say(f"The model learned on at most {learned} points; it may do badly on {largest}.")
            warn = False
        solutions = solver.solve_all([instance.points for instance in batch], beam)
        for instance, solution in zip(batch, solutions, strict=True):
            if isinstance(solution, NoSolution):
                yield Answer(problem, instance, [], {"error": str(solution)})
            else:
                yield _answer(problem, instance, solution, compare)


@np.errstate(over="ignore", invalid="ignore")
def _answer(problem: Problem, instance: Instance, solution: Solution, compare: bool) -> Answer:
    """An exact solver is used only here, after the model has answered."""
    size = problem.size(instance, solution)
    if not compare:
        return Answer(problem, instance, solution, size)
    if _overflowed(size.get("length")):
        raise PointerlabError("cannot compare: the tour's length is too large for a float")
    try:
        reference, kind = problem.reference(instance)
    except RuntimeError as error:  # SciPy's QhullError.
        cause = "the points are too nearly on one line for an exact answer"
        raise PointerlabError(f"cannot compare: {cause}") from error
    sizes = {f"reference_{name}": value for name, value in problem.size(instance, reference).items()}
    details = size | {"reference": kind} | sizes | problem.standing(instance, solution, reference)
    return Answer(problem, instance, solution, details, reference)


def _overflowed(value: object) -> bool:
    return isinstance(value, float) and not math.isfinite(value)


def _quoted_if_needed(name: str) -> str:
    return json.dumps(name, ensure_ascii=False) if re.search(r'[\s,#"]', name) else name


def _format(name: str, value: object) -> str:
    if _overflowed(value):
        return "too large for a float"
    if name in PERCENTAGES:
        return f"{value:.2f}%"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.10g}" if isinstance(value, float) else str(value)
