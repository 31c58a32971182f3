"""A table with a row for each point."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np

from pointerlab.common.errors import InputError
from pointerlab.common.tables import SPACES, Row, read_rows, separator_of
from pointerlab.geometry.data.readers.instance import MAX_POINTS, Instance

AXES = ("x", "lon", "lng", "long", "longitude", "easting"), ("y", "lat", "latitude", "northing")
ID_COLUMNS = "id", "name", "label", "city", "node", "point", "no", "nr", "index"
NUMBER = re.compile(r"[-+]?((\d[\d.,' ]*|[.,]\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)
MISSING = re.compile(r"#?n/?a|null|none|#(value!|ref!|num!|div/0!|name\?)", re.IGNORECASE)
HALVES_OF_TWO_NUMBERS = re.compile(r"[-+]?\d+\s+[-+]?\d+")
PANDAS_HEADER = ["", "0", "1"]


def read_point_table(path: Path, columns: tuple[str, str] | None) -> Instance:
    separator, rows = _rows(path)
    header, body = _header_and_body(path, rows, separator)
    width = _commonest(len(row.cells) for row in body)
    by_column = [[row.cells[index] for row in body if index < len(row.cells)] for index in range(width)]
    header = _aligned(header, by_column) or _header_in_comments(rows, body[0].line, by_column)
    if columns:
        axes = _chosen_axes(path, header, width, columns)
    else:
        axes = _evident_axes(path, body[0].line, header, by_column)
    for line, cells in body:
        if len(cells) <= max(axes) or len(cells) > max(width, len(header)):
            expected = f"the other rows have {width}" if len(cells) != width else f"{len(header)} headings"
            raise InputError(path, line, f"has {len(cells)} values, but {expected}")
    points = np.array(_numbers(path, body, axes, separator))
    naming = _naming_column(header, by_column, axes)
    if naming is None and (width, axes) == (3, [1, 2]) and _are_serial_numbers(by_column[0]):
        naming = 0
    return Instance(points, names=None if naming is None else usable_names(by_column[naming], len(body)))


def usable_names(names: list[str], count: int) -> list[str] | None:
    """Names serve only if each of the `count` points has one of its own."""
    return names if all(names) and len(set(names)) == count else None


def _rows(path: Path) -> tuple[str, list[Row]]:
    def read(separator: str) -> list[Row]:
        rows = read_rows(path, separator, MAX_POINTS, "points")
        return [Row(line, [cell.replace("\N{MINUS SIGN}", "-") for cell in cells]) for line, cells in rows]

    separator = separator_of(path)
    rows = read(separator)
    numeric = [row for row in rows if _count_numbers(row) > 1 and not _is_comment(row)]
    # The separator may occur in a title alone. And in 1,5 2,5 the commas are decimal ones.
    if not numeric or (separator == "," and any(map(HALVES_OF_TWO_NUMBERS.fullmatch, numeric[-1].cells))):
        return SPACES, read(SPACES)
    return separator, rows


def _is_comment(row: Row) -> bool:
    """A name such as #2 begins none, and nor does a spreadsheet's #N/A."""
    first, *others = row.cells
    if not first.startswith("#") or MISSING.fullmatch(first):
        return False
    if not first.split()[0].strip("#"):
        return True
    return _count_numbers(row) < 2 and not any(map(_is_number, others[:1]))


def _header_and_body(path: Path, rows: list[Row], separator: str) -> tuple[list[str], list[Row]]:
    rows = [row for row in rows if not _is_comment(row)]
    counts = [_count_numbers(row) if _may_be_a_point(row, separator) else 0 for row in rows]
    if not any(counts):
        cause = "expected rows with an x and a y, separated by commas, semicolons or spaces"
        raise InputError(path, None, cause)
    # Titles and the header have no row's worth of numbers.
    usual = _commonest(filter(None, counts))
    first_whole = next(index for index, count in enumerate(counts) if count >= usual)
    above = _header_place(rows[:first_whole], len(rows[first_whole].cells), separator)
    header = rows[above].cells if above >= 0 and len(rows[above].cells) > 1 else []
    body = [row for row in rows[above + 1 :] if row.cells != header]
    if body[0].cells == [str(len(body) - 1)]:  # The count of the points.
        del body[0]
    if body[0].cells == PANDAS_HEADER and body[1:]:
        header = body.pop(0).cells
    return header, body


def _may_be_a_point(row: Row, separator: str) -> bool:
    """Between spaces a title has cells too, but seldom two numbers side by side."""
    if separator == SPACES:
        return any(_is_number(left) and _is_number(right) for left, right in pairwise(row.cells))
    return _count_numbers(row) > 1


def _header_place(rows: list[Row], width: int, separator: str) -> int:
    """Among the rows above the first whole point, or -1. Faulty points stay below it, to be reported."""

    def is_faulty_point(row: Row) -> bool:
        has_value = any(_is_number(cell) or MISSING.fullmatch(cell) for cell in row.cells)
        in_shape = len(row.cells) == width or _is_number(row.cells[0])
        return (has_value and in_shape) or _may_be_a_point(row, separator)

    named = [index for index, row in enumerate(rows) if _axes_named(row.cells)]
    if named:
        return named[-1]
    wordy = [index for index, row in enumerate(rows) if not is_faulty_point(row)]
    # Between spaces, a title's width is chance.
    in_shape = [index for index in wordy if len(rows[index].cells) == width and separator != SPACES]
    return (in_shape or wordy or [-1])[-1]


def _header_in_comments(rows: list[Row], first_line: int, by_column: list[list[str]]) -> list[str]:
    """As NumPy and gnuplot have it. A lone # may also be the heading of the points' numbers."""
    for line, cells in reversed(rows):
        if line < first_line and cells[0].startswith("#"):
            first = cells[0].lstrip("# ")
            heads_ids = len(cells) == len(by_column) and _are_serial_numbers(by_column[0])
            header = _aligned([first, *cells[1:]] if first or heads_ids else cells[1:], by_column)
            axes = _axes_named(header)
            # Above rows of number, x and y, "# x y coordinates" is prose.
            is_prose = 0 in axes and len(by_column) > 2 and _is_counting(by_column[0])
            if axes and max(axes) < len(by_column) and not is_prose:
                return header
    return []


def _aligned(header: list[str], by_column: list[list[str]]) -> list[str]:
    """R writes no heading over its row names."""
    first = by_column[0]
    has_row_names = _is_counting(first) or not _is_numeric(first)
    if len(header) == len(by_column) - 1 and _axes_named(header) and has_row_names:
        return ["", *header]
    return header


def _axes_named(header: list[str]) -> list[int]:
    """The columns of x and y, where the header names each once."""
    axes = []
    for names in AXES:
        whole = [index for index, cell in enumerate(header) if cell.lower() in names]
        found = whole or [index for index, cell in enumerate(header) if _mentions(cell, names)]
        if len(found) == 1:
            axes += found
    return axes if len(set(axes)) == 2 else []


def _chosen_axes(path: Path, header: list[str], width: int, wanted: tuple[str, str]) -> list[int]:
    places = {str(index + 1): index for index in range(width)}
    places |= {cell.lower(): index for index, cell in enumerate(header) if cell}
    for name in wanted:
        if name.lower() not in places:
            raise InputError(path, None, f"has no column {name!r}; choose from {', '.join(places)}")
    axes = [places[name.lower()] for name in wanted]
    if axes[0] == axes[1]:
        raise InputError(path, None, f"{wanted[0]!r} and {wanted[1]!r} are the same column")
    return axes


def _evident_axes(path: Path, line: int, header: list[str], by_column: list[list[str]]) -> list[int]:
    numeric = [index for index, cells in enumerate(by_column) if _is_numeric(cells)]
    if named := _axes_named(header):
        if max(numeric, default=0) >= len(header):
            cause = f"has {len(by_column)} values, but {len(header)} headings; head each, or give --columns"
            raise InputError(path, line, cause)
        return named
    naming = _naming_column(header, by_column, [])
    axes = [index for index in numeric if index != naming]
    if naming is None and len(axes) == 3:
        ids, *coordinates = axes
        if _are_serial_numbers(by_column[ids]) and not all(map(str.isdecimal, by_column[coordinates[0]])):
            return coordinates
    if len(axes) != 2:
        cause = f"has {len(axes)} columns of numbers; head two of them x and y, or name them with --columns"
        raise InputError(path, line, cause)
    return axes


def _naming_column(header: list[str], by_column: list[list[str]], axes: list[int]) -> int | None:
    if len(by_column) <= 2 and not _mentions(" ".join(header), ID_COLUMNS):
        return None
    others = [index for index in range(len(by_column)) if index not in axes]
    headed = [index for index in others if index < len(header) and _mentions(header[index], ID_COLUMNS)]
    is_index = 0 in others and (_is_counting(by_column[0]) or header[:1] in ([""], ["#"]))
    wordy = [index for index in others if any(by_column[index]) and not _is_numeric(by_column[index])]
    return next(iter(headed or ([0] if is_index else wordy)), None)


def _numbers(path: Path, body: list[Row], axes: list[int], separator: str) -> list[list[float]]:
    # As in 1 200 and 1'200.
    cells = [(row.line, re.sub(r"(?<=\d)[\s'](?=\d{3}\b)", "", row.cells[i])) for row in body for i in axes]
    point = _decimal_mark(path, cells, separator)
    values = [_number(path, line, text, point) for line, text in cells]
    return [values[start : start + 2] for start in range(0, len(values), 2)]


def _decimal_mark(path: Path, cells: list[tuple[int, str]], separator: str) -> str:
    def is_surely_decimal(mark: str) -> bool:
        return any(mark in text and not _has_thousands(text, mark) for _, text in cells)

    with_comma = [(line, text) for line, text in cells if "," in text]
    if not with_comma or is_surely_decimal("."):
        return "."
    if is_surely_decimal(",") or separator == ";":
        return ","
    line, text = with_comma[0]
    cause = f"the comma of {text} may mark decimals or thousands; write numbers like 1234.5"
    raise InputError(path, line, cause)


def _has_thousands(text: str, mark: str) -> bool:
    """Whether `mark` could be a separator of thousands here."""
    return bool(re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{_other(mark)}]\d*)?", text))


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _number(path: Path, line: int, text: str, point: str) -> float:
    if not _is_number(text):
        raise InputError(path, line, f"{text[:40]!r} is not a number" if text else "a coordinate is empty")
    thousands = _other(point)
    plain = text.replace(thousands, "") if _has_thousands(text, thousands) else text
    try:
        if thousands in plain:
            raise ValueError
        value = float(plain.replace(point, "."))
    except ValueError as error:
        raise InputError(path, line, f"{text[:40]!r} is not a number as the other rows write them") from error
    if not math.isfinite(value):
        raise InputError(path, line, f"the coordinate {text[:40]} is not finite")
    return value


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(" ".join(cell.split())))


def _count_numbers(row: Row) -> int:
    return sum(map(_is_number, row.cells))


def _is_numeric(column: list[str]) -> bool:
    """Mostly so, since a faulty number should be reported as one."""
    return 2 * sum(map(_is_number, column)) >= len(column) > 0


def _is_counting(column: list[str]) -> bool:
    return any(column == [str(first + index) for index in range(len(column))] for first in (0, 1))


def _are_serial_numbers(column: list[str]) -> bool:
    return all(map(str.isdecimal, column)) and len(set(column)) == len(column)


def _mentions(cell: str, names: tuple[str, ...]) -> bool:
    return not set(re.findall(r"[a-z]+", cell.lower())).isdisjoint(names)


def _commonest(values: Iterable[int]) -> int:
    return Counter(values).most_common(1)[0][0]
