import math
from functools import partial

import pytest

from pointerlab.common.errors import PointerlabError
from pointerlab.common.tally import totals
from pointerlab.dialogue.data.corpus import Dialogue, Turn, read_corpus
from pointerlab.dialogue.data.entities import read_kvret_entities
from pointerlab.dialogue.scoring.metrics import SCORERS, summarise_smd, tally_smd

score_babi, score_smd = partial(SCORERS["babi"].score, entities={}), SCORERS["smd"].score
ENTITIES = {"noon": "time", "dusk": "time", "sleet": "weather"}


def dialogue(*replies, domain="", facts=()):
    turns = [Turn(1, ["hi"], text.split(), len(facts), entities) for text, entities in replies]
    return Dialogue(domain, list(facts), turns)


def test_babi_counts_replies_and_whole_dialogues():
    gold = [dialogue(("a b", None), ("c", None)), dialogue(("d", None), ("e", None), ("f", None))]
    scores = score_babi(gold, [" a  b ", "c", "d", "E", ""])
    assert scores == {"response_accuracy": 60, "dialogue_accuracy": 50}


def test_entity_scores_match_a_worked_example():
    gold = [
        dialogue(
            ("chess at noon", ["chess", "noon"]),
            ("bye", []),
            domain="schedule",
            facts=[("chess", "room", "attic")],
        ),
        dialogue(("sleet", ["sleet"]), ("bye", []), domain="weather"),
    ]
    # The first reply finds one entity, misses one, and has two false ones: from the table and from the KB.
    scores = score_smd(gold, ["noon dusk dusk attic room", "bye at dusk", "sleet", "attic"], ENTITIES)
    del scores["bleu"]
    assert scores == pytest.approx(
        {
            "entity_f1": 70,
            "entity_f1_micro": 100 * 4 / 7,
            "schedule_f1": 40,
            "weather_f1": 100,
            "response_accuracy": 25,
            "invented_entity_rate": 50,
        }
    )


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        (["A B C D E", "F G"], 100),
        (["a b c d x", "f"], 100 * math.exp(1 - 7 / 6) * (5 / 6 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25),
        (["a b c x e", "f g"], 0),
        (["a b c d,e", "f g"], 0),
        (["", ""], 0),
    ],
    ids=["lower-cased", "short", "unsmoothed", "untokenised", "empty"],
)
def test_bleu_follows_moses(replies, expected):
    gold = [dialogue(("a b c d e", []), ("f g", []))]
    assert score_smd(gold, replies, {})["bleu"] == pytest.approx(expected)


def test_metrics_with_nothing_to_average_are_left_out():
    scores = score_smd([dialogue(("bye", []))], ["bye"], ENTITIES)
    assert set(scores) == {"bleu", "response_accuracy", "invented_entity_rate"}


def test_statistics_can_be_redrawn():
    gold = [dialogue(("at noon", ["noon"])), dialogue(("at dusk", ["dusk"]))]
    tally = tally_smd(gold, ["at noon", "at noon"], ENTITIES)
    redrawn = {name: column[[0, 0, 0, 1]] for name, column in tally.items()}
    assert summarise_smd(totals(redrawn))["entity_f1"] == 75


def test_a_wrong_count_and_missing_gold_are_refused():
    with pytest.raises(PointerlabError, match="each of 1 turns, found 2"):
        score_babi([dialogue(("a", None))], ["a", "b"])
    with pytest.raises(PointerlabError, match="gold entities"):
        score_smd([dialogue(("a", None))], ["a"], ENTITIES)


def test_smd_scores_equal_those_of_the_authors_program(mirror, fixtures):
    scores = score_smd(
        read_corpus(mirror / "KVR/test.txt"),
        (fixtures / "smd-test-predictions.txt").read_text().splitlines(),
        read_kvret_entities(mirror / "KVR/kvret_entities.json"),
    )
    assert round(scores.pop("bleu"), 2) == 14.42
    assert scores == pytest.approx(
        {
            "entity_f1": 58.9707,
            "entity_f1_micro": 60.9671,
            "schedule_f1": 71.1998,
            "weather_f1": 56.7827,
            "navigation_f1": 53.1209,
            "response_accuracy": 12.5155,
            "invented_entity_rate": 100 * 27 / 353,
        },
        abs=5e-5,
    )
