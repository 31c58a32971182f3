"""TSPLIB's instances and tours (Reinelt 1991), with its own distances."""

import math
from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.common.errors import InputError
from pointerlab.common.files import read_lines, read_text
from pointerlab.geometry.data.instances import Solution
from pointerlab.geometry.data.readers.instance import MAX_POINTS, Instance

EARTH_KM, TSPLIB_PI = 6378.388, 3.141592


def _rounded(values: Array) -> Array:
    return np.asarray(np.floor(values + 0.5))


def _euclidean(a: Array, b: Array) -> Array:
    return np.asarray(np.sqrt(((a - b) ** 2).sum(-1)))


def _radians(points: Array) -> Array:
    """From degrees and minutes, written DDD.MM."""
    degrees = np.trunc(points)
    return np.asarray(TSPLIB_PI * (degrees + 5 * (points - degrees) / 3) / 180)


def _geographical(a: Array, b: Array) -> Array:
    (latitude_a, longitude_a), (latitude_b, longitude_b) = (np.moveaxis(_radians(p), -1, 0) for p in (a, b))
    q1, q2, q3 = np.cos([longitude_a - longitude_b, latitude_a - latitude_b, latitude_a + latitude_b])
    return np.asarray(np.floor(EARTH_KM * np.arccos((((1 + q1) * q2 - (1 - q1) * q3) / 2).clip(-1, 1)) + 1))


DISTANCES: dict[str, Callable[[Array, Array], Array]] = {
    "EUC_2D": lambda a, b: _rounded(_euclidean(a, b)),
    "CEIL_2D": lambda a, b: np.ceil(_euclidean(a, b)),
    "ATT": lambda a, b: np.ceil(np.sqrt(((a - b) ** 2).sum(-1) / 10)),
    "MAN_2D": lambda a, b: _rounded(np.abs(a - b).sum(-1)),
    "MAX_2D": lambda a, b: _rounded(np.abs(a - b)).max(-1),
    "GEO": _geographical,
}


def read_tsplib(path: Path) -> Instance:
    header, names, points, section = dict[str, str](), list[str](), list[list[float]](), ""
    for number, line in enumerate(read_lines(path), 1):
        if not (words := line.replace(":", " ").split()):
            continue
        if (keyword := words[0].upper()) == "EOF":
            break
        if keyword.endswith("_SECTION"):
            section = keyword
            _check_header(path, header, section)
        elif not section or (":" in line and words[0][0].isalpha()):
            header[keyword] = words[1].upper() if words[1:] else ""
        elif section == "NODE_COORD_SECTION":
            try:
                _, x, y = map(float, words)
                if not (words[0].isdecimal() and math.isfinite(x) and math.isfinite(y)):
                    raise ValueError
            except ValueError as error:
                cause = f"expected a node's number and two finite coordinates, found {line.strip()[:60]!r}"
                raise InputError(path, number, cause) from error
            names.append(words[0].lstrip("0") or "0")
            points.append([x, y])
            if len(points) > MAX_POINTS:
                raise InputError(path, number, f"has more than the limit of {MAX_POINTS:,} points")
    _check_header(path, header, "")
    if not points or header.get("DIMENSION", str(len(points))).lstrip("0") != str(len(points)):
        expected = header.get("DIMENSION", "some")
        raise InputError(path, None, f"has coordinates for {len(points)} of {expected} nodes; is it cut off?")
    if len(set(names)) < len(names):
        raise InputError(path, None, "two nodes have the same number")
    distances, written = header.get("EDGE_WEIGHT_TYPE", "EUC_2D"), np.array(points)
    flat = written
    if distances == "GEO":
        latitude, longitude = _radians(written).T
        flat = np.degrees(np.stack([longitude * np.cos(latitude.mean()), latitude], 1))
    return Instance(flat, names=names, length_of=lambda a, b: DISTANCES[distances](written[a], written[b]))


def _check_header(path: Path, header: dict[str, str], section: str) -> None:
    kind, distances = header.get("TYPE", "TSP"), header.get("EDGE_WEIGHT_TYPE", "EUC_2D")
    if distances == "EXPLICIT" or section == "EDGE_WEIGHT_SECTION":
        cause = "gives a matrix of distances (EXPLICIT) and no coordinates for them"
        raise InputError(path, None, f"{cause}; the models read coordinates")
    if kind != "TSP":
        raise InputError(path, None, f"has TYPE {kind}, not TSP")
    if section == "FIXED_EDGES_SECTION":
        raise InputError(path, None, f"has {section}, which the models cannot honour")
    if distances not in DISTANCES:
        raise InputError(path, None, f"has EDGE_WEIGHT_TYPE {distances}, not one of {', '.join(DISTANCES)}")


def read_tour(path: Path, instance: Instance) -> Solution:
    """A `.tour` file names nodes as the instance does, or else by their places from 1."""
    section = read_text(path).upper().rpartition("TOUR_SECTION")[2]
    words = list(takewhile(lambda word: word not in ("-1", "EOF"), section.split()))
    for names in instance.node_numbers, map(str, range(1, len(instance.points) + 1)):
        places = {name: place for place, name in enumerate(names, 1)}
        if sorted(words) == sorted(places):
            return [places[word] for word in words]
    raise InputError(path, None, f"not a tour that visits each of the {len(instance.points)} nodes once")


def tour_lines(name: str, instance: Instance, tour: Solution) -> Iterator[str]:
    yield f"NAME : {' '.join(name.split())}"
    yield f"COMMENT : A model's tour of length {instance.tour_length(tour):.10g}, not proven shortest"
    yield from ("TYPE : TOUR", f"DIMENSION : {len(tour)}", "TOUR_SECTION")
    numbers = instance.node_numbers
    yield from (numbers[city - 1] for city in tour)
    yield from ("-1", "EOF")
