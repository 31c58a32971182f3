"""Dialogues, and the numbered-line text format of bAbI and of SMD as the GLMP authors released it.

    #navigate#                                      a domain header (SMD only)
    0 valero distance 4_miles                       a KB line
    1 where is gas<TAB>try valero<TAB>['valero']    a turn: user, reply and, in SMD, gold entities

A dialogue begins at a header or, in a file without headers, where the numbers start again.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pointerlab.common.errors import InputError
from pointerlab.common.files import read_lines, read_text

MAX_FACT_TOKENS = 6
MAX_KB_LINES, MAX_TURNS, MAX_WORDS = 1_000_000, 1000, 2000
SILENCE = "<SILENCE>"
DOMAIN_HEADER = re.compile(r"#\s*(\w+)\s*#")

Fact = tuple[str, ...]
EntityTypes = dict[str, str]
"""Each entity, as the corpus spells it, and the first type that lists it."""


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


def renumbered(dialogue: Dialogue, counting_kb_lines: bool) -> Dialogue:
    turns = [
        turn._replace(number=number + turn.facts_known * counting_kb_lines)
        for number, turn in enumerate(dialogue.turns, 1)
    ]
    return Dialogue(dialogue.domain, dialogue.facts, turns)


def counts_kb_lines(dialogue: Dialogue) -> bool:
    turns = enumerate(dialogue.turns)
    return any(turn.facts_known and turn.number > turn.facts_known + index for index, turn in turns)


def check_size(dialogue: Dialogue) -> None:
    """Of a dialogue that has just grown by a KB line or a turn."""
    if len(dialogue.facts) > MAX_KB_LINES:
        raise ValueError(f"the KB has more than the limit of {MAX_KB_LINES:,} lines")
    if len(dialogue.turns) > MAX_TURNS:
        raise ValueError(f"the dialogue has more than the limit of {MAX_TURNS:,} turns")
    if any(max(len(turn.user), len(turn.reply)) > MAX_WORDS for turn in dialogue.turns[-1:]):
        raise ValueError(f"an utterance has more than the limit of {MAX_WORDS:,} words")


def read_corpus(path: Path) -> list[Dialogue]:
    return list(stream_corpus(path))


def stream_corpus(path: Path) -> Iterator[Dialogue]:
    """The file's dialogues, but for those under a header that have no turn, as in SMD's training split."""
    parser, any_turn = _Parser(), False
    for line_number, line in enumerate(read_lines(path), 1):
        try:
            parser.add(line.removesuffix("\n").replace("\N{NO-BREAK SPACE}", " "))
        except ValueError as error:
            raise InputError(path, line_number, str(error)) from error
        if len(parser.dialogues) > 1 and (finished := parser.dialogues.pop(0)).turns:
            any_turn = True
            yield finished
    if not (any_turn or any(dialogue.turns for dialogue in parser.dialogues)):
        raise InputError(path, None, "holds no turn (a number, the user's words, a tab, the reply)")
    [last] = parser.dialogues
    if _awaits_turn(last) and not (last.domain and parser.after_gap):
        raise InputError(path, line_number, "the last dialogue stops before a turn; is the file cut off?")
    if last.turns:
        yield last


class _Parser:
    """Takes a file line by line, and raises `ValueError` with the cause at the first bad one."""

    def __init__(self) -> None:
        self.dialogues: list[Dialogue] = []
        self.last_number = 0
        self.after_gap = False
        self.lists_entities: bool | None = None

    def add(self, line: str) -> None:
        number, _, text = line.lstrip().partition(" ")
        if number.isdecimal():
            self._add_numbered(int(number), text)
        elif header := DOMAIN_HEADER.fullmatch(line.strip()):
            if self.dialogues and not self.dialogues[-1].domain:
                raise ValueError("this dialogue has a domain header, but those before it have none")
            self._begin(header[1].lower())
        elif number:
            raise ValueError(f"expected a line number and a space, found {line[:40]!r}")
        self.after_gap = not number

    def _begin(self, domain: str = "") -> None:
        self.dialogues.append(Dialogue(domain))
        self.last_number = 0

    def _add_numbered(self, number: int, text: str) -> None:
        if not self.dialogues:
            self._begin()
        elif self.after_gap or number <= self.last_number:
            self._find_dialogue(number)
        dialogue = self.dialogues[-1]
        self.last_number = number or self.last_number
        if "\t" in text and not _is_padded_fact(number, text):
            dialogue.turns.append(self._turn(number, text, len(dialogue.facts)))
            check_size(dialogue)
            return
        fact = tuple(text.split())
        if number and dialogue.domain:
            raise ValueError("a turn needs a tab before its reply; under a header, KB lines are numbered 0")
        if not 2 <= len(fact) <= MAX_FACT_TOKENS:
            raise ValueError(f"a KB line has 2 to {MAX_FACT_TOKENS} tokens, and a turn has a tab")
        dialogue.facts.append(fact)
        if len(dialogue.facts) > MAX_KB_LINES:
            check_size(dialogue)

    def _find_dialogue(self, number: int) -> None:
        """Begin a dialogue if this line opens one. Numbers and empty lines must not disagree."""
        dialogue, last = self.dialogues[-1], self.last_number
        if number > last:
            if dialogue.turns and not dialogue.domain:
                remedy = "delete that line, or number this dialogue from 1"
                raise ValueError(f"number {number} follows an empty line; {remedy}")
        elif number > 1:
            raise ValueError(f"number {number} follows {last}; a line is repeated or out of order")
        elif dialogue.domain:
            if number:
                raise ValueError("the numbers start again with no domain header, such as #weather#")
        elif number or (self.after_gap and last):
            if _awaits_turn(dialogue):
                raise ValueError("the dialogue before this line ends in a KB line; a turn needs a tab")
            self._begin()

    def _turn(self, number: int, text: str, facts_known: int) -> Turn:
        user, reply, *rest = text.split("\t", 2)
        listed = rest[0].strip() if rest else ""
        entities = _entity_list(listed) if listed else None
        turn = Turn(number, user.split(), reply.split(), facts_known, entities)
        if not turn.user:
            raise ValueError("the user's utterance is empty; write <SILENCE> where the user says nothing")
        if not turn.reply:
            raise ValueError("the reply is empty; one tab goes between the user's words and the reply")
        if self.lists_entities is None:
            self.lists_entities = bool(listed)
        elif self.lists_entities != bool(listed):
            raise ValueError("some turns list gold entities and some do not; write [] for none, after a tab")
        return turn


def _awaits_turn(dialogue: Dialogue) -> bool:
    return not dialogue.turns or dialogue.turns[-1].facts_known < len(dialogue.facts)


def _is_padded_fact(number: int, text: str) -> bool:
    """Spreadsheets pad KB lines with tabs. Such a line is not a turn with an empty reply."""
    return (number == 0 or " R_" in text) and "\t" not in text.rstrip()


def _entity_list(text: str) -> list[str]:
    fault = f"expected gold entities like ['valero', '4_miles'] after the second tab, found {text[:60]!r}"
    try:
        entities = ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError) as error:
        raise ValueError(fault) from error
    if not isinstance(entities, list) or not all(isinstance(entity, str) for entity in entities):
        raise ValueError(fault)
    for entity in entities:
        if entity.split() != [entity]:
            raise ValueError(f"the gold entity {entity!r} must be one token; join its words with _")
    return entities


def corpus_lines(dialogues: Iterable[Dialogue]) -> Iterator[str]:
    """The lines that `read_corpus` reads back as the same dialogues."""
    for dialogue in dialogues:
        if dialogue.domain:
            yield f"#{dialogue.domain}#"
        written, counting = 0, not dialogue.domain and counts_kb_lines(dialogue)
        for turn in dialogue.turns:
            for index in range(written, turn.facts_known):
                number = turn.number - turn.facts_known + index if counting else 0
                yield f"{number} {' '.join(dialogue.facts[index])}"
            written = turn.facts_known
            entities = "" if turn.entities is None else f"\t{turn.entities}"
            yield f"{turn.number} {' '.join(turn.user)}\t{' '.join(turn.reply)}{entities}"
        yield from (f"0 {' '.join(fact)}" for fact in dialogue.facts[written:])
        yield ""


def read_candidates(path: Path) -> list[str]:
    """`dialog-babi-candidates.txt`: lines of a number and a reply."""
    return [" ".join(line.split()[1:]) for line in read_text(path).split("\n") if line.strip()]


def read_replies(path: Path, dialogues: list[Dialogue]) -> list[str]:
    """One reply for each turn of `dialogues`, a line each. An empty line is an empty reply."""
    turns = sum(len(dialogue.turns) for dialogue in dialogues)
    text = read_text(path)
    replies = text.removesuffix("\n").split("\n") if text else []
    while len(replies) > turns and not replies[-1].strip():
        replies.pop()
    if len(replies) != turns:
        empty = sum(not reply.strip() for reply in replies)
        note = f" ({empty} empty, and an empty line counts as a reply)" if empty else ""
        raise InputError(path, None, f"expected {turns} lines, one for each turn, found {len(replies)}{note}")
    return replies
