"""Dropout whose mask is a hash of a seed and the position, so it is quick to draw and never stored."""

from typing import Any, cast

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.kernels.dispatch import array, tuned
from pointerlab.kernels.simd import kernel


@kernel("void(f4[::1], f4[::1], u4, f8)")
def _drop(out: Array, values: Array, seed: int, rate: float) -> None:
    threshold, scale = np.uint32(rate * 2**32), np.float32(1 / (1 - rate))
    for position in range(len(values)):
        # A Weyl sequence, then the finaliser of MurmurHash3.
        bits = np.uint32(np.uint32(position) * np.uint32(0x9E3779B9) + seed)
        bits = np.uint32((bits ^ (bits >> np.uint32(16))) * np.uint32(0x85EBCA6B))
        bits = np.uint32((bits ^ (bits >> np.uint32(13))) * np.uint32(0xC2B2AE35))
        out[position] = values[position] * (scale if bits >= threshold else np.float32(0))


class _Dropout(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, rate: float, seed: int) -> Tensor:
        ctx.mask = rate, seed
        out = torch.empty(values.shape)
        _drop(out.numpy().reshape(-1), array(values).reshape(-1), seed, rate)
        return out

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return _Dropout.apply(gradient, *ctx.mask), None, None


def dropout(values: Tensor, rate: float) -> Tensor:
    if rate == 0:
        return values
    if not tuned(values):
        return functional.dropout(values, rate)
    return cast(Tensor, _Dropout.apply(values, rate, int(torch.randint(2**32, ()))))
