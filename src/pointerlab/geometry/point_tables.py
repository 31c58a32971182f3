"""A table with a row for each point."""

import math
import re
from collections import Counter
from pathlib import Path

import numpy as np

from pointerlab.errors import InputError
from pointerlab.geometry.instances import MAX_POINTS, Instance
from pointerlab.tables import SPACES, Row, read_rows, separator_of

AXES = ("x", "lon", "lng", "long", "longitude", "easting"), ("y", "lat", "latitude", "northing")
ID_COLUMNS = "id", "name", "label", "city", "node", "point", "no", "nr", "index"
NUMBER = re.compile(r"[-+]?((\d[\d.,' ]*|[.,]\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)
GROUPED = r"[-+]?[1-9]\d{{0,2}}(\{0}\d{{3}})+(\{1}\d*)?"


def read_point_table(path: Path, columns: tuple[str, str] | None) -> Instance:
    separator, rows = _rows(path)
    counts = [sum(map(_is_number, row.cells)) for row in rows]
    usual = max(Counter(count for count in counts if count > 1).most_common(1), default=(0, 0))[0]
    if not usual:
        raise InputError(
            path, None, "expected rows with an x and a y, separated by commas, semicolons or spaces"
        )
    # Titles and the header have no row's worth of numbers. A row with a faulty number has only one too few.
    start = next(index for index, count in enumerate(counts) if count >= usual)
    named = [index for index in range(start) if _axes_named(rows[index].cells)]
    while start and not named and counts[start - 1] and _resembles(rows[start - 1], rows[start]):
        start -= 1
    above = named[-1] if named else start - 1
    header = rows[above].cells if above >= 0 and len(rows[above].cells) > 1 else []
    body = [row for row in rows[above + 1 :] if row.cells != header]
    if not header and len(body) > 3 and body[0].cells == [str(len(body) - 1)]:
        del body[0]  # The count of the points.
    if body[0].cells == ["", "0", "1"]:  # As pandas writes an array.
        header = body.pop(0).cells
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    # R writes no header over its row names.
    header = [""] * (len(header) == width - 1 and bool(named)) + header
    axes, naming = _columns(path, header, body, width, columns)
    for line, cells in body:
        if len(cells) <= max(axes) or len(cells) > max(width, len(header)):
            raise InputError(path, line, f"has {len(cells)} values, but the other rows have {width}")
    points = _numbers(path, body, axes, separator)
    names = None if naming is None else [row.cells[naming] if naming < len(row.cells) else "" for row in body]
    return Instance(
        np.array(points), names=names if names and all(names) and len(set(names)) == len(names) else None
    )


def _rows(path: Path) -> tuple[str, list[Row]]:
    def read(separator: str) -> list[Row]:
        rows = read_rows(path, separator, MAX_POINTS, "points")
        cleaned = (Row(line, [cell.replace("\N{MINUS SIGN}", "-") for cell in cells]) for line, cells in rows)
        return [
            row
            for row in cleaned
            if not row.cells[0].startswith("#")
            or _axes_named(row.cells[1:])
            or any(map(_is_number, row.cells[1:2]))
        ]

    separator = separator_of(path)
    rows = read(separator)
    # In 1,5 2,5 the commas are decimal ones.
    if separator == "," and any(re.fullmatch(r"\d+\s+[-+]?\d+", cell) for cell in rows[-1].cells):
        return SPACES, read(SPACES)
    return separator, rows


def _resembles(row: Row, below: Row) -> bool:
    return len(row.cells) == len(below.cells) or _is_number(row.cells[0])


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(" ".join(cell.split())))


def _words(cell: str) -> list[str]:
    return re.findall(r"[a-z]+", cell.lower())


def _axes_named(header: list[str]) -> list[int]:
    """The columns of x and y, where the header names each once."""
    axes = []
    for names in AXES:
        whole = [index for index, cell in enumerate(header) if cell.lower() in names]
        found = whole or [
            index for index, cell in enumerate(header) if not set(_words(cell)).isdisjoint(names)
        ]
        axes += found if len(found) == 1 else []
    return axes if len(set(axes)) == 2 else []


def _columns(
    path: Path, header: list[str], body: list[Row], width: int, wanted: tuple[str, str] | None
) -> tuple[list[int], int | None]:
    """Those of x and y, and the one that names the points."""
    by_column = [[row.cells[index] for row in body if index < len(row.cells)] for index in range(width)]
    numeric = [
        index for index, cells in enumerate(by_column) if 2 * sum(map(_is_number, cells)) >= len(cells) > 0
    ]
    lowered = [cell.lower() for cell in header]
    naming = next(
        (index for index, cell in enumerate(header[:width]) if set(_words(cell)) & set(ID_COLUMNS)), None
    )
    if naming is None and width > 2:
        counting = by_column[0] in ([str(first + index) for index in range(len(body))] for first in (0, 1))
        naming = (
            0
            if counting or lowered[:1] in ([""], ["#"])
            else next((i for i in range(width) if i not in numeric and any(by_column[i])), None)
        )
    axes = _axes_named(header) or [index for index in numeric if index != naming]
    if wanted:
        places = {str(number): number - 1 for number in range(1, width + 1)} | {
            name: i for i, name in enumerate(lowered)
        }
        if unknown := [name for name in wanted if name.lower() not in places]:
            raise InputError(path, None, f"has no column {unknown[0]!r}; choose from {', '.join(places)}")
        axes = [places[name.lower()] for name in wanted]
    elif (
        len(axes) == 3
        and all(cell.isdecimal() for cell in by_column[axes[0]])
        and not all(cell.isdecimal() for cell in by_column[axes[1]])
    ):
        naming, *axes = axes
    if len(axes) != 2:
        cause = f"has {len(axes)} columns of numbers; head two of them x and y, or name them with --columns"
        raise InputError(path, body[0].line, cause)
    return axes, None if naming in axes else naming


def _numbers(path: Path, body: list[Row], axes: list[int], separator: str) -> list[list[float]]:
    texts = [[re.sub(r"(?<=\d)[\s'](?=\d{3}\b)", "", row.cells[axis]) for axis in axes] for row in body]
    marked = [(row.line, text) for row, pair in zip(body, texts, strict=True) for text in pair]
    # A mark is a decimal one unless it could everywhere be a separator of thousands.
    decimal = [
        mark
        for mark, other in (".,", ",.")
        if any(mark in text and not re.fullmatch(GROUPED.format(mark, other), text) for _, text in marked)
    ]
    commas = [(line, text) for line, text in marked if "," in text]
    if commas and not decimal and separator != ";":
        cause = f"the comma of {commas[0][1]} may mark decimals or thousands; write numbers like 1234.5"
        raise InputError(path, commas[0][0], cause)
    point, grouping = ",." if commas and decimal in ([], [","]) else ".,"

    def number(line: int, text: str) -> float:
        plain = text.replace(grouping, "") if re.fullmatch(GROUPED.format(grouping, point), text) else text
        try:
            value = float(plain.replace(point, ".") if grouping not in plain and _is_number(plain) else "")
        except ValueError as error:
            cause = f"{text[:40]!r} is not a number" if text else "a coordinate is empty"
            raise InputError(
                path, line, cause + " as the other rows write them" * _is_number(text)
            ) from error
        if not math.isfinite(value):
            raise InputError(path, line, f"the coordinate {text[:40]} is not finite")
        return value

    return [[number(row.line, text) for text in pair] for row, pair in zip(body, texts, strict=True)]
