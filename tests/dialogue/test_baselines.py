"""Each baseline against its paper's equations, one turn and one word at a time, from the corpus's text."""

from contextlib import nullcontext
from dataclasses import replace
from pkgutil import resolve_name

import numpy as np
import pytest
import torch

from pointerlab.dialogue.data.corpus import Dialogue, Turn
from pointerlab.dialogue.data.examples import build_examples
from pointerlab.dialogue.data.prepared import TrainingData
from pointerlab.dialogue.data.sets.base import with_renamed
from pointerlab.dialogue.data.sets.simulator import entity_types, simulate
from pointerlab.dialogue.data.vocabulary import NULL, START, STOP
from pointerlab.dialogue.models.base import GENERATED, Lexicon
from pointerlab.dialogue.models.config import MODELS, DecodingConfig
from pointerlab.dialogue.models.decoding import decode
from pointerlab.dialogue.models.task import DialogueTask
from pointerlab.dialogue.scoring.inspection import slot_text
from pointerlab.kernels.dispatch import plain_operations
from pointerlab.training.config import TrainingConfig
from pointerlab.training.trainer import Trainer

RATED = Dialogue(
    "", [("roma", "R_rating", "8"), ("roma", "R_phone", "555")], [Turn(3, ["best", "?"], ["try", "roma"], 2)]
)
DIALOGUES, TYPES = [*simulate(2, seed=0), RATED], entity_types() | {"roma": "R_restaurant"}
EXAMPLES = build_examples(DIALOGUES, TYPES)
NUMBER = {word: index for index, word in enumerate(EXAMPLES.words)}
PLACES = [(dialogue, index) for dialogue in DIALOGUES for index in range(len(dialogue.turns))]
CANDIDATES = sorted({" ".join(dialogue.turns[index].reply) for dialogue, index in PLACES} | {"never said"})
TURNS = np.array([5, 0, len(PLACES) - 1, len(PLACES) - 3, 2])
BASELINES = [name for name in MODELS if not name.startswith("glmp")]
WIDTH = 12


def build(name, lexicon=None, **settings):
    torch.manual_seed(0)
    settings = {"name": name, "width": WIDTH, "unknown_rate": 0.0} | settings
    settings |= {"dropout": 0.0} if name in ("s2s", "s2s-attn", "ptr-unk") else {}
    config = MODELS[name].model_validate(settings)
    return resolve_name(config.network_path())(config, lexicon or Lexicon(EXAMPLES.words, CANDIDATES))


def lines_before(dialogue, index):
    """(speaker, words, number) in the order of the file, up to the user's words of this turn."""
    lines, known = [], 0
    for turn in dialogue.turns[: index + 1]:
        lines += [("kb", list(fact), 0) for fact in dialogue.facts[known : turn.facts_known]]
        lines += [("user", turn.user, turn.number), ("system", turn.reply, turn.number)]
        known = turn.facts_known
    return lines[:-1]


def numbers(words):
    return [NUMBER[word] for word in words]


def steps_of(reply):
    return zip([START, *numbers(reply)], [*numbers(reply), STOP], strict=True)


def lstm_step(lstm, x, h, c):
    w_i, w_h, b_i, b_h = lstm.parameters()
    i, f, g, o = (w_i @ x + b_i + w_h @ h + b_h).chunk(4)
    c = f.sigmoid() * c + i.sigmoid() * g.tanh()
    return o.sigmoid() * c.tanh(), c


def affine(layer, *parts):
    return layer.weight @ torch.cat(parts) + (0 if layer.bias is None else layer.bias)


def last_place(word, words):
    return max((place for place, other in enumerate(words) if other == word), default=None)


def sequence_to_sequence(model, lines, reply):
    read = numbers(word for _, words, _ in lines for word in words)
    h, c, states = torch.zeros(WIDTH), torch.zeros(WIDTH), []
    for word in read:
        h, c = lstm_step(model.reader, model.read_embedding[word], h, c)
        states.append(h)
    for previous, gold in steps_of(reply):
        h, c = lstm_step(model.writer, model.write_embedding[previous], h, c)
        if model.config.name == "s2s":
            yield -affine(model.output, h).softmax(0)[gold].log()
            continue
        attention = (torch.stack(states) @ affine(model.w_a, h) / WIDTH**0.5).softmax(0)
        attended = affine(model.w_c, attention @ torch.stack(states), h).tanh()
        probability = affine(model.output, attended).softmax(0)[gold]
        if model.config.name == "ptr-unk":
            generate = affine(model.switch[2], affine(model.switch[0], attended).tanh()).sigmoid()[0]
            place = last_place(gold, read) if EXAMPLES.words[gold] in TYPES else None
            probability = generate * probability if place is None else (1 - generate) * attention[place]
        yield -probability.log()


def mem2seq(model, lines, reply):
    facts = [words if words[1] == "R_rating" else words[::-1] for who, words, _ in lines if who == "kb"]
    said = [[w, f"<said by {who}>", f"<turn {t}>"] for who, words, t in lines if who != "kb" for w in words]
    slots = [*map(numbers, facts[::-1] + said), [NULL] * 6]
    encoder, decoder = (
        [torch.stack([table[slot].sum(0) for slot in slots]) for table in tables]
        for tables in (model.encoder_tables, model.decoder_tables)
    )
    state = torch.zeros(WIDTH)
    for k in range(model.config.hops):
        state = state + (encoder[k] @ state).softmax(0) @ encoder[k + 1]
    for previous, gold in steps_of(reply):
        state = model.gru.plain(model.decoder_tables[0][previous][None], state[None])[1][0]
        query, first_read_out = state, (decoder[0] @ state).softmax(0) @ decoder[1]
        for k in range(model.config.hops - 1):
            query = query + (decoder[k] @ query).softmax(0) @ decoder[k + 1]
        place = last_place(gold, [slot[0] for slot in slots])
        pointer = (decoder[model.config.hops - 1] @ query).softmax(0)[-1 if place is None else place]
        yield -(affine(model.output, state, first_read_out).softmax(0)[gold] * pointer).log()


def memory_network(model, lines, reply):
    *bags, query = (model.a[numbers(words)].sum(0) for _, words, _ in lines)
    features = model.speakers_and_ages
    memory = torch.stack(
        [
            bag + features[["kb", "user", "system"].index(who)] + features[3 + len(bags) - place]
            for place, (bag, (who, _, _)) in enumerate(zip([*bags, 0], lines, strict=True))
        ]
    )
    for hop in range(model.config.hops):
        read_out = model.r.weight @ ((memory @ query).softmax(0) @ memory)
        gate = affine(model.gates[hop], query).sigmoid() if model.config.name == "gmn" else None
        query = query + read_out if gate is None else read_out * gate + query * (1 - gate)
    scores = [query @ model.w[[NUMBER.get(w, 0) for w in text.split()]].sum(0) for text in CANDIDATES]
    yield -torch.stack(scores).softmax(0)[CANDIDATES.index(" ".join(reply))].log()


def qrn(model, lines, reply):
    def sentence(words):
        k, size = torch.arange(1, WIDTH + 1) / WIDTH, len(words)
        weights = [(1 - j / size) - k * (1 - 2 * j / size) for j in range(1, size + 1)]
        return (torch.stack(weights) * model.embedding[numbers(words)]).sum(0)

    def reduced(pairs, reset):
        states = [torch.zeros(WIDTH)]
        for x, q in pairs:
            gates = affine(model.gates, x * q).chunk(3)
            z, r = (gates[0] - 2.5).sigmoid(), gates[reset].sigmoid() if reset else 1
            states.append(z * r * affine(model.reduce, x, q).tanh() + (1 - z) * states[-1])
        return states

    *story, question = (sentence(words) for _, words, _ in lines)
    pairs = [(x, question) for x in story]
    for _ in range(model.config.layers - 1):
        both = zip(story, reduced(pairs, 1)[1:], reduced(pairs[::-1], 2)[:0:-1], strict=True)
        pairs = [(x, forward + backward) for x, forward, backward in both]
    answer = reduced(pairs, None)[-1]
    for place, (previous, gold) in enumerate(steps_of(reply)):
        here = [index for index, pair in enumerate(model.pairs) if pair[0] == place]
        scores = affine(model.output, answer, model.previous_word[previous])[here]
        yield -scores.softmax(0)[list(model.pairs[here, 1]).index(gold)].log()


@pytest.mark.parametrize("operations", [nullcontext, plain_operations])
@pytest.mark.parametrize(
    ("name", "settings", "by_hand"),
    [
        ("s2s", {}, sequence_to_sequence),
        ("s2s-attn", {}, sequence_to_sequence),
        ("ptr-unk", {}, sequence_to_sequence),
        ("mem2seq", {"hops": 1}, mem2seq),
        ("mem2seq", {"hops": 3}, mem2seq),
        ("mn", {}, memory_network),
        ("gmn", {}, memory_network),
        ("qrn", {"layers": 3}, qrn),
        ("qrn", {"vector_gates": False}, qrn),
    ],
)
def test_loss_and_gradients_follow_the_equations(name, settings, by_hand, operations):
    model = build(name, **settings)
    with operations():
        loss = model.losses(model.batcher(EXAMPLES), TURNS)["loss"]
    places = [PLACES[turn] for turn in TURNS]
    terms = [t for d, index in places for t in by_hand(model, lines_before(d, index), d.turns[index].reply)]
    expected, parameters = torch.stack(terms).mean(), list(model.parameters())
    torch.testing.assert_close(
        (loss, *torch.autograd.grad(loss, parameters)),
        (expected, *torch.autograd.grad(expected, parameters)),
        rtol=1e-3,
        atol=1e-5,
    )


def trained(model, examples, epochs, batch_size=32):
    task = DialogueTask(model, TrainingData(None, [], examples, {}))
    trainer = Trainer(task, TrainingConfig(epochs=epochs, batch_size=batch_size, learning_rate=0.03), seed=0)
    for step in range(trainer.steps):
        trainer.step(step)
    return model.eval()


@pytest.mark.parametrize("name", BASELINES)
def test_it_decodes_what_it_learned_whatever_the_batch_or_the_gold_reply(name):
    model = trained(build(name, width=32), EXAMPLES, epochs=90)
    replies = decode(model, EXAMPLES, DecodingConfig())
    right = [
        reply.text.split() == d.turns[index].reply for reply, (d, index) in zip(replies, PLACES, strict=True)
    ]
    assert np.mean(right) > 0.85
    assert decode(model, EXAMPLES, DecodingConfig(), slots_at_once=1) == replies
    blind = [replace(d, turns=[*d.turns[:i], d.turns[i]._replace(reply=["?"])]) for d, i in PLACES]
    alone = [decode(model, build_examples([d], TYPES, EXAMPLES.words), DecodingConfig())[-1] for d in blind]
    assert [reply.text for reply in alone] == [reply.text for reply in replies]


@pytest.mark.parametrize("name", ["ptr-unk", "mem2seq"])
def test_a_pointing_model_copies_an_unseen_word_and_names_its_source(name):
    places = [f"place{number}" for number in range(40)]
    turns = [Turn(2, ["where", "?"], ["at", place], 1) for place in places]
    dialogues = [Dialogue("", [("it", "R_at", turn.reply[1])], [turn]) for turn in turns]
    types = dict.fromkeys(places, "R_at")
    examples = build_examples(dialogues, types)
    model = trained(build(name, Lexicon(examples.words), width=16, unknown_rate=0.2), examples, 40, 20)
    unseen = build_examples(with_renamed(dialogues[:1], set(places)), {}, examples.words)
    [reply] = decode(model, unseen, DecodingConfig())
    assert (reply.text, reply.sketch, reply.sources[0]) == ("at place0~unseen", "at @copy", GENERATED)
    assert slot_text(unseen, reply.sources[1]) == "it R_at place0~unseen"


@pytest.mark.parametrize("name", BASELINES)
def test_an_untrained_model_stops_and_says_only_real_words(name):
    for reply in decode(build(name).eval(), EXAMPLES, DecodingConfig(longest_reply=15)):
        assert len(reply.sources) == len(reply.text.split()) <= 15
        assert "<" not in reply.text and "@" not in reply.text


@pytest.mark.parametrize("name", BASELINES)
def test_a_step_on_another_device_never_reads_a_value_back(name):
    task = DialogueTask(build(name, unknown_rate=0.1).to("meta"), TrainingData(None, [], EXAMPLES, {}))
    assert (
        Trainer(task, TrainingConfig(epochs=1, batch_size=8, learning_rate=0.01), 0).step(0)["loss"].is_meta
    )
