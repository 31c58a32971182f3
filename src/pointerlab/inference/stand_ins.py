"""Replacing a KB's out-of-vocabulary values with known ones (stand-ins), for the papers' SMD models."""

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import chain

from pointerlab.dialogue.data.corpus import Dialogue
from pointerlab.dialogue.data.stand_ins import MOST_OF_A_RELATION, StandIns


def with_stand_ins(
    stand_ins: StandIns, dialogue: Dialogue, known: Container[str]
) -> tuple[Dialogue, dict[str, str]]:
    """Also returns each stand-in's original. A value is left unchanged if no stand-in is free."""
    if not stand_ins.subjects:
        return dialogue, {}
    swapped = _choose(stand_ins, dialogue, known)

    def swap(words: Iterable[str]) -> list[str]:
        return [swapped.get(word, word) for word in words]

    facts = [fact if swapped.keys().isdisjoint(fact) else tuple(swap(fact)) for fact in dialogue.facts]
    turns = [turn._replace(user=swap(turn.user), reply=swap(turn.reply)) for turn in dialogue.turns]
    return Dialogue(dialogue.domain, facts, turns), {other: value for value, other in swapped.items()}


def _choose(stand_ins: StandIns, dialogue: Dialogue, known: Container[str]) -> dict[str, str]:
    taken = set(chain(*dialogue.facts, *(turn.user + turn.reply for turn in dialogue.turns)))
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for subject, relation, value in (fact for fact in dialogue.facts if len(fact) == 3):
        rows[subject][relation] = value
    swapped: dict[str, str] = {}

    def replace(value: str, options: Iterable[str]) -> None:
        free = (other for other in options if other in known and other not in taken)
        if value not in known and value not in swapped and (other := next(free, None)) is not None:
            swapped[value] = other
            taken.add(other)

    for subject, row in list(rows.items())[:MOST_OF_A_RELATION]:
        peers = next((stand_ins.subjects[name] for name in row if name in stand_ins.subjects), [])
        shared = {peer: len(stand_ins.usual.get(peer, {}).items() & row.items()) for peer in peers}
        replace(subject, sorted(shared, key=lambda peer: -shared[peer]))
        usual = stand_ins.usual.get(swapped.get(subject, subject), {})
        for relation, value in row.items():
            replace(value, chain([usual.get(relation, "")], stand_ins.objects.get(relation, [])))
    return swapped
