"""The linear recurrence h_t = kept_t · h_(t−1) + added_t, over unpadded sequences that start from zero."""

from typing import Any, cast

import torch
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.kernels.dispatch import array, tuned
from pointerlab.kernels.segments import Segments
from pointerlab.kernels.simd import LANES, kernel, load, store, zeros


@kernel("void(f4[:, ::1], f4[:, ::1], f4[:, ::1], i8[::1])")
def _forward(out: Array, kept: Array, added: Array, offsets: Array) -> None:
    for sequence in range(len(offsets) - 1):
        for j in range(0, out.shape[1], LANES):
            state = zeros()
            for row in range(offsets[sequence], offsets[sequence + 1]):
                state = load(kept, row, j) * state + load(added, row, j)
                store(out, row, j, state)


@kernel("void(f4[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1], i8[::1])")
def _backward(d_kept: Array, d_added: Array, d_out: Array, kept: Array, out: Array, offsets: Array) -> None:
    for sequence in range(len(offsets) - 1):
        for j in range(0, out.shape[1], LANES):
            carried = zeros()
            for row in range(offsets[sequence + 1] - 1, offsets[sequence] - 1, -1):
                d_state = carried + load(d_out, row, j)
                store(d_added, row, j, d_state)
                store(d_kept, row, j, d_state * load(out, row - 1, j) if row > offsets[sequence] else zeros())
                carried = d_state * load(kept, row, j)


class _Scan(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, kept: Tensor, added: Tensor, at: Segments) -> Tensor:
        out, ctx.offsets = torch.empty(added.shape), at.offsets
        _forward(out.numpy(), array(kept), array(added), at.offsets)
        ctx.save_for_backward(kept, out)
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        gradients = torch.empty(d_out.shape), torch.empty(d_out.shape)
        kept, out = map(array, ctx.saved_tensors)
        _backward(array(gradients[0]), array(gradients[1]), array(d_out), kept, out, ctx.offsets)
        return *gradients, None


def scan(kept: Tensor, added: Tensor, at: Segments) -> Tensor:
    """Each h_t. `added` is (rows, width), and `kept` the same or (rows, 1)."""
    if tuned(added):
        return cast(Tensor, _Scan.apply(kept.expand_as(added), added, at))
    history = [added.new_zeros(len(at), added.shape[1])]
    for share, term in zip(at.pad(kept).unbind(1), at.pad(added).unbind(1), strict=True):
        history.append(share * history[-1] + term)
    return at.unpad(torch.stack(history[1:], 1))
