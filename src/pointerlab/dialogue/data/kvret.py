"""SMD from Stanford's raw KVRET JSON, spelled as in the files that the GLMP authors released.

Their converter was never published. The rules here, odd ones included, are those that give their files.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, product
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from pointerlab.common.errors import InputError, located_at
from pointerlab.common.files import read_json
from pointerlab.dialogue.data.corpus import Dialogue, Fact, Turn, check_size
from pointerlab.dialogue.data.entities import read_kvret_entity_lists

Row = dict[str, str]

TOKEN = re.compile(r"\w+|[^\w\s]+")
DROPPED_TOKENS = {".", "..", "...", "'"}
SINGULARS = "restaurant appointment doctor conference meeting lab store stop center garage station hospital"
REPLACEMENTS = {
    "pf changs": "p_._f_._changs",
    "p f changs": "p_._f_._changs",
    "'": "",
    " re ": " are ",
    "activities": "activity",
    **{f"{word}s": word for word in SINGULARS.split()},
    "doctor s": "doctor",
    "optometrist s": "optometrist",
}
PLACE_TYPES = ("poi", "poi_type", "address")
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
FORECAST = re.compile(r"(.+?) ?, low of (\S+) ?, high of (\S+)", re.IGNORECASE)
# The first column names the row.
COLUMNS = {
    "navigate": ("poi", "distance", "traffic_info", "poi_type", "address"),
    "schedule": ("event", "time", "date", "party", "room", "agenda"),
    "weather": ("location", "today", *DAYS),
}


class Speech(BaseModel):
    utterance: str


class Message(BaseModel):
    data: Speech


class Table(BaseModel, coerce_numbers_to_str=True):
    items: list[Row] | None


class Task(BaseModel):
    intent: Literal["navigate", "schedule", "weather"]


class Scenario(BaseModel):
    kb: Table
    task: Task


class Record(BaseModel):
    """The part of a KVRET dialogue that is converted."""

    dialogue: list[Message]
    scenario: Scenario


def read_kvret(path: Path, entities_path: Path | None) -> list[Dialogue]:
    """One dialogue for each record, even where no turn of it is left. Gold entities need the entity file."""
    records = read_json(path)
    if not isinstance(records, list):
        raise InputError(path, None, "expected a JSON list of KVRET dialogues")
    lists = read_kvret_entity_lists(entities_path) if entities_path else {}
    general = [entity for kind, entities in lists.items() if kind not in PLACE_TYPES for entity in entities]
    phrases = [entity.replace("_", " ") for entity in general if "_" in entity]
    entities = {domain: set(general) for domain in COLUMNS}
    entities["navigate"].update(*(lists.get(kind, ()) for kind in PLACE_TYPES))

    dialogues = []
    for position, record in enumerate(records, 1):
        with located_at(path, None, f"dialogue {position}: "):
            dialogues.append(_convert(Record.model_validate(record), phrases, entities))
    if not any(dialogue.turns for dialogue in dialogues):
        raise InputError(path, None, "holds no utterance with an answer")
    return dialogues


def _convert(record: Record, phrases: list[str], entities: dict[str, set[str]]) -> Dialogue:
    domain = record.scenario.task.intent
    rows = [_row(item, COLUMNS[domain]) for item in record.scenario.kb.items or []]
    facts = list(FACTS[domain](rows))
    values = [row[COLUMNS[domain][0]] for row in rows] + [value for fact in facts for value in fact]
    phrases = [value for value in dict.fromkeys(values) if " " in value] + phrases
    dialogue = Dialogue(domain, [tuple(value.replace(" ", "_") for value in fact) for fact in facts])

    # Paired by position, as the authors did, though a few dialogues have one speaker twice in a row.
    said = [_join(normalise(message.data.utterance), phrases).split() for message in record.dialogue]
    for user, reply in zip(said[::2], said[1::2], strict=False):
        if user and reply:
            gold = sorted(entities[domain].intersection(reply)) if entities["navigate"] else None
            dialogue.turns.append(Turn(len(dialogue.turns) + 1, user, reply, len(facts), gold))
            check_size(dialogue)
    return dialogue


def record_of(dialogue: Dialogue) -> dict[str, Any]:
    """Converts a dialogue to a KVRET record. Raises `ValueError` for a dialogue that it cannot hold."""
    if dialogue.domain not in COLUMNS:
        raise ValueError(f"KVRET holds only dialogues of the domains {', '.join(COLUMNS)}")
    naming, *columns = COLUMNS[dialogue.domain]
    items: list[Row] = []
    today = [fact for fact in dialogue.facts if fact[0] == "today" and len(fact) == 2]
    shared = dict.fromkeys(columns, "-") | dict(today)
    for name, column, *values in ([token.replace("_", " ") for token in fact] for fact in dialogue.facts):
        if len(values) in (1, 2):
            column = column.replace(" ", "_")
            # A column that is filled already, or comes before one that is, begins another row of that name.
            later = columns[columns.index(column) :] if column in columns else []
            same_name = bool(items) and items[-1][naming] == name
            if not same_name or (len(values) == 1 and any(items[-1][c] != "-" for c in later)):
                items.append({naming: name} | shared)
            row = items[-1]
            row[column] = values[0] if len(values) == 1 else f"{row.get(column)}, {' of '.join(values)}"
    messages = [
        {"turn": speaker, "data": {"utterance": " ".join(words).replace("_", " ")}}
        for turn in dialogue.turns
        for speaker, words in (("driver", turn.user), ("assistant", turn.reply))
    ]
    kb = {"items": items or None, "column_names": [naming, *columns]}
    return {"dialogue": messages, "scenario": {"kb": kb, "task": {"intent": dialogue.domain}}}


def _row(item: Row, columns: tuple[str, ...]) -> Row:
    row = {column: normalise(item.get(column, "")) for column in columns}
    for column, value in row.items():
        if not value:
            raise ValueError(f"a KB item has no {column!r}")
    return row


def _navigation_facts(rows: list[Row]) -> Iterator[Fact]:
    for row in rows:
        yield row["distance"], row["traffic_info"], row["poi_type"], "poi", row["poi"]
        yield from ((row["poi"], column, row[column]) for column in COLUMNS["navigate"][1:])


def _schedule_facts(rows: list[Row]) -> Iterator[Fact]:
    for row, column in product(rows, COLUMNS["schedule"][1:]):
        if row[column] != "-":
            yield row["event"], column, row[column]


def _weather_facts(rows: list[Row]) -> Iterator[Fact]:
    if rows:
        yield "today", rows[0]["today"]
    for row, day in product(rows, DAYS):
        if not (forecast := FORECAST.fullmatch(row[day])):
            raise ValueError(f"expected a forecast like 'rain, low of 40F, high of 60F', found {row[day]!r}")
        sky, low, high = forecast.groups()
        yield row["location"], day, sky
        yield row["location"], day, "low", low
        yield row["location"], day, "high", high


FACTS = {"navigate": _navigation_facts, "schedule": _schedule_facts, "weather": _weather_facts}


@lru_cache(maxsize=4096)
def normalise(text: str) -> str:
    tokens: list[str] = []
    for token in TOKEN.findall(text.lower()):
        if token in DROPPED_TOKENS:
            continue
        if token in ("am", "pm") and tokens and tokens[-1].isdigit():
            tokens[-1] += token
        else:
            tokens.append("ave" if token == "avenue" else token)
    for index, (token, following) in enumerate(pairwise(tokens)):
        if token in ("heavey", "heave") and following == "traffic":
            tokens[index] = "heavy"
        elif following == "-" and "0" in token:
            # Taken for a range of temperatures, as in "40 - 60".
            tokens[index] += "f"
            if index + 2 < len(tokens) and "f" not in tokens[index + 2]:
                tokens[index + 2] += "f"
    text = " ".join(tokens)
    for old, new in REPLACEMENTS.items():
        text = text.replace(old, new)
    return text


def _join(text: str, phrases: list[str]) -> str:
    """Make one token of each phrase, wherever it occurs as a substring."""
    for phrase in phrases:
        if phrase in text:
            text = text.replace(phrase, phrase.replace(" ", "_")).replace("_drive", "_dr")
    return text
