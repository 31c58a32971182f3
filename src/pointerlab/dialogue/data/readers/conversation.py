"""One dialogue as raw text, together with the tokens that a model reads."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from pointerlab.dialogue.data.conventions import CALL, Conventions
from pointerlab.dialogue.data.corpus import (
    MAX_KB_LINES,
    SILENCE,
    Dialogue,
    Fact,
    Turn,
    check_size,
    object_first,
    renumbered,
)
from pointerlab.dialogue.data.readers.kb import Entry, whole_text
from pointerlab.dialogue.data.readers.layout import facts_of
from pointerlab.dialogue.data.readers.spelling import WORD, Phrases, Speller

WHOLE_NUMBER = re.compile(r"(\d+)\.0+")


class KbLine(NamedTuple):
    fact: Fact
    row: int
    """Counted from 1."""
    entry: Entry
    value: str
    """What the line copies, as the KB has it."""

    @property
    def subject(self) -> int | str:
        """The same for all lines about one entity."""
        return self.row if isinstance(self.entry, dict) else self.fact[0]


class Conversation:
    def __init__(
        self, speller: Speller, conventions: Conventions, domain: str = "", *, tokenised: bool = False
    ) -> None:
        """With `tokenised`, utterances and KB lines are taken as they stand."""
        self.speller, self.conventions, self.domain, self.tokenised = speller, conventions, domain, tokenised
        self.turns, self.typed, self.lines = list[Turn](), list[str](), list[KbLine]()
        self.phrases, self.token_of, self.spelling = Phrases(), dict[str, str](), dict[str, str]()
        self.rows = 0

    def replace_kb(self, entries: Iterable[Entry]) -> None:
        """For the turns so far too. Raises `ValueError`, and keeps the KB, if a limit is passed."""
        earlier = self.lines, self.rows
        self.lines, self.rows = [], 0
        try:
            self.extend_kb(entries)
        except ValueError:
            self.lines, self.rows = earlier
            raise
        self.turns = [turn._replace(facts_known=len(self.lines)) for turn in self.turns]

    def extend_kb(self, entries: Iterable[Entry]) -> None:
        written: dict[str, str] = {}

        def token(value: str) -> str:
            result = self._token(value)
            self.spelling[result] = written[result] = value
            return result

        for entry in entries:
            self.rows += 1
            for fact in facts_of(entry, self.speller, token):
                # SMD names the day once, however many rows say it.
                if not (self.lines and fact[0] == "today" and fact == self.lines[0].fact):
                    copied = object_first(fact)[0]
                    self.lines.append(KbLine(fact, self.rows, entry, written.get(copied, copied)))
            if len(self.lines) > MAX_KB_LINES:
                raise ValueError(f"the KB makes more than the limit of {MAX_KB_LINES:,} lines")

    def add_turn(self, user: str, reply: str = "", entities: list[str] | None = None) -> None:
        """Raises `ValueError`, and changes nothing, if a limit is passed."""
        check_size(Dialogue(turns=[*self.turns, Turn(0, user.split(), reply.split(), 0)]))
        gold = entities and [self._token(entity) for entity in entities if entity.strip()]
        words = self.tokens(user), self.tokens(reply) if reply.strip() else []
        check_size(Dialogue(turns=[Turn(0, *words, 0)]))
        self.turns.append(Turn(0, *words, len(self.lines), gold))
        self.typed += [reply, user]

    def tokens(self, text: str) -> list[str]:
        if self.tokenised:
            return whole_text(text).split() or [SILENCE]
        return self.speller.tokens(whole_text(text), self.phrases)

    def as_written(self, token: str) -> str:
        return self.spelling.get(token) or self.speller.untouched(token, self.typed[::-1])

    def as_generated(self, token: str) -> str:
        """A baseline generates values too, and those of several words are spelled as in the KB."""
        return self.spelling[token] if "_" in token and token in self.spelling else self.speller.shown(token)

    def as_read(self) -> tuple[Dialogue, list[KbLine]]:
        """What the model reads, and the origin of each of its facts."""
        lines, turns = self.lines, self.turns
        if self.conventions.kb_follows_call and lines and turns[0].facts_known:
            lines, turns = self._searched()
        dialogue = Dialogue(self.domain, [line.fact for line in lines], turns)
        return renumbered(dialogue, self.conventions.counts_kb_lines), lines

    def _searched(self) -> tuple[list[KbLine], list[Turn]]:
        """As in bAbI: once the user accepts an `api_call`, the rows that best match it enter the memory."""
        pairs = enumerate(pairwise(self.turns))
        calls = [i for i, (turn, after) in pairs if turn.reply[:1] == [CALL] and after.user == [SILENCE]]
        if not calls:
            return [], [turn._replace(facts_known=0) for turn in self.turns]
        wishes, shown_from = set(self.turns[calls[-1]].reply[1:]), calls[-1] + 1
        matches = Counter(line.subject for line in self.lines if line.fact[-1] in wishes)
        most = max(matches.values(), default=0)
        lines = [line for line in self.lines if matches[line.subject] == most]
        known = [0] * shown_from + [len(lines)] * (len(self.turns) - shown_from)
        return lines, [turn._replace(facts_known=n) for turn, n in zip(self.turns, known, strict=True)]

    def _token(self, value: str) -> str:
        if value in self.token_of:
            return self.token_of[value]
        pieces = value.split() if self.tokenised else self.speller.pieces(value) or value.lower().split()
        token = self.speller.phrases.tokens.get("_".join(pieces), "_".join(pieces))
        # Tables are often saved with 4.0 for 4.
        if not self.tokenised and (whole := WHOLE_NUMBER.fullmatch(value)):
            token = whole[1]
        self.token_of[value] = token
        self.phrases.add(pieces, token, replacing=True)
        # So that St Mary finds St. Mary, and gas station finds gas_station.
        if len(words := WORD.findall(token.lower())) > 1 and words != pieces:
            self.phrases.add(words, token)
        return token
