"""Additive attention, without its batch × steps × positions × width tensor.

tanh(k + q) = 1 − 2 / (1 + e^2k · e^2q), so the exponentials are taken once a key and once a query, and each
pair costs one division. The exponentials stop at |k| or |q| of 43, which matters only where the other is
large enough to undo it. The plain form takes over there.
"""

from typing import Any, cast

import numpy as np
import torch
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.kernels.dispatch import array, tuned
from pointerlab.kernels.simd import LANES, exp, helper, kernel, load, store, total, zeros

LARGEST_SAFE = 43 - 9  # In fp32, tanh 9 is 1.


@helper
def _exponentiate(out: Array, values: Array, first_row: int) -> None:
    for row in range(len(out)):
        for j in range(0, out.shape[1], LANES):
            store(out, row, j, exp(2 * load(values, first_row + row, j)))


@kernel("void(f4[:, :, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1])")
def _forward(scores: Array, keys: Array, queries: Array, v: Array) -> None:
    batch, steps, positions = scores.shape
    width = v.shape[1]
    key_exp, query_exp = np.empty((positions, width), np.float32), np.empty((steps, width), np.float32)
    for example in range(batch):
        _exponentiate(key_exp, keys, example * positions)
        _exponentiate(query_exp, queries, example * steps)
        for step in range(steps):
            for position in range(positions):
                lanes = zeros()
                for j in range(0, width, LANES):
                    tanh = 1 - 2 / (1 + load(key_exp, position, j) * load(query_exp, step, j))
                    lanes = lanes + load(v, 0, j) * tanh
                scores[example, step, position] = total(lanes)


@kernel("void(f4[:, :, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1])")
def _backward(
    d_scores: Array, keys: Array, queries: Array, v: Array, d_keys: Array, d_queries: Array, d_v: Array
) -> None:
    batch, steps, positions = d_scores.shape
    width = v.shape[1]
    key_exp, query_exp = np.empty((positions, width), np.float32), np.empty((steps, width), np.float32)
    for example in range(batch):
        _exponentiate(key_exp, keys, example * positions)
        _exponentiate(query_exp, queries, example * steps)
        for step in range(steps):
            for j in range(0, width, LANES):
                query, weights, d_query, d_weights = load(query_exp, step, j), load(v, 0, j), zeros(), zeros()
                for position in range(positions):
                    d_score, row = d_scores[example, step, position], example * positions + position
                    if d_score == 0:  # As at every step past a label's end.
                        continue
                    tanh = 1 - 2 / (1 + load(key_exp, position, j) * query)
                    d_sum = d_score * weights * (1 - tanh * tanh)
                    d_query, d_weights = d_query + d_sum, d_weights + d_score * tanh
                    store(d_keys, row, j, load(d_keys, row, j) + d_sum)
                store(d_queries, example * steps + step, j, d_query)
                store(d_v, 0, j, load(d_v, 0, j) + d_weights)


def _rows(*tensors: Tensor) -> list[Array]:
    return [array(tensor).reshape(-1, tensor.shape[-1]) for tensor in tensors]


class _AdditiveScores(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, keys: Tensor, queries: Tensor, v: Tensor) -> Tensor:
        ctx.save_for_backward(keys, queries, v)
        scores = torch.empty(len(keys), queries.shape[1], keys.shape[1])
        _forward(scores.numpy(), *_rows(keys, queries, v))
        return scores

    @staticmethod
    def backward(ctx: Any, d_scores: Tensor) -> tuple[Tensor, ...]:
        keys, queries, v = ctx.saved_tensors
        gradients = torch.zeros(keys.shape), torch.empty(queries.shape), torch.zeros(v.shape)
        _backward(array(d_scores), *_rows(keys, queries, v, *gradients))
        return gradients


def _is_large(values: Tensor) -> bool:
    lowest, highest = values.detach().aminmax()
    return max(-float(lowest), float(highest)) > LARGEST_SAFE


def additive_scores(keys: Tensor, queries: Tensor, v: Tensor) -> Tensor:
    """`v · tanh(key + query)` as (batch, steps, positions), in the precision of `v`.

    `keys` is (batch, positions, width) and `queries` (batch, steps, width).
    """
    if not tuned(keys) or (_is_large(queries) and _is_large(keys)):
        return (torch.tanh(keys[:, None] + queries[:, :, None]) * v).sum(-1)
    keys, queries = (x.to(v.dtype, memory_format=torch.contiguous_format) for x in (keys, queries))
    return cast(Tensor, _AdditiveScores.apply(keys, queries, v))
