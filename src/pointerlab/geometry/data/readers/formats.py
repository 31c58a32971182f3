"""Users' points, in any of the formats that `solve` reads. It is detected from the content."""

import re
from collections.abc import Iterator
from itertools import islice, starmap
from pathlib import Path
from typing import Any

import numpy as np

from pointerlab.common.errors import InputError
from pointerlab.common.files import begins_with, first_line, json_records, read_lines
from pointerlab.geometry.data.files import stream_labelled
from pointerlab.geometry.data.readers.instance import MAX_POINTS, Instance
from pointerlab.geometry.data.readers.point_tables import AXES, ID_COLUMNS, read_point_table, usable_names
from pointerlab.geometry.data.readers.tsplib import read_tsplib
from pointerlab.geometry.problems.base import Problem

TSPLIB_LINE = re.compile(
    r"\s*(EDGE_WEIGHT_TYPE|DIMENSION)\s*[:\s]\s*\w+\s*$|\s*NODE_COORD_SECTION", re.IGNORECASE
)
NUMBERS_LINE = re.compile(r"(?:[-+\d.e]+\s+){5,}[-+\d.e]+$|[-+\d.].*\d\s+output\b", re.IGNORECASE)


def stream_instances(
    path: Path, problem: Problem, columns: tuple[str, str] | None = None
) -> Iterator[Instance]:
    """`columns` names x and y in a table, by header or by number from 1."""
    count = 0
    for count, (line, instance) in enumerate(_instances(path, problem, columns), 1):
        where, points = "" if line else f"instance {count}: ", instance.points
        if not 1 <= len(points) <= MAX_POINTS:
            cause = f"has {len(points):,} points; the limit is 1 to {MAX_POINTS:,}"
            raise InputError(path, line, where + cause)
        if not (finite := np.isfinite(points).all(1)).all():
            cause = f"point {finite.argmin() + 1} has a NaN or infinite coordinate"
            raise InputError(path, line, where + cause)
        yield instance
    if not count:
        raise InputError(path, None, "holds no points")


def _instances(
    path: Path, problem: Problem, columns: tuple[str, str] | None
) -> Iterator[tuple[int | None, Instance]]:
    if begins_with(path, b"\x93NUMPY"):
        yield from ((None, Instance(np.array(points, np.float64))) for points in _read_npy(path))
    elif (first := first_line(path))[:1] in ("[", "{"):
        for line, value in json_records(path):
            try:
                yield from ((line, instance) for instance in _from_json(value))
            except (ValueError, OverflowError) as error:
                raise InputError(path, line, str(error)) from error
    elif any(map(TSPLIB_LINE.match, islice(read_lines(path), 50))):
        yield None, read_tsplib(path)
    elif NUMBERS_LINE.match(first) and not columns:
        for line, points, label in stream_labelled(path, problem, labels_needed=False):
            yield line, Instance(points, label=label)
    elif first:
        yield None, read_point_table(path, columns)


def _read_npy(path: Path) -> Any:
    try:
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    except Exception as error:  # NumPy parses the header as Python, and lets any error of that through.
        raise InputError(path, None, f"not a whole array of numbers ({error}); is it cut off?") from error
    if array.dtype.kind not in "fiu" or array.ndim not in (2, 3) or array.shape[-1] != 2:
        found = f"{array.shape} of {array.dtype}"
        raise InputError(path, None, f"expected real numbers as (n, 2) or (instances, n, 2), found {found}")
    if array.shape[-2] > MAX_POINTS:
        raise InputError(path, None, f"has {array.shape[-2]:,} points; the limit is 1 to {MAX_POINTS:,}")
    return array if array.ndim == 3 else array[None]


def _from_json(value: Any) -> Iterator[Instance]:
    if wrapped := _wrapped(value):
        yield from _from_json(value[wrapped])
    elif not isinstance(value, list) or not value:
        raise ValueError('expected points such as [[0, 0], [1, 0], [0, 1]], or an object with "points"')
    elif _wrapped(value[0]) or _is_nested(value[0]):
        for instance in value:
            yield from _from_json(instance)
    else:
        names, points = zip(*starmap(_json_point, enumerate(value, 1)), strict=True)
        yield Instance(np.array(points, np.float64), names=usable_names(list(names), len(names)))


def _is_nested(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list | dict)


def _wrapped(value: Any) -> str | None:
    keys = ("points", "instances", "coordinates", "coords", "cities")
    return next((key for key in value if key.lower() in keys), None) if isinstance(value, dict) else None


def _json_point(number: int, point: Any) -> tuple[str, Any]:
    name = None
    if isinstance(point, dict):
        fields = {key.lower(): value for key, value in point.items()}
        name = next((fields[key] for key in ID_COLUMNS if key in fields), None)
        point = [next((fields[key] for key in axis if key in fields), None) for axis in AXES]
    if not (isinstance(point, list) and len(point) == 2 and all(type(v) in (int, float) for v in point)):
        raise ValueError(f'point {number} is not two numbers, as in [1, 2] or {{"x": 1, "y": 2}}')
    # JSON can hold a lone surrogate, which cannot be printed.
    return "" if name is None else str(name).encode(errors="replace").decode(), point
