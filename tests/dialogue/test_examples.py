from collections import Counter

import numpy as np
import pytest
import torch

from pointerlab.dialogue.data.corpus import Dialogue, Turn, read_corpus
from pointerlab.dialogue.data.entities import read_babi_entities, read_kvret_entities
from pointerlab.dialogue.data.examples import build_examples, load_examples, save_examples
from pointerlab.dialogue.data.kvret import read_kvret
from pointerlab.dialogue.data.vocabulary import TAG_PREFIX, UNKNOWN, shown
from pointerlab.dialogue.models.batches import Batcher

TYPES = {"oslo": "R_location", "fjord_inn": "R_restaurant", "bergen": "R_location"}
BOOKING = Dialogue(
    facts=[("fjord_inn", "R_location", "oslo"), ("fjord_inn", "R_rating", "5")],
    turns=[
        Turn(1, ["in", "oslo"], ["oslo", "not", "bergen"], facts_known=0),
        Turn(4, ["well"], ["fjord_inn", "in", "oslo"], facts_known=2),
    ],
)


def laid_out(examples, turn):
    batcher = Batcher(examples, len(examples.words), torch.device("cpu"))
    context, targets = batcher.context(np.array([turn])), batcher.targets(np.array([turn]))
    return (
        [[examples.words[token] for token in slot if token >= 0] for slot in context.tokens.tolist()],
        " ".join(shown(examples.words[word]) for word in targets.sketch[:-1]),
        targets.local_label.tolist(),
        targets.global_label[0].int().tolist(),
    )


def test_memory_is_reversed_kb_then_history_then_null():
    slots, sketch, local, relevant = laid_out(build_examples([BOOKING], TYPES), 1)
    assert slots[:2] == [["fjord_inn", "R_rating", "5"], ["oslo", "R_location", "fjord_inn"]]
    assert [slot[0] for slot in slots[2:]] == ["in", "oslo", "oslo", "not", "bergen", "well", "<null slot>"]
    assert slots[5] == ["not", "<said by system>", "<turn 1>", "<word 1>"]
    assert slots[7] == ["well", "<said by user>", "<turn 4>", "<word 0>"]
    assert sketch == "@R_restaurant in @R_location"
    assert local == [0, 8, 4, 8]
    assert relevant == [1, 1, 1, 1, 1, 0, 0, 0, 1]


def test_a_turn_sees_neither_later_kb_lines_nor_its_own_reply():
    slots, sketch, local, relevant = laid_out(build_examples([BOOKING], TYPES), 0)
    assert [slot[0] for slot in slots] == ["in", "oslo", "<null slot>"]
    assert (sketch, local, relevant) == ("@R_location not @R_location", [1, 2, 2, 2], [0, 1, 1])


@pytest.mark.parametrize(("domain", "tag"), [("navigate", "@near"), ("weather", "@R_location")])
def test_a_tag_is_the_first_relation_with_that_object_except_in_weather(domain, tag):
    facts = [("inn", "near", "oslo"), ("inn", "town", "oslo")]
    dialogue = Dialogue(domain, facts, [Turn(1, ["where"], ["oslo", "or", "bergen"], 2, ["oslo"])])
    assert laid_out(build_examples([dialogue], TYPES), 0)[1] == f"{tag} or bergen"


def test_a_word_outside_the_training_vocabulary_is_unknown_but_can_be_copied(tmp_path):
    known = build_examples([BOOKING], TYPES).words
    save_examples(
        tmp_path / "x", build_examples([Dialogue(turns=[Turn(1, ["tromsø"], ["@x"], 0)])], TYPES, known)
    )
    examples = load_examples(tmp_path / "x")
    context = Batcher(examples, len(known), torch.device("cpu")).context(np.array([0]))
    assert context.tokens[0, 0] == UNKNOWN
    assert examples.words[context.objects[0]] == "tromsø"
    assert not examples.words[examples.sketch[0]].startswith(TAG_PREFIX)


@pytest.mark.parametrize(
    ("task", "turns", "slots", "words"),
    [
        (1, [6024, 6015, 5936, 6020], 32, 31),
        (2, [9498, 9513, 9464, 9460], 58, 57),
        (3, [9855, 9978, 10018, 9788], 79, 55),
        (4, [3507, 3529, 3498, 3510], 28, 20),
        (5, [18340, 18457, 18398, 18368], 109, 97),
    ],
)
def test_babi_has_the_known_counts(mirror, task, turns, slots, words):
    folder = mirror / "dialog-bAbI-tasks"
    types = read_babi_entities(folder / "dialog-babi-kb-all.txt")
    files = [folder / f"dialog-babi-task{task}{split}.txt" for split in ("trn", "dev", "tst", "tst-OOV")]
    splits = [build_examples(read_corpus(file), types) for file in files]
    assert list(map(len, splits)) == turns
    assert (round(splits[0].slot_count.mean()), round(splits[0].history_count.mean())) == (slots, words)
    assert task != 5 or splits[0].slot_count.sum() == 2_000_833


def test_smd_has_the_known_counts(mirror):
    entities = mirror / "KVR" / "kvret_entities.json"
    train, dev, test = (
        build_examples(
            read_kvret(entities.with_name(f"kvret_{split}_public.json"), entities),
            read_kvret_entities(entities),
        )
        for split in ("train", "dev", "test")
    )
    assert list(map(len, (train, dev, test))) == [6290, 777, 807]
    assert (train.slot_count.sum(), test.slot_count.sum()) == (605_089, 76_314)
    is_tag = np.array([word.startswith(TAG_PREFIX) for word in train.words])[train.sketch]
    at_null = train.local_label == np.repeat(train.slot_count - 1, train.sketch_length)
    assert Counter(at_null[is_tag].tolist()) == {False: 10_618 - 869, True: 869}
    assert at_null[~is_tag].all()
