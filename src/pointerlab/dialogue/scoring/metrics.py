"""The GLMP paper's metrics, in percent. A metric with nothing to average is left out."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from pointerlab.common.errors import PointerlabError
from pointerlab.common.tally import UNITS, Tally, Totals, percentages, totals
from pointerlab.dialogue.data.corpus import Dialogue, EntityTypes, Turn, object_first

DOMAIN_METRICS = {"schedule": "schedule_f1", "weather": "weather_f1", "navigate": "navigation_f1"}
ORDERS = range(1, 5)


class Scorer(NamedTuple):
    tally: Callable[[list[Dialogue], list[str], EntityTypes], Tally]
    summarise: Callable[[Totals], dict[str, float]]

    def score(self, dialogues: list[Dialogue], replies: list[str], entities: EntityTypes) -> dict[str, float]:
        return self.summarise(totals(self.tally(dialogues, replies, entities)))


def tally_babi(dialogues: list[Dialogue], replies: list[str]) -> Tally:
    exact = np.array([words == turn.reply for _, turn, words in _pair_up(dialogues, replies)], bool)
    opens = np.array([index == 0 for dialogue in dialogues for index in range(len(dialogue.turns))], bool)
    whole = opens.copy()
    whole[opens] = np.logical_and.reduceat(exact, np.flatnonzero(opens))
    return {UNITS: opens, "replies": np.ones_like(exact), "exact": exact, "whole_dialogue": whole}


def summarise_babi(sums: Totals) -> dict[str, float]:
    ratios = {"response_accuracy": ("exact", "replies"), "dialogue_accuracy": ("whole_dialogue", UNITS)}
    return percentages(sums, **ratios) | _grounding(sums)


def tally_smd(dialogues: list[Dialogue], replies: list[str], entities: EntityTypes) -> Tally:
    # Counts as in Moses's `multi-bleu.perl -lc`. `effective_order` changes none, and silences a warning.
    bleu = BLEU(lowercase=True, tokenize="none", force=True, effective_order=True)
    objects = {id(dialogue): {object_first(fact)[0] for fact in dialogue.facts} for dialogue in dialogues}
    rows = [
        _entity_counts(dialogue.domain, turn, words, entities, objects[id(dialogue)])
        | _ngram_counts(turn, words, bleu)
        for dialogue, turn, words in _pair_up(dialogues, replies)
    ]
    return tally_babi(dialogues, replies) | {name: np.array([row[name] for row in rows]) for name in rows[0]}


def summarise_smd(sums: Totals) -> dict[str, float]:
    """`entity_f1` is the mean over replies, as in the paper's numbers, though its text says micro."""
    matched, predicted = ([int(sums[f"{kind}{n}"]) for n in ORDERS] for kind in ("matched", "predicted"))
    bleu = BLEU.compute_bleu(matched, predicted, predicted[0], int(sums["gold_length"]), smooth_method="none")
    rates = percentages(
        sums,
        entity_f1=("f1", "with_gold"),
        entity_f1_micro=("twice_found", "gold_and_named"),
        **{metric: (metric, f"with_gold_{domain}") for domain, metric in DOMAIN_METRICS.items()},
        response_accuracy=("exact", "replies"),
        invented_entity_rate=("invents", "without_gold"),
    )
    return {"bleu": bleu.score} | rates | _grounding(sums)


SCORERS = {
    "babi": Scorer(lambda dialogues, replies, _: tally_babi(dialogues, replies), summarise_babi),
    "smd": Scorer(tally_smd, summarise_smd),
}


def tally_grounding(dialogues: list[Dialogue], replies: list[str], entities: EntityTypes) -> Tally:
    """Whether each reply names an entity that is in neither the KB so far nor the history."""
    ungrounded, met = [], set[str]()
    for dialogue, turn, words in _pair_up(dialogues, replies):
        if turn is dialogue.turns[0]:
            met.clear()
        met.update(turn.user, *dialogue.facts[: turn.facts_known])
        ungrounded.append(any(word in entities and word not in met for word in words))
        met.update(turn.reply)
    return {"ungrounded": np.array(ungrounded)}


def _grounding(sums: Totals) -> dict[str, float]:
    return percentages(sums, ungrounded_rate=("ungrounded", "replies")) if "ungrounded" in sums else {}


def _pair_up(dialogues: list[Dialogue], replies: list[str]) -> Iterator[tuple[Dialogue, Turn, list[str]]]:
    turns = [(dialogue, turn) for dialogue in dialogues for turn in dialogue.turns]
    if len(replies) != len(turns):
        raise PointerlabError(f"expected one reply for each of {len(turns)} turns, found {len(replies)}")
    return ((*place, reply.split()) for place, reply in zip(turns, replies, strict=True))


def _entity_counts(
    domain: str, turn: Turn, words: list[str], entities: EntityTypes, objects: set[str]
) -> dict[str, float]:
    if turn.entities is None:
        raise PointerlabError("entity F1 needs each turn's gold entities, listed after a second tab")
    gold = set(turn.entities)
    found = len(gold.intersection(words))
    false = len({word for word in words if word in entities or word in objects} - gold)
    gold_and_named = len(gold) + found + false if gold else 0
    f1 = 2 * found / gold_and_named if gold else 0.0
    return {
        "with_gold": bool(gold),
        "without_gold": not gold,
        "invents": bool(false and not gold),
        "twice_found": 2 * found,
        "gold_and_named": gold_and_named,
        "f1": f1,
        **{metric: f1 * (domain == name) for name, metric in DOMAIN_METRICS.items()},
        **{f"with_gold_{name}": bool(gold) and domain == name for name in DOMAIN_METRICS},
    }


def _ngram_counts(turn: Turn, words: list[str], bleu: BLEU) -> dict[str, float]:
    score = bleu.sentence_score(" ".join(words), [" ".join(turn.reply)])
    counts = {"matched": score.counts, "predicted": score.totals}
    by_order = {f"{kind}{n}": values[n - 1] for kind, values in counts.items() for n in ORDERS}
    return {**by_order, "gold_length": score.ref_len}
