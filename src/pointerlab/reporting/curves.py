"""`reports/<profile>/curves/`: a run's training losses or dev scores, by seed and step."""

import csv
from pathlib import Path

from pointerlab.common.errors import InputError
from pointerlab.common.files import read_text, write_lines

Curve = dict[int, list[tuple[int, dict[str, float]]]]


def write_curve(path: Path, curve: Curve) -> None:
    points = [(seed, step, values) for seed, own in curve.items() for step, values in own]
    names = list(dict.fromkeys(name for _, _, values in points for name in values))
    rows = [
        [str(seed), str(step), *(f"{values[name]:.5g}" if name in values else "" for name in names)]
        for seed, step, values in points
    ]
    write_lines(path, map(",".join, [["seed", "step", *names], *rows]))


def read_curve(path: Path) -> Curve:
    """Empty where there is no file, as for a solver."""
    curve: Curve = {}
    reader = csv.DictReader(read_text(path).splitlines() if path.exists() else [])
    try:
        for row in reader:
            seed, step = int(row.pop("seed")), int(row.pop("step"))
            curve.setdefault(seed, []).append(
                (step, {name: float(text) for name, text in row.items() if text != ""})
            )
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            path, reader.line_num, "expected a seed, a step and a number for each column"
        ) from error
    return curve
