"""A look inside a model: what it read, what it said and where it pointed."""

from difflib import SequenceMatcher
from typing import Any

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.common.tally import Tally
from pointerlab.dialogue.data.corpus import Dialogue, Turn, object_first
from pointerlab.dialogue.data.examples import NO_TOKEN, Examples, build_examples
from pointerlab.dialogue.models.base import GENERATED, DialogueModel, Reply
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.decoding import decode

OUR_PLACES = [
    ("chevron", "gas_station", "3_miles", "no_traffic", "783_arcadia_pl"),
    ("teavana", "coffee_or_tea_place", "5_miles", "heavy_traffic", "145_amherst_st"),
    ("safeway", "grocery_store", "2_miles", "moderate_traffic", "452_arcadia_pl"),
]
OUR_REQUEST = "i am low on groceries , how far is a store"


def our_dialogue() -> Dialogue:
    """One turn of our own, in the form of SMD's navigation dialogues. Its reply is never read."""
    facts: list[tuple[str, ...]] = []
    for place, kind, distance, traffic, address in OUR_PLACES:
        details = {"distance": distance, "traffic_info": traffic, "poi_type": kind, "address": address}
        facts += [(distance, traffic, kind, "poi", place), *((place, *pair) for pair in details.items())]
    return Dialogue("navigate", facts, [Turn(1, OUR_REQUEST.split(), ["?"], len(facts), [])])


def memory_picture(model: DialogueModel, config: DecodingConfig) -> dict[str, Array]:
    """The GLMP paper's figure 3, for our turn. Empty for a model with no such pointers."""
    examples = build_examples([our_dialogue()], {}, model.lexicon.words)
    if not (pointers := model.pointers(model.batcher(examples), config, 0)):
        return {}
    [reply] = decode(model, examples, config)
    return {
        "slots": np.array([slot_text(examples, row) for row in pointers.rows]),
        "sketch": np.array(reply.sketch.split()),
        "reply": np.array(reply.text.split()),
        "global": pointers.global_pointer.round(3),
        "local_without_g": pointers.ungated.round(3),
        "local_with_g": pointers.gated.round(3),
    }


def slot_text(examples: Examples, row: int) -> str:
    words = tuple(examples.words[token] for token in examples.slots[row] if token != NO_TOKEN)
    if not row:
        return "(null)"
    # Only a history slot has markers, and only markers hold a space.
    if " " in words[1]:
        return f"{words[0]} ({words[1].strip('<>')}, {words[2].strip('<>')})"
    return " ".join(object_first(words))


def worst_turns(
    model: DialogueModel,
    dialogues: list[Dialogue],
    examples: Examples,
    replies: list[Reply],
    tally: Tally,
    count: int,
) -> list[dict[str, Any]]:
    """Of the wrong replies: first those with the most wrong entities, then those least like the gold one."""
    places = [(dialogue, index) for dialogue in dialogues for index in range(len(dialogue.turns))]
    wrong_entities = np.zeros(len(places))
    if "f1" in tally:
        wrong_entities = tally["gold_and_named"] - tally["twice_found"] + tally["invents"]

    def badness(number: int) -> tuple[float, float]:
        dialogue, index = places[number]
        likeness = SequenceMatcher(None, dialogue.turns[index].reply, replies[number].text.split()).ratio()
        return -wrong_entities[number], likeness

    batcher, cases = model.batcher(examples), []
    for number in sorted(np.flatnonzero(~tally["exact"]).tolist(), key=badness)[:count]:
        (dialogue, index), reply = places[number], replies[number]
        copies = zip(reply.text.split(), reply.sources, strict=True)
        case = {
            "line": number + 1,
            "kb": [" ".join(fact) for fact in dialogue.facts[: dialogue.turns[index].facts_known]],
            "turns": [[" ".join(turn.user), " ".join(turn.reply)] for turn in dialogue.turns[: index + 1]],
            "reply": reply.text,
            "sketch": reply.sketch,
            "copies": [[word, slot_text(examples, row)] for word, row in copies if row != GENERATED],
        }
        if pointers := model.pointers(batcher, DecodingConfig(), number):
            rows, relevance, *_ = pointers
            top = np.argsort(-relevance[:-1])[:5]
            case["global"] = [[slot_text(examples, rows[i]), round(float(relevance[i]), 2)] for i in top]
        cases.append(case)
    return cases
