"""Each tuned operation against its plain form: values and gradients, at whole and ragged widths."""

import numpy as np
import pytest
import torch

from pointerlab.kernels.attention import additive_scores
from pointerlab.kernels.dispatch import plain_operations
from pointerlab.kernels.dropout import dropout
from pointerlab.kernels.embedding import ABSENT, embedding_sum, sum_by_token
from pointerlab.kernels.gru import GRU
from pointerlab.kernels.linear import linear
from pointerlab.kernels.memory import blend, match
from pointerlab.kernels.scan import scan
from pointerlab.kernels.segments import Segments

WIDTHS = [1, 7, 64, 150]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def normal(*shape, scale=1.0):
    return (scale * torch.randn(shape)).requires_grad_()


def segments(*lengths):
    return Segments(np.array(lengths), torch.device("cpu"))


def assert_same_as_plain(operation, leaves):
    tuned = operation()
    with plain_operations():
        plain = operation()
    assert type(tuned.grad_fn) is not type(plain.grad_fn)
    direction = torch.randn_like(plain)
    torch.testing.assert_close(
        (tuned, *torch.autograd.grad(tuned, leaves, direction)),
        (plain, *torch.autograd.grad(plain, leaves, direction)),
        rtol=1e-4,
        atol=1e-4,
    )


@pytest.mark.parametrize("shape", [(1, 1, 1), (5, 7, 3), (97, 130, 65), (200, 64, 128)])
def test_linear(shape):
    rows, features, outputs = shape
    leaves = normal(rows, features), normal(outputs, features), normal(outputs)
    assert_same_as_plain(lambda: linear(*leaves), leaves)
    assert_same_as_plain(lambda: linear(*leaves[:2]), leaves[:2])


def test_a_row_of_a_product_has_the_same_bits_in_any_batch():
    inputs, weight = torch.randn(50, 200), torch.randn(70, 200)
    assert torch.equal(linear(inputs, weight), torch.cat([linear(row[None], weight) for row in inputs]))


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("width", WIDTHS)
def test_gru(width, reverse):
    gru, at = GRU(width, reverse=reverse), segments(3, 1, 9, 4, 4, 2, 9, 5)
    inputs, first = normal(37, width, scale=3), normal(8, width)
    assert_same_as_plain(lambda: gru(inputs, at, first), [inputs, first, *gru.parameters()])


def test_gru_saturates_without_overflow():
    gru, inputs = GRU(8), normal(5, 8, scale=1e4)
    assert_same_as_plain(lambda: gru(inputs, segments(5)), [inputs])


def test_gru_step():
    gru, inputs, states = GRU(20), torch.randn(7, 20), torch.randn(7, 20)
    expected = torch.gru_cell(inputs, states, *gru.parameters())
    torch.testing.assert_close(gru.stepper()(inputs, states), expected)
    with plain_operations():
        torch.testing.assert_close(gru.stepper()(inputs, states), expected)


@pytest.mark.parametrize("width", WIDTHS)
def test_memory_hop(width):
    layout = segments(1, 8, 0, 2), segments(5, 140, 3, 1)
    queries, slots, weights = normal(11, width), normal(149, width), normal(11, 140)
    assert_same_as_plain(lambda: match(queries, slots, *layout), [queries, slots])
    assert_same_as_plain(lambda: blend(weights, slots, *layout), [weights, slots])


@pytest.mark.parametrize("width", WIDTHS)
def test_embedding_sum(width):
    table, base, tokens = normal(9, width), normal(30, width), torch.randint(ABSENT, 9, (30, 4))
    assert_same_as_plain(lambda: embedding_sum(table, tokens), [table])
    assert_same_as_plain(lambda: embedding_sum(table, tokens, plus=base), [table, base])
    assert_same_as_plain(lambda: sum_by_token(base, tokens, 9), [base])


def test_embedding_sum_refuses_a_token_outside_the_table():
    with pytest.raises(IndexError):
        embedding_sum(torch.zeros(3, 4), torch.tensor([[3]]))


@pytest.mark.parametrize("scale", [1, 7])
@pytest.mark.parametrize("width", WIDTHS)
def test_additive_scores(width, scale):
    leaves = normal(3, 6, width, scale=scale), normal(3, 4, width, scale=scale), normal(width)
    assert_same_as_plain(lambda: additive_scores(*leaves), leaves)


@pytest.mark.parametrize(("key", "query"), [(500.0, -30.0), (-30.0, 500.0), (100.0, -100.5)])
def test_additive_scores_of_large_terms(key, query):
    score = additive_scores(torch.full((1, 1, 1), key), torch.full((1, 1, 1), query), torch.ones(1))
    assert score.item() == pytest.approx(np.tanh(key + query))


def test_nan_is_not_swallowed():
    poisoned = torch.full((1, 4), torch.nan)
    assert additive_scores(poisoned[None], torch.zeros(1, 1, 4), torch.ones(4)).isnan().all()
    assert GRU(4)(poisoned, segments(1)).isnan().all()


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_drops_independently_at_its_rate_and_masks_the_gradient_alike(rate):
    values = normal(2000, 128)
    dropped = dropout(values, rate)
    kept = (dropped != 0).float()
    torch.testing.assert_close(dropped, values * kept / (1 - rate))
    torch.testing.assert_close(torch.autograd.grad(dropped.sum(), values)[0], kept / (1 - rate))
    assert kept.mean() == pytest.approx(1 - rate, abs=0.005)
    for other in kept.roll(1, 0), kept.roll(1, 1), (dropout(values, rate) != 0).float():
        assert (kept * other).mean() == pytest.approx((1 - rate) ** 2, abs=0.005)


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("one_gate", [False, True])
def test_scan(width, one_gate):
    leaves = normal(9, 1 if one_gate else width), normal(9, width)
    assert_same_as_plain(lambda: scan(*leaves, segments(3, 1, 5)), leaves)
