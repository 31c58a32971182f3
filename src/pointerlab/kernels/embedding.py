"""Sums of embeddings, with no tensor of the separate terms."""

from typing import Any, cast

import torch
from torch import Tensor
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.kernels.dispatch import array, tuned
from pointerlab.kernels.simd import LANES, kernel, load, store, zeros

ABSENT = -1
"""A token that names no row."""


@kernel("void(f4[:, ::1], f4[:, ::1], i8[:, ::1], f4[:, ::1])")
def _gather(out: Array, table: Array, tokens: Array, plus: Array) -> None:
    for row in range(len(tokens)):
        for j in range(0, out.shape[1], LANES):
            lanes = load(plus, row, j) if len(plus) else zeros()
            for place in range(tokens.shape[1]):
                if tokens[row, place] != ABSENT:
                    lanes = lanes + load(table, tokens[row, place], j)
            store(out, row, j, lanes)


@kernel("void(f4[:, ::1], f4[:, ::1], i8[:, ::1])")
def _scatter(d_table: Array, d_out: Array, tokens: Array) -> None:
    for row in range(len(tokens)):
        for j in range(0, d_out.shape[1], LANES):
            lanes = load(d_out, row, j)
            for place in range(tokens.shape[1]):
                token = tokens[row, place]
                if token != ABSENT:
                    store(d_table, token, j, load(d_table, token, j) + lanes)


class _EmbeddingSum(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, tokens: Tensor, plus: Tensor | None) -> Tensor:
        ctx.tokens, ctx.table_shape = _checked(tokens, len(table)), table.shape
        out = torch.empty(len(tokens), table.shape[1])
        start = out[:0] if plus is None else plus.expand_as(out)
        _gather(out.numpy(), array(table), ctx.tokens, array(start))
        return out

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        d_table = torch.zeros(ctx.table_shape)
        _scatter(d_table.numpy(), array(gradient), ctx.tokens)
        return d_table, None, gradient if ctx.needs_input_grad[2] else None


class _SumByToken(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, tokens: Tensor, rows: int) -> Tensor:
        ctx.tokens, table = tokens, torch.zeros(rows, values.shape[1])
        _scatter(table.numpy(), array(values), _checked(tokens, rows))
        return table

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return embedding_sum(gradient, ctx.tokens), None, None


def _checked(tokens: Tensor, rows: int) -> Array:
    """The kernels do not check their indices."""
    numbers = array(tokens)
    if numbers.size and not ABSENT <= numbers.min() <= numbers.max() < rows:
        raise IndexError(f"a token lies outside a table of {rows} rows")
    return numbers


def embedding_sum(table: Tensor, tokens: Tensor, plus: Tensor | None = None) -> Tensor:
    """For each row of `tokens`, the sum of the table's rows that it names, and of that row of `plus`."""
    if tuned(table):
        return cast(Tensor, _EmbeddingSum.apply(table, tokens, plus))
    present = (tokens != ABSENT).to(table.dtype)
    sums = functional.embedding_bag(tokens.clamp(min=0), table, mode="sum", per_sample_weights=present)
    return sums if plus is None else sums + plus


def sum_by_token(values: Tensor, tokens: Tensor, rows: int) -> Tensor:
    """The reverse: for each of `rows` tokens, the sum of the rows of `values` that name it."""
    if tuned(values):
        return cast(Tensor, _SumByToken.apply(values, tokens, rows))
    table = values.new_zeros(rows + 1, values.shape[1])
    for column in tokens.T:
        table = table.index_add(0, column - ABSENT, values)
    return table[1:]
