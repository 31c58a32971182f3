"""Delimited text as people save it: any usual separator, with titles above and empty rows between."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pointerlab.common.errors import InputError
from pointerlab.common.files import read_lines

SEPARATORS = "\t", ";", "|", ","
SPACES = " "
SAMPLE_ROWS = 200
RULE = re.compile(r"(:?-+:?)?")
TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Stripped, and without the empty ones at the end."""


def separator_of(path: Path) -> str:
    """The one that splits the most rows alike. A comma yields to the others, since it also marks decimals."""

    def agreement(separator: str) -> int:
        widths = Counter(len(row.cells) for row in islice(_rows(path, separator, strict=False), SAMPLE_ROWS))
        return sum(count for width, count in widths.items() if width > 1)

    counts = {separator: agreement(separator) for separator in SEPARATORS}
    best = max(counts.values())
    return next((separator for separator, count in counts.items() if count > 0.7 * best), SPACES)


def read_rows(path: Path, separator: str, most: int, what: str) -> list[Row]:
    """`most` and `what` state the limit, as in 10,000 points."""
    rows = list(islice(_rows(path, separator, strict=True), most + SAMPLE_ROWS))
    if len(rows) == most + SAMPLE_ROWS:
        raise InputError(path, None, f"has more than the limit of {most:,} {what}")
    if (
        len(rows) > 2
        and TOTAL.fullmatch(rows[-1].cells[0])
        and any(map(str.isdigit, "".join(rows[-1].cells)))
    ):
        cause = f"{rows[-1].cells[0]!r} looks like a row of sums; delete it, or if it is none, move it up"
        raise InputError(path, rows[-1].line, cause)
    return rows


def _rows(path: Path, separator: str, strict: bool) -> Iterator[Row]:
    lines = read_lines(path)
    if separator == SPACES:
        lines = (re.sub(r"\s+", " ", line).strip() for line in lines)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not _is_markdown(cells, separator):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(path, line, f"not valid CSV ({error}); is a quote unclosed?") from error


def _is_markdown(cells: list[str], separator: str) -> bool:
    """A fence, or the rule under a header."""
    return cells[0].startswith("```") or (separator == "|" and all(map(RULE.fullmatch, cells)))
