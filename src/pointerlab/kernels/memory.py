"""The two halves of a memory hop, where each example has its own number of queries and of slots.

Scores and weights are (queries, most slots). Each half's gradients are the other half and one more kernel.
"""

from typing import Any, cast

import torch
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.kernels.dispatch import array, tuned
from pointerlab.kernels.linear import multiply_add
from pointerlab.kernels.segments import Segments
from pointerlab.kernels.simd import LANES, kernel, load, store, total, zeros

_SIGNATURE = "void(f4[:, ::1], f4[:, ::1], f4[:, ::1], i8[::1], i8[::1])"


@kernel(_SIGNATURE)
def _match(out: Array, queries: Array, slots: Array, query_offsets: Array, slot_offsets: Array) -> None:
    for example in range(len(query_offsets) - 1):
        first = slot_offsets[example]
        for query in range(query_offsets[example], query_offsets[example + 1]):
            for slot in range(first, slot_offsets[example + 1]):
                lanes = zeros()
                for j in range(0, slots.shape[1], LANES):
                    lanes = lanes + load(queries, query, j) * load(slots, slot, j)
                out[query, slot - first] = total(lanes)


@kernel(_SIGNATURE)
def _blend(out: Array, weights: Array, slots: Array, query_offsets: Array, slot_offsets: Array) -> None:
    for example in range(len(query_offsets) - 1):
        top, bottom = query_offsets[example], query_offsets[example + 1]
        own = slots[slot_offsets[example] : slot_offsets[example + 1]]
        multiply_add(out[top:bottom], weights[top:bottom, : len(own)], own, out[top:bottom])


@kernel(_SIGNATURE)
def _spread(out: Array, weights: Array, queries: Array, query_offsets: Array, slot_offsets: Array) -> None:
    for example in range(len(query_offsets) - 1):
        first = slot_offsets[example]
        for slot in range(first, slot_offsets[example + 1]):
            for j in range(0, out.shape[1], LANES):
                lanes = zeros()
                for query in range(query_offsets[example], query_offsets[example + 1]):
                    lanes = lanes + weights[query, slot - first] * load(queries, query, j)
                store(out, slot, j, lanes)


def _run(operation: Any, out: Tensor, left: Tensor, right: Tensor, asking: Segments, at: Segments) -> Tensor:
    operation(out.numpy(), array(left), array(right), asking.offsets, at.offsets)
    return out


class _HalfHop(torch.autograd.Function):
    """`_match` of queries, or `_blend` of weights."""

    @staticmethod
    def forward(ctx: Any, half: Any, rows: Tensor, slots: Tensor, asking: Segments, at: Segments) -> Tensor:
        ctx.save_for_backward(rows, slots)
        ctx.half, ctx.layout = half, (asking, at)
        columns = at.longest if half is _match else slots.shape[1]
        return _run(half, torch.zeros(len(rows), columns), rows, slots, asking, at)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, slots = ctx.saved_tensors
        other, weights, queries = (blend, gradient, rows) if ctx.half is _match else (match, rows, gradient)
        d_slots = _run(_spread, torch.empty(slots.shape), weights, queries, *ctx.layout)
        return None, other(gradient, slots, *ctx.layout), d_slots, None, None


def match(queries: Tensor, slots: Tensor, asking: Segments, at: Segments) -> Tensor:
    """Each query's dot product with each slot of its example, and zero past the last."""
    if not tuned(queries):
        return asking.unpad(asking.pad(queries) @ at.pad(slots).mT)
    return cast(Tensor, _HalfHop.apply(_match, queries, slots, asking, at))


def blend(weights: Tensor, slots: Tensor, asking: Segments, at: Segments) -> Tensor:
    """For each query, the weighted sum of its example's slots: (queries, width)."""
    if not tuned(weights):
        return asking.unpad(asking.pad(weights) @ at.pad(slots))
    return cast(Tensor, _HalfHop.apply(_blend, weights, slots, asking, at))


def attend(
    queries: Tensor, keys: Tensor, values: Tensor, asking: Segments, at: Segments
) -> tuple[Tensor, Tensor]:
    """A whole hop: the scores, with −∞ past the last slot, and the values blended by their softmax."""
    scores = match(queries, keys, asking, at) + at.padding.index_select(0, asking.owners)
    return scores, blend(scores.softmax(1), values, asking, at)
