"""Dialogues, and the numbered-line text format of bAbI and of SMD as the GLMP authors released it.

    #navigate#                                      a domain header (SMD only)
    0 valero distance 4_miles                       a KB line
    1 where is gas<TAB>try valero<TAB>['valero']    a turn: user, reply and, in SMD, gold entities

An empty line ends a dialogue.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pointerlab.errors import InputError
from pointerlab.files import read_text

MAX_FACT_TOKENS = 6
DOMAIN_HEADER = re.compile(r"#(\w+)#")

Fact = tuple[str, ...]


class Turn(NamedTuple):
    number: int
    """The number that starts its line. bAbI counts KB lines too."""
    user: list[str]
    reply: list[str]
    facts_known: int
    """How many of the dialogue's KB lines come before it."""
    entities: list[str] | None = None
    """The reply's gold entities, where the corpus lists them."""


@dataclass
class Dialogue:
    domain: str = ""
    facts: list[Fact] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)


def object_first(fact: Fact) -> Fact:
    """A KB line's tokens, led by the one that a pointer copies. A rating points to its restaurant."""
    return fact if fact[1] == "R_rating" else fact[::-1]


def read_corpus(path: Path) -> list[Dialogue]:
    dialogues = [Dialogue()]
    for line_number, line in enumerate(read_text(path).split("\n"), 1):
        line = line.strip()
        if not line:
            if dialogues[-1].turns:
                dialogues.append(Dialogue())
        elif header := DOMAIN_HEADER.fullmatch(line):
            dialogues.append(Dialogue(domain=header[1]))
        else:
            try:
                _add_line(dialogues[-1], line)
            except ValueError as error:
                raise InputError(path, line_number, str(error)) from error
    dialogues = [dialogue for dialogue in dialogues if dialogue.turns]
    if not dialogues:
        raise InputError(path, None, "holds no turn (a number, the user's words, a tab, the reply)")
    return dialogues


def _add_line(dialogue: Dialogue, line: str) -> None:
    number, _, text = line.partition(" ")
    if not number.isdecimal():
        raise ValueError(f"expected a line number, found {number[:40]!r}")
    user, *rest = text.split("\t")
    if not rest:
        fact = tuple(user.split())
        if not 2 <= len(fact) <= MAX_FACT_TOKENS:
            raise ValueError(f"a KB line has 2 to {MAX_FACT_TOKENS} tokens, and a turn has a tab")
        dialogue.facts.append(fact)
        return
    entities = _entity_list(rest[1]) if len(rest) > 1 else None
    dialogue.turns.append(Turn(int(number), user.split(), rest[0].split(), len(dialogue.facts), entities))


def _entity_list(text: str) -> list[str]:
    return list(ast.literal_eval(text))


def corpus_lines(dialogues: Iterable[Dialogue]) -> Iterator[str]:
    """The lines that `read_corpus` reads back as the same dialogues."""
    for dialogue in dialogues:
        if dialogue.domain:
            yield f"#{dialogue.domain}#"
        written = 0
        for turn in dialogue.turns:
            for index in range(written, turn.facts_known):
                number = 0 if dialogue.domain else turn.number - turn.facts_known + index
                yield f"{number} {' '.join(dialogue.facts[index])}"
            written = turn.facts_known
            entities = "" if turn.entities is None else f"\t{turn.entities}"
            yield f"{turn.number} {' '.join(turn.user)}\t{' '.join(turn.reply)}{entities}"
        yield ""
