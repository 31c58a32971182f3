"""Known values that stand in for a KB's unseen ones while a model reads it.

A paper's model of SMD has met a few hundred names and hardly an unknown one, so it cannot tell unseen names
apart or find one that the user says. With a known name of the same kind in its place, it can.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from itertools import chain

from pydantic import Field

from pointerlab.common.settings import Settings
from pointerlab.dialogue.data.corpus import Dialogue

MOST_OF_A_RELATION = 200
USUALLY = 0.8


class StandIns(Settings):
    subjects: dict[str, list[str]] = Field(default={})
    objects: dict[str, list[str]] = Field(default={})
    """Both by relation, the commonest first."""
    usual: dict[str, dict[str, str]] = Field(default={})
    """What a subject nearly always has, and so a model knows by heart: a place's type and address."""

    @classmethod
    def of(cls, dialogues: list[Dialogue]) -> "StandIns":
        subjects, objects, details = (defaultdict[str, Counter[str]](Counter) for _ in range(3))
        for subject, relation, value in (fact for d in dialogues for fact in d.facts if len(fact) == 3):
            subjects[relation][subject] += 1
            objects[relation][value] += 1
            details[f"{subject} {relation}"][value] += 1
        usual: dict[str, dict[str, str]] = defaultdict(dict)
        for key, values in details.items():
            (subject, relation), [(value, count)] = key.split(), values.most_common(1)
            if count > USUALLY * values.total():
                usual[subject][relation] = value
        return cls(subjects=_commonest(subjects), objects=_commonest(objects), usual=dict(usual))

    def put_into(self, dialogue: Dialogue, known: Container[str]) -> tuple[Dialogue, dict[str, str]]:
        """Also gives the original of each stand-in. Where known values run out, a value stays as it is."""
        if not self.subjects:
            return dialogue, {}
        swapped = self._choose(dialogue, known)

        def swap(words: Iterable[str]) -> list[str]:
            return [swapped.get(word, word) for word in words]

        facts = [fact if swapped.keys().isdisjoint(fact) else tuple(swap(fact)) for fact in dialogue.facts]
        turns = [turn._replace(user=swap(turn.user), reply=swap(turn.reply)) for turn in dialogue.turns]
        return Dialogue(dialogue.domain, facts, turns), {other: value for value, other in swapped.items()}

    def _choose(self, dialogue: Dialogue, known: Container[str]) -> dict[str, str]:
        taken = set(chain(*dialogue.facts, *(turn.user + turn.reply for turn in dialogue.turns)))
        rows: dict[str, dict[str, str]] = defaultdict(dict)
        for subject, relation, value in (fact for fact in dialogue.facts if len(fact) == 3):
            rows[subject][relation] = value
        swapped: dict[str, str] = {}

        def replace(value: str, options: Iterable[str]) -> None:
            if value not in known and value not in swapped:
                for other in options:
                    if other in known and other not in taken:
                        swapped[value] = other
                        taken.add(other)
                        return

        for subject, row in list(rows.items())[:MOST_OF_A_RELATION]:
            kin = next((self.subjects[relation] for relation in row if relation in self.subjects), [])
            replace(
                subject, sorted(kin, key=lambda other: -len(self.usual.get(other, {}).items() & row.items()))
            )
            usual = self.usual.get(swapped.get(subject, subject), {})
            for relation, value in row.items():
                replace(value, chain([usual.get(relation, "")], self.objects.get(relation, [])))
        return swapped


def _commonest(counts: dict[str, Counter[str]]) -> dict[str, list[str]]:
    return {key: [value for value, _ in own.most_common(MOST_OF_A_RELATION)] for key, own in counts.items()}
