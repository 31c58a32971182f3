"""A corpus's table of entities: which words are entities, and of what type."""

import re
from collections.abc import Iterable
from pathlib import Path

from pointerlab.common.errors import InputError
from pointerlab.common.files import first_line, read_json, read_text
from pointerlab.dialogue.data.corpus import Dialogue, EntityTypes, object_first

EntityLists = dict[str, list[str]]
"""Each type's entities, as the corpus spells them. Where two types list a word, the earlier one wins."""

BABI_FACT = re.compile(r"\d+\s+(\S+)\s+(\S+)\s+(\S+)")


def read_entities(path: Path) -> EntityTypes:
    """Either kind of entity file."""
    return read_kvret_entities(path) if first_line(path)[:1] in ("{", "[") else read_babi_entities(path)


def types_from_kbs(dialogues: Iterable[Dialogue]) -> EntityTypes:
    """A KB line's object has the line's relation as its type. A subject that is never an object is a name."""
    facts = dict.fromkeys(fact for dialogue in dialogues for fact in dialogue.facts)
    types: EntityTypes = {}
    for copied, relation, *_ in map(object_first, facts):
        types.setdefault(copied, "name" if relation == "R_rating" else relation)
    return {fact[0]: "name" for fact in facts if len(fact) > 2} | types


def read_kvret_entities(path: Path) -> EntityTypes:
    types: EntityTypes = {}
    for kind, entities in read_kvret_entity_lists(path).items():
        for entity in entities:
            types.setdefault(entity, kind)
    return types


def read_kvret_entity_lists(path: Path) -> EntityLists:
    """`kvret_entities.json`: lists of values by type, and under `poi` a record for each place."""
    listed = read_json(path)
    if not isinstance(listed, dict):
        raise InputError(path, None, 'expected a JSON object of lists, such as {"time": ["1pm", "2pm"]}')
    lists: EntityLists = {}
    # A place's other fields come last: they name a word's type only if no list of the file does.
    place_details: EntityLists = {}
    for kind, values in listed.items():
        if not isinstance(values, list):
            raise InputError(path, None, f"{kind!r} must be a list of values")
        for position, value in enumerate(values, 1):
            for name, text in (value if isinstance(value, dict) else {kind: value}).items():
                if type(text) not in (str, int, float) or not str(text).strip():
                    raise InputError(path, None, f"value {position} of {kind!r} is not a word or a number")
                entity = "_".join(str(text).lower().split())
                if name == kind:
                    lists.setdefault(kind, []).append(entity)
                else:
                    place_details.setdefault("poi_type" if name == "type" else name, []).append(entity)
    for kind, entities in place_details.items():
        lists.setdefault(kind, []).extend(entities)
    if not lists:
        raise InputError(path, None, "lists no entity")
    return lists


def read_babi_entities(path: Path) -> EntityTypes:
    """`dialog-babi-kb-all.txt`: lines of a number, a restaurant, a relation and a value."""
    types: EntityTypes = {}
    for line_number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        if not (fact := BABI_FACT.fullmatch(line.strip())):
            cause = f"expected a number, a restaurant, a relation and a value, found {line[:60]!r}"
            raise InputError(path, line_number, cause)
        restaurant, relation, value = fact.groups()
        types.setdefault(restaurant, "R_restaurant")
        types.setdefault(value, relation)
    if not types:
        raise InputError(path, None, "lists no entity")
    return types
