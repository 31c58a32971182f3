"""A copy of a corpus with each KB's lines in another order, to test whether a model depends on the order."""

from dataclasses import replace
from itertools import pairwise
from random import Random

from pointerlab.dialogue.data.corpus import Dialogue


def with_shuffled_facts(dialogues: list[Dialogue]) -> list[Dialogue]:
    """A line stays between the same two turns, so each turn knows the same lines."""
    random, shuffled = Random(0), []
    for dialogue in dialogues:
        bounds = pairwise(sorted({0, *(turn.facts_known for turn in dialogue.turns), len(dialogue.facts)}))
        facts = [fact for low, high in bounds for fact in random.sample(dialogue.facts[low:high], high - low)]
        shuffled.append(replace(dialogue, facts=facts))
    return shuffled
