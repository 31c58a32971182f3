"""A table with a row for each point. docs/point-files.md states the rules."""

import re
from itertools import pairwise, zip_longest
from pathlib import Path
from statistics import mode

import numpy as np

from pointerlab.common.errors import InputError
from pointerlab.common.tables import Row, read_table
from pointerlab.geometry.data.readers.instance import MAX_POINTS, Instance

AXES = ("x", "lon", "lng", "long", "longitude", "easting"), ("y", "lat", "latitude", "northing")
ID_COLUMNS = "id", "name", "label", "city", "node", "point", "no", "nr", "index"
COMMENT = re.compile(r"#+( |$)")
NUMBER = re.compile(r"[-+]?((?=\.?\d)([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?(e[-+]?\d+)?|nan|inf|infinity)")
SWAP_MARKS = str.maketrans(".,", ",.")


def read_point_table(path: Path, columns: tuple[str, str] | None) -> Instance:
    separator, rows = read_table(path, _separator, MAX_POINTS, "points")
    header, body = _header_and_body(path, rows, separator)
    width = mode(len(row.cells) for row in body)
    table = [list(column) for column in zip_longest(*(row.cells[:width] for row in body), fillvalue="")]
    numeric = [index for index, column in enumerate(table) if 2 * sum(map(_is_number, column)) >= len(body)]
    header = header or _commented_header([row for row in rows if row.line < body[0].line], table)
    if _named_axes(header) and len(header) == width - 1 and (0 not in numeric or _is_numbered(table)):
        header = ["", *header]  # R writes no heading over its row names.
    axes = _chosen_axes(path, header, width, columns) if columns else _named_axes(header)
    if axes and not columns and max(numeric, default=0) >= len(header):
        cause = f"has {width} values, but {len(header)} headings; head each, or give --columns"
        raise InputError(path, body[0].line, cause)
    ids = _id_column(header, table, numeric, axes)
    axes = axes or [index for index in numeric if index != ids]
    if len(axes) != 2:
        cause = f"has {len(axes)} columns of numbers; head two of them x and y, or name them with --columns"
        raise InputError(path, body[0].line, cause)
    for line, cells in body:
        if not max(axes) < len(cells) <= max(width, len(header)):
            expected = f"the other rows have {width}" if len(cells) != width else f"{len(header)} headings"
            raise InputError(path, line, f"has {len(cells)} values, but {expected}")
    values = _coordinates(path, [(line, cells[axis]) for line, cells in body for axis in axes], separator)
    return Instance(np.reshape(values, (-1, 2)), None if ids is None else usable_names(table[ids], len(body)))


def usable_names(names: list[str], count: int) -> list[str] | None:
    """Names are used only if each of the `count` points has a distinct one."""
    return names if all(names) and len(set(names)) == count else None


def _separator(lines: list[str]) -> str:
    """Each line votes for the first that makes it a point. Commas come last, because of `1,5 2,5`."""
    votes = []
    for line in lines:
        words = line.split()
        with_commas = [word for word in words if "," in word]
        commas_are_decimal = all(_is_number(word) and word.strip(",") == word for word in with_commas)
        for mark in "\t;| ," if commas_are_decimal else "\t;|,":
            if _is_point(words if mark == " " else line.split(mark), mark) and not COMMENT.match(line):
                votes.append(mark)
                break
    return mode(votes or " ")


def _is_point(cells: list[str], separator: str) -> bool:
    """Between spaces the two numbers must be neighbours, or `Stops 3 May 2024` would be a point."""
    numbers = list(map(_is_number, cells))
    return (True, True) in pairwise(numbers) if separator == " " else sum(numbers) > 1


def _header_and_body(path: Path, rows: list[Row], separator: str) -> tuple[list[str], list[Row]]:
    rows = [row for row in rows if not COMMENT.match(separator.join(row.cells))]
    points = (row for row in rows if _is_point(row.cells, separator) and not _named_axes(row.cells))
    if not (first := next(points, None)):
        cause = "expected rows with an x and a y, separated by commas, semicolons or spaces"
        raise InputError(path, None, cause)
    point_count = [str(len(rows) - rows.index(first))]  # Some files begin with it.
    rows = [row for row in rows if row.line > first.line or row.cells != point_count]
    start = _table_start(rows[: rows.index(first) + 1], separator)
    is_pandas_header = start.cells == ["", "0", "1"] and separator != "|" and start != rows[-1]
    header = start.cells if is_pandas_header or _is_header(start.cells) else []
    return header, [row for row in rows if row.line >= start.line and row.cells != header]


def _table_start(rows: list[Row], separator: str) -> Row:
    """The first of `rows` that is no title. They end with the first point."""
    if named := [row for row in rows if _named_axes(row.cells)]:
        return named[-1]
    width = len(rows[-1].cells)
    wide = [row for row in rows if len(row.cells) == width or (len(row.cells) > width and separator != " ")]
    start = next(row for row in rows if row == wide[0] or _is_number(row.cells[0]))
    # A title as wide as the table is told by the empty line below it.
    after_gap = [row for above, row in pairwise(wide) if row.line > above.line + 1 and _is_header(row.cells)]
    return after_gap[-1] if after_gap and start.cells[0].lower() not in ("", *ID_COLUMNS) else start


def _is_header(cells: list[str]) -> bool:
    """Headings differ and are no numbers, so `depot,tbd,tbd` is a faulty point."""
    headings = {cell for cell in cells if cell and not _is_number(cell)}
    return len(headings) == len(cells) - cells.count("") or bool(_named_axes(cells))


def _commented_header(rows: list[Row], table: list[list[str]]) -> list[str]:
    for _, (first, *others) in reversed(rows):
        header = others if first == "#" else [first.lstrip("# "), *others]
        axes = _named_axes(header)
        # Above rows of number, x and y, `# x y coordinates` is prose.
        is_prose = 0 in axes and len(header) > 2 and len(table) > 2 and _is_counting(table[0])
        if first.startswith("#") and axes and max(axes) < len(table) and not is_prose:
            return header
    return []


def _named_axes(header: list[str]) -> list[int]:
    """The columns of x and y, where the header names each once."""
    xs, ys = (_columns_headed(header, names) for names in AXES)
    return xs + ys if len(xs) == len(ys) == 1 and xs != ys else []


def _columns_headed(header: list[str], names: tuple[str, ...]) -> list[int]:
    """By one of `names`, or else by a heading such as POINT_X that has one as a word."""
    exact = [index for index, cell in enumerate(header) if cell.lower() in names]
    words = [set(re.findall(r"[a-z]+", cell.lower())) for cell in header]
    return exact or [index for index in range(len(header)) if words[index].intersection(names)]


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


def _id_column(header: list[str], table: list[list[str]], numeric: list[int], axes: list[int]) -> int | None:
    others = [index for index, column in enumerate(table) if index not in axes and any(column)]
    headings = [cell if index in others else "" for index, cell in enumerate(header)]
    candidates = _columns_headed(headings, ID_COLUMNS)
    if len(table) > 2 and (header[:1] in ([""], ["#"]) or _is_counting(table[0])):
        candidates.append(0)
    candidates += [index for index in others if index not in numeric]
    if len(table) > 2 and (_is_numbered(table) or (axes == [1, 2] and "".join(table[0]).isdecimal())):
        candidates.append(0)
    return next((index for index in candidates if index in others), None)


def _is_counting(column: list[str]) -> bool:
    return any(column == [str(first + index) for index in range(len(column))] for first in (0, 1))


def _is_numbered(table: list[list[str]]) -> bool:
    """Whether the first column counts the rows, or has distinct whole numbers where the second has not."""
    whole = [all(map(str.isdecimal, column)) for column in table[:2]]
    return _is_counting(table[0]) or (whole == [True, False] and len(set(table[0])) == len(table[0]))


def _coordinates(path: Path, cells: list[tuple[int, str]], separator: str) -> list[float]:
    """Read with a decimal point or with a decimal comma, whichever fits more cells."""
    usual, unusual = ",." if separator == ";" else ".,"
    readings = ([_number(text, mark) for _, text in cells] for mark in (usual, unusual))
    best, other = sorted(readings, key=lambda reading: reading.count(None))
    # Where both fit, as in 1.200, only commas between cells or decimals in every cell settle it.
    is_settled = separator == "," or all(usual in text for _, text in cells)
    both_fit, values = None not in other, []
    for (line, text), value, alternative in zip(cells, best, other, strict=True):
        if value is None:
            fault = "is not a number as the other rows write them" if _is_number(text) else "is not a number"
            if line == cells[0][0] and not any(_is_number(cell) for _, cell in cells[:2]):
                fault += "; if this line is the header, delete the title above it"
            raise InputError(path, line, f"{text[:40]!r} {fault}" if text else "a coordinate is empty")
        if not np.isfinite(value):
            raise InputError(path, line, f"the coordinate {text[:40]} is not finite")
        if both_fit and value != alternative and not (is_settled and usual in text):
            cause = f"the {'comma' if ',' in text else 'point'} of {text} may mark decimals or thousands"
            raise InputError(path, line, f"{cause}; write thousands as 1234, or decimals as 1.2340")
        values.append(value)
    return values


def _number(text: str, decimal_mark: str) -> float | None:
    text = re.sub(r"(?<=\d)[\s'](?=\d{3}\b)", "", text.strip().lower())  # As in 1 200 and 1'200.
    text = text.replace("\N{MINUS SIGN}", "-").translate(SWAP_MARKS if decimal_mark == "," else {})
    return float(text.replace(",", "")) if NUMBER.fullmatch(text) else None


def _is_number(text: str) -> bool:
    return _number(text, ".") is not None or _number(text, ",") is not None
