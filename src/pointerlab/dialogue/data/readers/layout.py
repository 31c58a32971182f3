"""A KB's rows as the lines that a model was trained on."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from pointerlab.dialogue.data import kvret
from pointerlab.dialogue.data.corpus import MAX_FACT_TOKENS, Fact
from pointerlab.dialogue.data.readers.kb import Entry
from pointerlab.dialogue.data.readers.spelling import Speller

NAMING_COLUMNS = "name", "poi", "event", "restaurant", "title"
NUMBERING_COLUMNS = "id", "#", "no", "no.", "nr", "index", "row", "unnamed:_0"
SMD_SYNONYMS = {"name": "poi", "type": "poi_type", "category": "poi_type", "traffic": "traffic_info"}
EMPTY = "", "-"


def facts_of(entry: Entry, speller: Speller, token: Callable[[str], str]) -> Iterator[Fact]:
    """`token` makes one token of a value."""
    if isinstance(entry, tuple):
        yield tuple(map(token, entry))
        return
    row: dict[str, str] = {}
    for column, value in entry.items():
        if value not in EMPTY:
            relation = _relation(column, speller)
            # Two columns, such as type and category, may mean the same to a model.
            while relation in row:
                relation += "_"
            row[relation] = value
    if speller.style == "kvret":
        yield from _smd_facts(row, token)
    elif row:
        naming = _naming_column(row)
        name, details = token(row.pop(naming)), {column: token(value) for column, value in row.items()}
        if speller.style == "typed":
            yield from _naming_lines(list(details.values()), naming, name)
        for column, value in details.items():
            # Unseen names all look alike to a model, so the row's other values identify the line.
            others = [other for key, other in details.items() if key != column and speller.style == "typed"]
            yield name, *others[: MAX_FACT_TOKENS - 3], column, value


@lru_cache(maxsize=1024)
def _relation(column: str, speller: Speller) -> str:
    name = "_".join(column.lower().split()) or "_"
    if speller.style == "kvret":
        return SMD_SYNONYMS.get(name, name)
    if speller.style == "tokenised":
        return speller.known.get(f"r_{name}") or speller.known.get(name, name)
    return name


def _naming_column(row: dict[str, str]) -> str:
    names = {column.lower().removeprefix("r_"): column for column in row}
    first = next((column for column in row if column not in NUMBERING_COLUMNS), next(iter(row)))
    return next((names[name] for name in NAMING_COLUMNS if name in names), first)


def _naming_lines(values: list[str], relation: str, name: str) -> Iterator[Fact]:
    """Only a line's last token can be copied, so some lines must end in the name."""
    room = MAX_FACT_TOKENS - 2
    return ((*values[start : start + room], relation, name) for start in range(0, max(len(values), 1), room))


def _smd_facts(row: dict[str, str], token: Callable[[str], str]) -> Iterator[Fact]:
    row = {column: value for column, value in row.items() if column not in NUMBERING_COLUMNS}
    if not row:
        return
    if "location" in row and "poi" not in row and row.keys() & set(kvret.DAYS):
        yield from _weather_facts(row, token)
        return
    naming = _naming_column(row)
    domain = "schedule" if naming == "event" else "navigate"
    name, usual = token(row.pop(naming)), [column for column in kvret.COLUMNS[domain] if column in row]
    details = {column: token(row[column]) for column in [*usual, *row]}
    if domain == "navigate":
        described = [details[column] for column in usual if column != "address"] or list(details.values())
        yield from _naming_lines(described, "poi", name)
    yield from ((name, column, value) for column, value in details.items())


def _weather_facts(row: dict[str, str], token: Callable[[str], str]) -> Iterator[Fact]:
    place = token(row.pop("location"))
    if "today" in row:
        yield "today", token(row.pop("today"))
    for day in dict.fromkeys([*(day for day in kvret.DAYS if day in row), *row]):
        parts = kvret.FORECAST.fullmatch(row[day])
        sky, *temperatures = map(token, parts.groups() if parts else [row[day]])
        yield place, day, sky
        yield from ((place, day, *pair) for pair in zip(("low", "high"), temperatures, strict=False))
