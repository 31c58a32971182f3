"""A user's knowledge base: a table with a row for each entity, or KB lines as a corpus has them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, time
from numbers import Number
from pathlib import Path
from typing import Any

from pointerlab.common.errors import InputError
from pointerlab.common.files import first_line, json_records
from pointerlab.common.tables import SPACES, Row, read_rows, separator_of
from pointerlab.dialogue.data.corpus import MAX_FACT_TOKENS, MAX_WORDS

MAX_ROWS = 100_000

Entry = dict[str, str] | tuple[str, ...]
"""A table's row, by column; or a KB line, such as (subject, relation, object)."""


def read_kb(path: Path) -> list[Entry]:
    if not (opening := first_line(path)[:1]):
        return []
    if opening not in ("[", "{"):
        return _read_table(path)
    records = list(json_records(path, fractions=str))
    try:
        return entries_of(records[0][1] if len(records) == 1 else [record for _, record in records])
    except ValueError as error:
        raise InputError(path, None, str(error)) from error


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
    """JSON and terminals can both deliver half of a character."""
    if not text.isascii() and any("\ud800" <= character <= "\udfff" for character in text):
        raise ValueError("the text is not valid Unicode")
    return text


def _read_table(path: Path) -> list[Entry]:
    separator = separator_of(path)
    rows = read_rows(path, "," if separator == SPACES else separator, MAX_ROWS, "KB rows")
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    if not widths:
        raise InputError(path, None, "expected a CSV table with a header and two or more columns, or JSON")
    # A title has fewer cells than most rows.
    usual = max(widths, key=lambda width: (widths[width], width))
    start = next(index for index, row in enumerate(rows) if len(row.cells) >= usual)
    (line, header), body = rows[start], rows[start + 1 :]
    names = Counter(name.lower() for name in header if name)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise InputError(path, line, f"the column {repeated[0]!r} occurs twice; is this line the header?")
    columns = [name or _stand_in_name(index, body) for index, name in enumerate(header)]
    entries: list[Entry] = []
    for line, cells in body:
        if len(cells) > len(header):
            raise InputError(
                path,
                line,
                f"has {len(cells)} values for {len(header)} columns; quote any with {separator!r} in it",
            )
        if cells != header:
            entries.append(_row(path, line, columns, cells))
    if len(entries) > MAX_ROWS:
        raise InputError(path, None, f"has more than the limit of {MAX_ROWS:,} KB rows")
    return entries


def _stand_in_name(index: int, body: Sequence[Row]) -> str:
    """A column with no header is left out only if it is empty or numbers the rows."""
    values = [cells[index] for _, cells in body if index < len(cells) and cells[index]]
    numbers_rows = index == 0 and all(map(str.isdecimal, values))
    return f"column {index + 1}" if values and not numbers_rows else ""


def _row(path: Path, line: int, header: Sequence[str], cells: Sequence[str]) -> Entry:
    try:
        return {column: _text(cell) for column, cell in zip(header, cells, strict=False) if column}
    except ValueError as error:
        raise InputError(path, line, str(error)) from error
