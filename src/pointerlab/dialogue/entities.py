"""A corpus's table of entities: which words are entities, and of what type."""

from pathlib import Path

from pointerlab.files import read_json, read_text

EntityTypes = dict[str, str]
"""Each entity, as the corpus spells it, and the first type that lists it."""


def read_kvret_entities(path: Path) -> EntityTypes:
    """`kvret_entities.json`: lists of values by type, and under `poi` a record for each place."""
    types: EntityTypes = {}
    for kind, values in read_json(path).items():
        for value in values:
            fields = value if isinstance(value, dict) else {kind: value}
            for name, text in fields.items():
                types.setdefault(str(text).lower().replace(" ", "_"), name)
    return types


def read_babi_entities(path: Path) -> EntityTypes:
    """`dialog-babi-kb-all.txt`: lines of a number, a restaurant, a relation and a value."""
    types: EntityTypes = {}
    for line in read_text(path).splitlines():
        _, restaurant, relation, value = line.split()
        types.setdefault(restaurant, "R_restaurant")
        types.setdefault(value, relation)
    return types
