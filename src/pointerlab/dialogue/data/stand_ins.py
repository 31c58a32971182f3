"""Known values that stand in for a KB's unseen ones while a model reads it.

A paper's model of SMD has seen a few hundred names and hardly an unknown one, so it cannot tell unseen names
apart or find one that the user says. With a known name of the same kind in its place, it can.
"""

from collections import Counter, defaultdict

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
    """What a subject nearly always has, and so a model memorises: a place's type and address."""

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


def _commonest(counts: dict[str, Counter[str]]) -> dict[str, list[str]]:
    return {key: [value for value, _ in own.most_common(MOST_OF_A_RELATION)] for key, own in counts.items()}
