"""The rows of a delimited text file, as text, each with its line number."""

import io
import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pointerlab.common.errors import InputError
from pointerlab.common.files import read_lines

SAMPLE_LINES = 200
MAX_LINES_PER_ROW = 10  # On average. It bounds how much of an overlong file is read.
MAX_PADDING_CELLS = 20_000_000
NO_CONTENT = re.compile(r"[\s;|,]*|```.*\s*|(?=.*\|)[\s|:-]*")  # Empty rows, Markdown's fences and rules.
TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Stripped, and without the empty ones at the end."""


def read_table(
    path: Path, choose_separator: Callable[[list[str]], str], limit: int, what: str
) -> tuple[str, list[Row]]:
    """The separator and the rows. `choose_separator` gets the first lines, with 0 for each quoted cell."""
    filled = (pair for pair in enumerate(read_lines(path), 1) if not NO_CONTENT.fullmatch(pair[1]))
    lines = dict(islice(filled, MAX_LINES_PER_ROW * limit))
    text = "".join(lines.values())
    if next(filled, None) or len(unquoted := _unquoted_lines(text, "\t;|,")) > limit + SAMPLE_LINES:
        raise InputError(path, None, f"has more than the limit of {limit:,} {what}")
    separator = choose_separator(unquoted[:SAMPLE_LINES])
    if separator == " ":
        lines = {number: " ".join(line.split()) + "\n" for number, line in lines.items()}
    rows = _parse(path, lines, separator)
    if len(rows) > 2 and TOTAL.fullmatch(rows[-1].cells[0]) and re.search(r"\d", "".join(rows[-1].cells)):
        cause = f"{rows[-1].cells[0]!r} looks like a row of sums; delete it, or if it is none, move it up"
        raise InputError(path, rows[-1].line, cause)
    return separator, rows


def _unquoted_lines(text: str, separators: str) -> list[str]:
    return re.sub(rf'(?<![^\n{separators}]) *+("[^"]*")+', "0", text).split("\n")


def _parse(path: Path, lines: dict[int, str], separator: str) -> list[Row]:
    import pandas

    text = "".join(lines.values())
    # pandas must be told the width of the longest row, and pads every row to it.
    width = 1 + max(line.count(separator) for line in _unquoted_lines(text, separator))
    if width * len(lines) > len(text) + MAX_PADDING_CELLS:
        line = max(lines, key=lambda number: lines[number].count(separator))
        raise InputError(path, line, f"has {width:,} values, far more than the other rows")
    stream, numbers, rows = io.StringIO(text), list(lines), []
    try:
        # The C engine would accept a stray quote and cut a cell at a NUL.
        table = pandas.read_csv(
            stream,
            sep=separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            engine="python",
        )
    except ValueError as error:
        read = numbers[: text.count("\n", 0, stream.tell() - 1) + 1]
        line = max((number for number in read if lines[number].count('"') % 2), default=read[-1])
        raise InputError(path, line, f"not valid CSV ({error}); is a quote unclosed?") from error
    position = 0
    for record in table.to_numpy(na_value="").tolist():
        cells = [cell.strip() for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(numbers[position], cells))
        position += 1 + "".join(record).count("\n")
    return rows
