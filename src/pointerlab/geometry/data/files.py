"""The authors' format: `x1 y1 x2 y2 ... output 1 4 3 1`, one instance a line, points numbered from 1."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.common.errors import InputError, located_at
from pointerlab.common.files import read_lines, read_text
from pointerlab.geometry.data.instances import Solution
from pointerlab.geometry.problems.base import PART_END, Problem

POINT_NUMBER = re.compile(r"[^\s,;\[\]()\"]+")


def read_labelled(path: Path, problem: Problem) -> tuple[list[Array], list[Solution]]:
    """Each instance's points (n, 2) and solution. The instances of a file may differ in n."""
    rows = list(stream_labelled(path, problem))
    if not rows:
        raise InputError(path, None, "holds no instance")
    return [points for _, points, _ in rows], [solution for *_, solution in rows]


def stream_labelled(
    path: Path, problem: Problem | None, *, labels_needed: bool = True
) -> Iterator[tuple[int, Array, Solution]]:
    """Each instance with its line. Unless `labels_needed`, a missing label or another problem's is empty."""
    labels_began = labels_needed
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        coordinates, separator, label = line.lower().partition("output")
        if labels_began and not separator:
            cause = "expected coordinates, the word 'output', then the solution; is the file cut off?"
            raise InputError(path, number, cause)
        labels_began = labels_began or bool(separator)
        with located_at(path, number):
            points = _points(coordinates)
            solution = _solution(label, len(points))
            if (fault := problem and problem.fault_in_label(solution, points)) and labels_needed:
                raise ValueError(fault)
        yield number, points, [] if fault else solution


def read_predictions(path: Path, problem: Problem, points: list[Array]) -> list[Solution]:
    """A solution a line, alone or after `output`. An empty line is a solution if the count needs it."""
    lines = list(enumerate(read_text(path).lower().removesuffix("\n").split("\n"), 1))
    filled = [(number, line) for number, line in lines if line.strip()]
    if len(points) not in (len(lines), len(filled)):
        raise InputError(path, None, f"has {len(filled)} predictions for {len(points)} instances")
    predictions = []
    for (number, line), instance in zip(lines if len(lines) == len(points) else filled, points, strict=True):
        with located_at(path, number):
            predictions.append(_solution(line.partition("#")[0].rpartition("output")[2], len(instance)))
            if fault := problem.fault_in_prediction(predictions[-1], instance):
                raise ValueError(fault)
    return predictions


def labelled_lines(point_sets: Iterable[Array], solutions: list[Solution], problem: Problem) -> Iterator[str]:
    for points, solution in zip(point_sets, solutions, strict=True):
        yield f"{' '.join(map(repr, points.ravel().tolist()))} output {problem.text(solution)}"


def _points(text: str) -> Array:
    try:
        values = np.array(text.replace(";", " ").replace(", ", " ").split(), np.float64)
    except ValueError as error:
        raise ValueError(f"coordinates are numbers with a decimal point, between spaces ({error})") from error
    if len(values) % 2 or len(values) < 6:
        raise ValueError(f"expected x and y for three or more points, found {len(values)} numbers")
    if not np.isfinite(values).all():
        raise ValueError("a coordinate is NaN or infinite")
    return values.reshape(-1, 2)


def _solution(text: str, n: int) -> Solution:
    words = POINT_NUMBER.findall(text.replace(PART_END.lower(), " "))
    for word in words:
        if not (word.isdecimal() and 1 <= int(word) <= n):
            raise ValueError(f"expected a point's number from 1 to {n}, found {word[:40]!r}")
    return list(map(int, words))
