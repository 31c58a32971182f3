"""The GLMP paper's metrics, in percent. A metric with nothing to average is left out.

Each task has per-reply statistics and a summary of them, so that a sample can be redrawn without rescoring.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from sacrebleu.metrics.bleu import BLEU

from pointerlab.dialogue.corpus import Dialogue, Turn, object_first
from pointerlab.dialogue.entities import EntityTypes
from pointerlab.errors import PointerlabError

DOMAIN_METRICS = {"schedule": "schedule_f1", "weather": "weather_f1", "navigate": "navigation_f1"}


class EntityCounts(NamedTuple):
    found: int
    false: int
    missed: int

    @property
    def has_gold(self) -> bool:
        return self.found + self.missed > 0

    @property
    def f1(self) -> float:
        return 2 * self.found / (2 * self.found + self.false + self.missed)


class NgramCounts(NamedTuple):
    matched: list[int]
    """One count for each n-gram order, from 1 to 4."""
    predicted: list[int]
    gold_length: int


class SmdReply(NamedTuple):
    domain: str
    exact: bool
    entities: EntityCounts
    ngrams: NgramCounts


def score_babi(dialogues: list[Dialogue], replies: list[str]) -> dict[str, float]:
    return summarise_babi(babi_statistics(dialogues, replies))


def score_smd(dialogues: list[Dialogue], replies: list[str], entities: EntityTypes) -> dict[str, float]:
    by_dialogue = smd_statistics(dialogues, replies, entities)
    return summarise_smd([reply for dialogue in by_dialogue for reply in dialogue])


def babi_statistics(dialogues: list[Dialogue], replies: list[str]) -> list[list[bool]]:
    """Whether each reply is right, dialogue by dialogue."""
    return [[words == turn.reply for turn, words in pairs] for pairs in _pair_up(dialogues, replies)]


def summarise_babi(statistics: Sequence[Sequence[bool]]) -> dict[str, float]:
    return _percentages(
        {
            "response_accuracy": [exact for dialogue in statistics for exact in dialogue],
            "dialogue_accuracy": [all(dialogue) for dialogue in statistics],
        }
    )


def smd_statistics(
    dialogues: list[Dialogue], replies: list[str], entities: EntityTypes
) -> list[list[SmdReply]]:
    """Each reply's counts, dialogue by dialogue."""
    # Counts as in Moses's `multi-bleu.perl -lc`. `effective_order` changes none, and silences a warning.
    bleu = BLEU(lowercase=True, tokenize="none", force=True, effective_order=True)
    statistics = []
    for dialogue, pairs in zip(dialogues, _pair_up(dialogues, replies), strict=True):
        objects = {object_first(fact)[0] for fact in dialogue.facts}
        statistics.append(
            [
                SmdReply(
                    dialogue.domain,
                    words == turn.reply,
                    _count_entities(turn, words, entities, objects),
                    _count_ngrams(turn, words, bleu),
                )
                for turn, words in pairs
            ]
        )
    return statistics


def summarise_smd(statistics: Sequence[SmdReply]) -> dict[str, float]:
    """`entity_f1` is the mean over replies, as in the paper's numbers, though its text says micro."""
    if not statistics:
        return {}
    with_gold = [reply for reply in statistics if reply.entities.has_gold]
    counts = [reply.entities for reply in with_gold]
    samples: dict[str, Sequence[float]] = {
        "entity_f1": [count.f1 for count in counts],
        "entity_f1_micro": [EntityCounts(*map(sum, zip(*counts, strict=True))).f1] if counts else [],
        **{
            metric: [reply.entities.f1 for reply in with_gold if reply.domain == domain]
            for domain, metric in DOMAIN_METRICS.items()
        },
        "response_accuracy": [reply.exact for reply in statistics],
        "invented_entity_rate": [
            reply.entities.false > 0 for reply in statistics if not reply.entities.has_gold
        ],
    }
    return {"bleu": _corpus_bleu([reply.ngrams for reply in statistics]), **_percentages(samples)}


def _pair_up(dialogues: list[Dialogue], replies: list[str]) -> list[list[tuple[Turn, list[str]]]]:
    turns = sum(len(dialogue.turns) for dialogue in dialogues)
    if len(replies) != turns:
        raise PointerlabError(f"expected one reply for each of {turns} turns, found {len(replies)}")
    remaining = iter(replies)
    return [[(turn, next(remaining).split()) for turn in dialogue.turns] for dialogue in dialogues]


def _count_entities(turn: Turn, words: list[str], entities: EntityTypes, objects: set[str]) -> EntityCounts:
    if turn.entities is None:
        raise PointerlabError("entity F1 needs each turn's gold entities, listed after a second tab")
    gold = set(turn.entities)
    predicted = {word for word in words if word in entities or word in objects}
    found = len(gold.intersection(words))
    return EntityCounts(found, len(predicted - gold), len(gold) - found)


def _count_ngrams(turn: Turn, words: list[str], bleu: BLEU) -> NgramCounts:
    score = bleu.sentence_score(" ".join(words), [" ".join(turn.reply)])
    return NgramCounts(score.counts, score.totals, score.ref_len)


def _corpus_bleu(counts: list[NgramCounts]) -> float:
    matched = [sum(order) for order in zip(*(count.matched for count in counts), strict=True)]
    predicted = [sum(order) for order in zip(*(count.predicted for count in counts), strict=True)]
    gold_length = sum(count.gold_length for count in counts)
    return BLEU.compute_bleu(matched, predicted, predicted[0], gold_length, smooth_method="none").score


def _percentages(samples: dict[str, Sequence[float]]) -> dict[str, float]:
    return {metric: 100 * fmean(values) for metric, values in samples.items() if values}
