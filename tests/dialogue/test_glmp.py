"""The batched model against the paper's equations, taken one turn, one word and one hop at a time."""

from contextlib import nullcontext

import numpy as np
import pytest
import torch

from pointerlab.dialogue.data.corpus import Dialogue, Turn
from pointerlab.dialogue.data.examples import build_examples
from pointerlab.dialogue.data.sets.simulator import entity_types, simulate
from pointerlab.dialogue.data.vocabulary import START, STOP, TAG_PREFIX
from pointerlab.dialogue.models.base import Lexicon
from pointerlab.dialogue.models.batches import Batcher
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.decoding import decode
from pointerlab.dialogue.models.glmp import GlmpConfig
from pointerlab.dialogue.models.glmp.model import Glmp
from pointerlab.dialogue.scoring.inspection import memory_picture
from pointerlab.kernels.dispatch import plain_operations

EXAMPLES = build_examples(simulate(2, seed=0), entity_types())
BATCHER = Batcher(EXAMPLES, len(EXAMPLES.words), torch.device("cpu"))
TURNS = np.array([5, 0, len(EXAMPLES) - 2, 2])


def glmp(examples=EXAMPLES, **settings):
    torch.manual_seed(0)
    settings = {"width": 12, "dropout": 0.0, "unknown_rate": 0.0} | settings
    return Glmp(GlmpConfig(name="glmp", **settings), Lexicon(examples.words))


def gru_step(gru, x, h):
    w_i, w_h, b_i, b_h = gru.parameters()
    (i_r, i_z, i_n), (h_r, h_z, h_n) = (w_i @ x + b_i).chunk(3), (w_h @ h + b_h).chunk(3)
    z, n = (i_z + h_z).sigmoid(), (i_n + (i_r + h_r).sigmoid() * h_n).tanh()
    return (1 - z) * n + z * h


def affine(layer, *parts):
    return layer.weight @ torch.cat(parts) + layer.bias


class ByHand:
    def __init__(self, model, turn):
        self.model, e = model, EXAMPLES
        facts = e.slots[e.fact_start[turn] :][: e.fact_count[turn]][::-1]
        history = e.slots[e.history_start[turn] :][: e.history_count[turn]]
        self.slots = [[token for token in slot if token >= 0] for slot in [*facts, *history, e.slots[0]]]
        words = [model.embedding[slot].sum(0) for slot in self.slots[len(facts) : -1]]
        forward, backward = [torch.zeros(model.config.width)], [torch.zeros(model.config.width)]
        for word, mirrored in zip(words, words[::-1], strict=True):
            forward.append(gru_step(model.forward_gru, word, forward[-1]))
            backward.append(gru_step(model.backward_gru, mirrored, backward[-1]))
        written = torch.zeros(len(self.slots), model.config.width)
        for i in range(len(words) * model.config.write_states):
            written[len(facts) + i] = affine(model.join_directions, forward[i + 1], backward[-1 - i])
        self.c = [
            torch.stack([table[slot].sum(0) for slot in self.slots]) + written for table in model.tables
        ]
        h = affine(model.join_directions, forward[-1], backward[-1])
        logits, read_out = self.read(h, self.c)
        self.g = logits.sigmoid()
        self.state = affine(model.start_decoder, h, read_out).relu()

    def read(self, q, c):
        for k in range(self.model.config.hops):
            logits = c[k] @ q
            q = q + logits.softmax(0) @ c[k + 1]
        return logits, q

    def step(self, word):
        self.state = gru_step(self.model.sketch_gru, self.model.embedding[word], self.state)
        memory = [c * self.g[:, None] for c in self.c] if self.model.config.global_pointer else self.c
        return (self.model.embedding @ self.state).softmax(0), self.read(self.state, memory)[0].softmax(0)


def losses_by_hand(model):
    by_slot, by_word, by_pointer = [], [], []
    for turn in TURNS:
        hand, targets, word = ByHand(model, turn), BATCHER.targets(np.array([turn])), START
        by_slot += list(-torch.where(targets.global_label[0] == 1, hand.g, 1 - hand.g).log())
        for gold, slot in zip(targets.sketch, targets.local_label, strict=True):
            vocabulary, pointer = hand.step(word)
            by_word.append(-vocabulary[gold].log())
            by_pointer.append(-pointer[slot].log())
            word = gold if model.config.teacher_forcing else vocabulary.argmax()
    return [torch.stack(terms).mean() for terms in (by_slot, by_word, by_pointer)]


@pytest.mark.parametrize("operations", [nullcontext, plain_operations])
@pytest.mark.parametrize(
    "settings",
    [
        {"hops": 1},
        {"hops": 3, "alpha": 0.5, "beta": 2.0, "gamma": 3.0},
        {"hops": 1, "write_states": False},
        {"hops": 2, "global_pointer": False},
        {"hops": 2, "teacher_forcing": 0.0},
    ],
)
def test_losses_and_gradients_follow_the_equations(settings, operations):
    model = glmp(**settings)
    with operations():
        losses = model.losses(BATCHER, TURNS)
        gradients = torch.autograd.grad(losses["loss"], list(model.parameters()))
    g, v, local = losses_by_hand(model)
    total = model.config.alpha * g + model.config.beta * v + model.config.gamma * local
    torch.testing.assert_close(
        losses, {"loss": total, "loss_global": g, "loss_sketch": v, "loss_local": local}
    )
    expected = torch.autograd.grad(total, list(model.parameters()))
    torch.testing.assert_close(gradients, expected, rtol=1e-3, atol=1e-5)


@pytest.fixture(scope="module")
def half_trained():
    """It writes tags and stops, but points badly enough for the record to matter."""
    model, turns = glmp(hops=2, width=24, gamma=0.0), np.arange(len(EXAMPLES))
    optimiser = torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(80):
        optimiser.zero_grad()
        model.losses(BATCHER, turns)["loss"].backward()
        optimiser.step()
    return model.eval()


@torch.no_grad()
def reply_by_hand(model, turn, record):
    hand, word, reply = ByHand(model, turn), START, []
    unused = torch.ones(len(hand.slots) - 1)
    while True:
        vocabulary, pointer = hand.step(word)
        word = int(vocabulary.argmax())
        if word == STOP:
            return " ".join(reply)
        if EXAMPLES.words[word].startswith(TAG_PREFIX):
            slot = (pointer[:-1] * unused).argmax()
            unused[slot] = 0 if record else 1
            reply.append(EXAMPLES.words[hand.slots[slot][0]])
        else:
            reply.append(EXAMPLES.words[word])


def test_decoding_follows_the_equations_with_and_without_the_record(half_trained):
    replies = {}
    for record in False, True:
        replies[record] = [
            reply.text for reply in decode(half_trained, EXAMPLES, DecodingConfig(record=record))
        ]
        assert replies[record] == [reply_by_hand(half_trained, turn, record) for turn in range(len(EXAMPLES))]
    assert replies[False] != replies[True]


def test_a_reply_does_not_depend_on_its_batch(half_trained):
    examples, config = (
        build_examples(simulate(15, seed=1), entity_types(), EXAMPLES.words),
        DecodingConfig(record=True),
    )
    together = decode(half_trained, examples, config)
    assert together == decode(half_trained, examples, config, slots_at_once=1)
    with plain_operations():
        assert together == decode(half_trained, examples, config)


def test_an_untrained_model_stops_at_the_limit_and_says_only_real_words():
    examples = build_examples([Dialogue(turns=[Turn(1, ["a"], ["a"], 0)])], {"a": "letter"})
    model = glmp(examples).eval()
    with torch.no_grad():
        # The tag wins among the words that may be said, and the markers would beat it.
        model.sketch_gru.plain.bias_ih_l0.fill_(50)[12:24] = -50
        model.embedding.fill_(0.2)[STOP] = 0
        model.embedding[examples.words.index("a")] = 0
        model.embedding[examples.words.index(TAG_PREFIX + "letter")] = 0.1
    assert decode(model, examples, DecodingConfig(record=True, longest_reply=3)) == [
        ("a a a", "@letter @letter @letter", [1, 1, 1])
    ]


def test_masking_hides_only_objects_and_only_in_training():
    model, tokens = glmp(unknown_rate=0.5), BATCHER.context(np.arange(len(EXAMPLES))).tokens
    masked = model.mask_objects(tokens)
    assert torch.equal(masked[:, 1:], tokens[:, 1:])
    assert (masked[:, 0] != tokens[:, 0]).float().mean() == pytest.approx(0.5, abs=0.06)
    assert torch.equal(model.eval().mask_objects(tokens), tokens)


@torch.no_grad()
def test_the_picture_of_memory_has_a_row_for_each_word_of_a_reply_that_was_cut_short():
    picture = memory_picture(glmp().eval(), DecodingConfig(longest_reply=2))
    assert picture["local_with_g"].shape == (2, len(picture["slots"])) and len(picture["sketch"]) == 2
