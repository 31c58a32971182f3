"""Each batched model against the paper's equations, and beam search against trying every output."""

from contextlib import nullcontext
from itertools import permutations, product

import numpy as np
import pytest
import torch

from pointerlab.geometry.data.generate import generate
from pointerlab.geometry.models.beam import beam_search
from pointerlab.geometry.models.config import MODELS
from pointerlab.geometry.models.folder import GeometryDescription
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.kernels.dispatch import plain_operations

PAPERS_MODELS = sorted(MODELS.keys() - {"ptrnet-plus"})


def build_model(config, problem, n):
    return GeometryDescription(model=config, problem=problem, sizes=[n, n]).build()


def built(kind, n):
    torch.manual_seed(0)
    return build_model(
        MODELS[kind](name=kind, width=16, attention=10, embedding=6, uniform_init=0.5), "hull", n
    )


def lstm_step(lstm, x, h, c):
    w_i, w_h, b_i, b_h = lstm.parameters()
    i, f, g, o = (w_i @ x + b_i + w_h @ h + b_h).chunk(4)
    c = f.sigmoid() * c + i.sigmoid() * g.tanh()
    return o.sigmoid() * c.tanh(), c


def log_likelihood_by_hand(kind, model, points, solution):
    inputs = [model.marker, *(model.embed((point - 0.5) * 12**0.5) for point in points)]
    h, c, encoded = torch.zeros(16), torch.zeros(16), []
    for x in [*inputs[1:], model.marker]:
        h, c = lstm_step(model.encoder, x, h, c)
        encoded.append(h)
    total, encoded, blended = 0, [encoded[-1], *encoded[:-1]], torch.zeros(16 * (kind == "lstm-attn"))
    for previous, chosen in zip([0, *solution], [*solution, 0], strict=True):
        h, c = lstm_step(model.decoder, torch.cat([inputs[previous], blended]), h, c)
        if kind != "lstm":
            u = torch.stack(
                [model.v @ torch.tanh(model.w1.weight @ e + model.w2.weight @ h) for e in encoded]
            )
        if kind == "lstm-attn":
            blended = u.softmax(0) @ torch.stack(encoded)
        if kind != "ptrnet":
            u = model.output.weight @ torch.cat([h, blended]) + model.output.bias
        total = total + u.softmax(0)[chosen].log()
    return total


@pytest.mark.parametrize("operations", [nullcontext, plain_operations])
@pytest.mark.parametrize("name", PROBLEMS)
@pytest.mark.parametrize("kind", PAPERS_MODELS)
def test_loss_and_gradients_follow_the_equations(kind, name, operations):
    model, instances = built(kind, 7), generate(PROBLEMS[name], 7, 4, "train", seed=0)
    points = torch.from_numpy(instances.points)
    with operations():
        loss = model.loss(points, torch.from_numpy(instances.labels).long())
    expected = (
        -sum(
            log_likelihood_by_hand(kind, model, *pair)
            for pair in zip(points, instances.solutions, strict=True)
        )
        / 4
    )
    parameters = list(model.parameters())
    torch.testing.assert_close(
        (loss, *torch.autograd.grad(loss, parameters)),
        (expected, *torch.autograd.grad(expected, parameters)),
        rtol=1e-3,
        atol=1e-5,
    )


def half_trained(name, n, kind="ptrnet"):
    """Unsure enough that the likeliest output is not always the greedy one."""
    model, instances = built(kind, n), generate(PROBLEMS[name], n, 64, "train", seed=0)
    optimiser = torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(30):
        optimiser.zero_grad()
        model.loss(torch.from_numpy(instances.points), torch.from_numpy(instances.labels).long()).backward()
        optimiser.step()
    return model


@torch.no_grad()
def likeliest(model, points, outputs):
    labels = torch.tensor([[*output, *[0] * (len(outputs[-1]) + 1 - len(output))] for output in outputs])
    steps = model(torch.from_numpy(points).expand(len(outputs), -1, -1), labels).log_softmax(-1)
    chosen = steps.gather(2, labels[..., None])[..., 0]
    return outputs[
        np.argmax([row[: len(output) + 1].sum() for row, output in zip(chosen, outputs, strict=True)])
    ]


@pytest.mark.parametrize(
    ("name", "n", "outputs"),
    [
        ("hull", 4, [list(output) for length in range(6) for output in product(range(1, 5), repeat=length)]),
        ("tsp", 6, [[1, *order, 1] for order in permutations(range(2, 7))]),
    ],
    ids=["hull", "tsp"],
)
@pytest.mark.parametrize("kind", PAPERS_MODELS)
def test_a_wide_beam_finds_the_likeliest_output(kind, name, n, outputs):
    model, points = half_trained(name, n, kind), generate(PROBLEMS[name], n, 12, "test", seed=0).points
    expected = [likeliest(model, instance, outputs) for instance in points]
    assert beam_search(model, PROBLEMS[name], points, len(outputs)) == expected
    assert beam_search(model, PROBLEMS[name], points, 1) != expected


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_solution_does_not_depend_on_its_batch(name):
    model, problem = half_trained(name, 8), PROBLEMS[name]
    points = generate(problem, 8, 30, "test", seed=0).points
    alone = [beam_search(model, problem, instance[None], 4)[0] for instance in points]
    assert beam_search(model, problem, points, 4) == alone


def test_even_an_untrained_model_gives_valid_tours():
    points = generate(PROBLEMS["hull"], 30, 5, "test", seed=0).points
    for tour in beam_search(built("ptrnet", 30), PROBLEMS["tsp"], points, 3):
        assert (tour[0], sorted(tour[1:])) == (1, list(range(1, 31)))


def test_spread_gates_start_from_forgetting_to_keeping():
    config = MODELS["ptrnet"](name="ptrnet", width=5, gate_spread=1.0, uniform_init=1e-9)
    admit, keep, *_ = build_model(config, "hull", 5).encoder.bias_ih_l0.sigmoid().chunk(4)
    torch.testing.assert_close((keep, admit), (torch.linspace(0.02, 0.98, 5), torch.linspace(0.98, 0.02, 5)))
