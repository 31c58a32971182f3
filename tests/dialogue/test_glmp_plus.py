"""`glmp-plus`: its graph against the text, what it may not depend on, and what GLMP cannot learn."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch

from pointerlab.dialogue.data.corpus import Dialogue, Turn
from pointerlab.dialogue.data.examples import build_examples
from pointerlab.dialogue.data.prepared import TrainingData
from pointerlab.dialogue.data.sets.simulator import entity_types, simulate
from pointerlab.dialogue.models.base import GENERATED, Lexicon
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.decoding import decode
from pointerlab.dialogue.models.glmp_plus import GlmpPlusConfig
from pointerlab.dialogue.models.glmp_plus.consensus import most_typical
from pointerlab.dialogue.models.glmp_plus.mentions import AGES, Mentions
from pointerlab.dialogue.models.glmp_plus.model import GlmpPlus
from pointerlab.dialogue.models.task import DialogueTask
from pointerlab.dialogue.scoring.inspection import slot_text
from pointerlab.dialogue.scoring.metrics import SCORERS, tally_grounding
from pointerlab.dialogue.scoring.shuffling import with_shuffled_facts
from pointerlab.kernels.dispatch import plain_operations
from pointerlab.training.config import TrainingConfig
from pointerlab.training.trainer import Trainer

DIALOGUES = simulate(3, seed=0)
EXAMPLES = build_examples(DIALOGUES, entity_types())
TURNS = np.arange(len(EXAMPLES))


def built(words=EXAMPLES.words, **settings):
    torch.manual_seed(0)
    return GlmpPlus(GlmpPlusConfig(name="glmp-plus", **{"width": 12} | settings), Lexicon(words)).eval()


def staff(first, count, rows):
    """Whose room is asked for can be told only by matching a name that occurs nowhere else."""
    random, dialogues = np.random.default_rng(first), []
    for number in range(first, first + count):
        facts = [(f"name{number}_{row}", "R_room", f"room{number}_{row}") for row in range(rows)]
        name, _, room = facts[random.integers(rows)]
        dialogues.append(
            Dialogue("", facts, [Turn(1, ["where", "is", name], [name, "is", "in", room], rows)])
        )
    return dialogues


@cache
def trained():
    dialogues = staff(0, 320, 3)
    types = {word: word[:4] for dialogue in dialogues for fact in dialogue.facts for word in fact[::2]}
    words = [word for word in build_examples(dialogues, types).words if word not in types]
    model = built(words, width=24, dropout=0.0).train()
    task = DialogueTask(model, TrainingData(None, [], build_examples(dialogues, types, words), {}))
    trainer = Trainer(task, TrainingConfig(epochs=6, batch_size=16, learning_rate=0.01, clip=1), seed=0)
    for step in range(trainer.steps):
        trainer.step(step)
    return model.eval()


def test_the_flags_say_who_said_each_word_and_where_the_kb_has_it():
    turns = [Turn(2, ["find", "roma"], ["roma", "is", "far"], 1), Turn(3, ["how", "far"], ["?"], 1)]
    examples = build_examples([Dialogue("", [("roma", "distance", "9km")], turns)], {})
    mentions = Mentions(built(examples.words).batcher(examples), np.array([1]))
    flags = {
        examples.words[w]: row.nonzero()[:, 0].tolist()
        for w, row in zip(mentions.spellings, mentions.flags, strict=True)
    }
    expected = {
        "how": [0],
        "far": [0, 1],
        "is": [1],
        "find": [2],
        "roma": [1, 2, AGES + 1],
        "distance": [AGES + 1],
        "9km": [AGES],
    }
    assert {word: own for word, own in flags.items() if " " not in word} == expected


def test_the_tuned_loss_is_the_plain_one_turn_by_turn():
    model = built(global_pointer=True)
    batcher, parameters = model.batcher(EXAMPLES), list(model.parameters())
    together = model.losses(batcher, TURNS)["loss"]
    with plain_operations():
        apart = sum(
            model.losses(batcher, turn[None])["loss"] * EXAMPLES.sketch_length[turn] for turn in TURNS
        )
    apart = apart / EXAMPLES.sketch_length.sum()
    torch.testing.assert_close(
        *((loss, *torch.autograd.grad(loss, parameters)) for loss in (together, apart)), rtol=1e-3, atol=1e-5
    )


def test_neither_the_kbs_order_nor_the_turns_numbers_matter():
    model, shuffled = built(), with_shuffled_facts(DIALOGUES)
    assert all(
        a.facts != b.facts and sorted(a.facts) == sorted(b.facts)
        for a, b in zip(DIALOGUES, shuffled, strict=True)
    )
    moved = [
        replace(d, turns=[turn._replace(number=turn.number + 500) for turn in d.turns]) for d in shuffled
    ]
    other = build_examples(moved, entity_types(), EXAMPLES.words)
    torch.testing.assert_close(
        *(model.losses(model.batcher(examples), TURNS) for examples in (EXAMPLES, other))
    )


@pytest.mark.parametrize("drafts", [1, 5])
def test_it_finds_an_unseen_names_row_in_a_larger_kb(drafts):
    model, dialogues = trained(), staff(1000, 20, 30)
    blind = [replace(d, turns=[d.turns[0]._replace(reply=["?"])]) for d in dialogues]
    examples, config = build_examples(blind, {}, model.lexicon.words), DecodingConfig(drafts=drafts)
    replies = decode(model, examples, config)
    assert SCORERS["babi"].score(dialogues, [reply.text for reply in replies], {})["response_accuracy"] == 100
    assert decode(model, examples, config, slots_at_once=1) == replies
    name, _, _, room = replies[0].text.split()
    assert (replies[0].sketch, replies[0].sources[1:3]) == ("@name is in @room", [GENERATED] * 2)
    assert slot_text(examples, replies[0].sources[3]) == f"{name} R_room {room}"


def test_the_draws_depend_on_neither_the_kbs_order_nor_the_other_dialogues():
    model, config = trained(), DecodingConfig(drafts=3)
    dialogues = [replace(d, turns=[d.turns[0]._replace(user=["where", "is"])]) for d in staff(0, 9, 6)]
    texts = [
        [reply.text for reply in decode(model, build_examples(version, {}, model.lexicon.words), config)]
        for version in (dialogues, with_shuffled_facts(dialogues)[::-1])
    ]
    assert texts[0] == texts[1][::-1]


@pytest.mark.parametrize("drafts", [1, 3])
def test_an_untrained_model_stops_and_says_only_real_words(drafts):
    for reply in decode(built(), EXAMPLES, DecodingConfig(longest_reply=15, drafts=drafts)):
        assert len(reply.sources) == len(reply.text.split()) <= 15
        assert "<" not in reply.text and "@" not in reply.text


def test_a_step_on_another_device_never_reads_a_value_back():
    task = DialogueTask(built().train().to("meta"), TrainingData(None, [], EXAMPLES, {}))
    assert (
        Trainer(task, TrainingConfig(epochs=1, batch_size=8, learning_rate=0.01), 0).step(0)["loss"].is_meta
    )


def test_the_consensus_is_the_draft_most_like_the_others():
    words = np.array([[9, 8, 7, 0, 0], [1, 2, 3, 9, 0], [1, 2, 3, 4, 0], [5, 2, 3, 4, 0]])
    lengths = np.array([3, 4, 4, 4])
    assert most_typical(words, lengths, words < 0) == 2
    assert most_typical(words, lengths, words == 9) == 1


def test_a_reply_is_ungrounded_if_its_entity_is_not_yet_known():
    turns = [Turn(1, ["a"], ["b"], 0), Turn(3, ["hi"], ["d"], 1)]
    dialogues, types = [Dialogue("", [("c", "R", "x")], turns)] * 3, dict.fromkeys("abcd", "R")
    tally = tally_grounding(dialogues, ["a hello", "a b c", "c", "d", "b", ""], types)
    assert tally["ungrounded"].tolist() == [False, False, True, True, True, False]
