"""A user's knowledge base: a table with a row for each entity, or KB lines as a corpus has them."""

import re
from collections import Counter
from collections.abc import Mapping
from datetime import date, time
from itertools import groupby
from numbers import Number
from pathlib import Path
from statistics import multimode
from typing import Any

from pointerlab.common.errors import InputError, located_at
from pointerlab.common.files import first_line, json_records
from pointerlab.common.tables import Row, read_table
from pointerlab.dialogue.data.corpus import MAX_FACT_TOKENS, MAX_WORDS

MAX_ROWS = 100_000
FIRST_HEADINGS = "poi", "event", "restaurant", "title", "id"
VALUE = re.compile(r"\W*\d|\S+(@|://)\w")  # A number, a price, a time, or an address of mail or the web.

Entry = dict[str, str] | tuple[str, ...]
"""A table's row, by column; or a KB line, such as (subject, relation, object)."""


def read_kb(path: Path) -> list[Entry]:
    if not (opening := first_line(path)[:1]):
        return []
    if opening not in ("[", "{"):
        return _read_table(path)
    records = list(json_records(path, fractions=str))
    with located_at(path, None):
        return entries_of(records[0][1] if len(records) == 1 else [record for _, record in records])


def entries_of(kb: Any) -> list[Entry]:
    """From a list of rows or lines, an object that wraps one, or an object of rows by name."""
    if isinstance(kb, Mapping):
        if wrapper := next((key for key in ("kb", "items", "rows") if key in kb), None):
            return entries_of(kb[wrapper])
        if len(kb) == 1 and isinstance(rows := next(iter(kb.values())), list):
            return entries_of(rows)
        by_name = all(isinstance(row, Mapping) for row in kb.values())
        kb = [{"name": name, **row} for name, row in kb.items()] if by_name else [kb]
    if kb is None:
        return []
    if not isinstance(kb, list | tuple):
        raise ValueError('a KB is a list of rows, such as [{"name": "Roma", "phone": "555 0199"}]')
    if len(kb) > MAX_ROWS:
        raise ValueError(f"the KB has more than the limit of {MAX_ROWS:,} rows")
    entries: list[Entry] = []
    for number, entry in enumerate(kb, 1):
        try:
            entries.append(_entry(entry))
        except ValueError as error:
            raise ValueError(f"KB row {number}: {error}") from error
    return entries


def _entry(given: Any) -> Entry:
    if isinstance(given, Mapping):
        return {_text(column): _text(value) for column, value in given.items()}
    line = tuple(map(_text, given)) if isinstance(given, list | tuple) else ()
    if not (2 <= len(line) <= MAX_FACT_TOKENS and all(line)):
        raise ValueError(f"expected an object, or a list of 2 to {MAX_FACT_TOKENS} values")
    return line


def _text(value: Any) -> str:
    if value is None or value != value:
        return ""
    if not isinstance(value, str | Number | date | time):
        raise ValueError(f"a value is text or a number, not a {type(value).__name__}")
    words = (str(value).lower() if isinstance(value, bool) else str(value)).split()
    if len(words) > MAX_WORDS:
        raise ValueError(f"a value has more than the limit of {MAX_WORDS:,} words")
    return whole_text(" ".join(words))


def whole_text(text: str) -> str:
    """Rejects lone surrogates, which both JSON and terminals can deliver."""
    if not text.isascii() and any("\ud800" <= character <= "\udfff" for character in text):
        raise ValueError("the text is not valid Unicode")
    return text


def _read_table(path: Path) -> list[Entry]:
    separator, rows = read_table(path, _separator, MAX_ROWS, "KB rows")
    header, body = _header_and_body(path, rows)
    columns = [name or _stand_in_name(index, body) for index, name in enumerate(header)]
    entries: list[Entry] = []
    for line, cells in body:
        if len(cells) > len(header):
            cause = f"has {len(cells)} values for {len(header)} columns; quote any with {separator!r} in it"
            raise InputError(path, line, cause)
        with located_at(path, line):
            entries.append({name: _text(cell) for name, cell in zip(columns, cells, strict=False) if name})
    if len(entries) > MAX_ROWS:
        raise InputError(path, None, f"has more than the limit of {MAX_ROWS:,} KB rows")
    return entries


def _separator(lines: list[str]) -> str:
    """The one in the most consecutive lines, since a mark inside values is missing from the header."""

    def longest_run(mark: str) -> int:
        return max((len(list(run)) for has, run in groupby(mark in line for line in lines) if has), default=0)

    return max("\t;|,", key=longest_run)


def _header_and_body(path: Path, rows: list[Row]) -> tuple[list[str], list[Row]]:
    if not (wide := [row for row in rows if len(row.cells) > 1]):
        raise InputError(path, None, "expected a CSV table with a header and two or more columns, or JSON")
    # A title has no heading `name`, and fewer cells than most rows.
    named = [row for row in wide[:5] if "name" in map(str.lower, row.cells)]
    width = max(multimode(len(row.cells) for row in named or wide))
    line, header = next(row for row in named or wide if len(row.cells) >= width)
    if any(row.line == line - 1 and len(row.cells) >= width for row in wide[:5]):
        cause = "this line or the one above may be the header; put an empty line below a title"
        raise InputError(path, line, cause)
    body = [row for row in rows if row.line > line and row.cells != header]
    if repeated := [name for name, count in Counter(map(str.lower, header)).items() if name and count > 1]:
        raise InputError(path, line, f"the column {repeated[0]!r} occurs twice; is this line the header?")
    if not named and header[0].lower() not in FIRST_HEADINGS:
        for index, heading in enumerate(header):
            if VALUE.match(heading) or heading in _column(index, body):
                cause = f"{heading[:40]!r} looks like a value; the table needs a header, with a column `name`"
                raise InputError(path, line, cause)
    return header, body


def _column(index: int, body: list[Row]) -> list[str]:
    return [cells[index] for _, cells in body if index < len(cells) and cells[index]]


def _stand_in_name(index: int, body: list[Row]) -> str:
    """A column with no header is left out only if it is empty or numbers the rows."""
    values = _column(index, body)
    numbers_rows = index == 0 and all(map(str.isdecimal, values))
    return f"column {index + 1}" if values and not numbers_rows else ""
