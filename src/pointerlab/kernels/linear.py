"""The fp32 matrix product.

Torch's own reaches half of some CPUs' peak, costs more to call than a GRU step does to compute, and sums in
an order that depends on the batch's size.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pointerlab.kernels.dispatch import Array, array, tuned
from pointerlab.kernels.simd import LANES, kernel, load, store

# A block of DEPTH × LANES values of the right operand stays in the first cache for BAND rows of the left.
DEPTH, BAND = 128, 96


@kernel("void(f4[:, ::1], f4[:, :], f4[:, ::1])")
def add_product(out: Array, a: Array, b: Array) -> None:
    """`out += a @ b`, six rows at a time. Past the last row, that row is computed again."""
    rows, depth = a.shape
    last = rows - 1
    for top in range(0, depth, DEPTH):
        for band in range(0, rows, BAND):
            for j in range(0, out.shape[1], LANES):
                for i0 in range(band, min(band + BAND, rows), 6):
                    i1, i2, i3 = min(i0 + 1, last), min(i0 + 2, last), min(i0 + 3, last)
                    i4, i5 = min(i0 + 4, last), min(i0 + 5, last)
                    s0, s1, s2 = load(out, i0, j), load(out, i1, j), load(out, i2, j)
                    s3, s4, s5 = load(out, i3, j), load(out, i4, j), load(out, i5, j)
                    # Unsigned indices spare numba's test for negative ones.
                    for k in range(np.uint64(top), np.uint64(min(top + DEPTH, depth))):
                        lanes = load(b, k, j)
                        s0 = s0 + a[np.uint64(i0), k] * lanes
                        s1 = s1 + a[np.uint64(i1), k] * lanes
                        s2 = s2 + a[np.uint64(i2), k] * lanes
                        s3 = s3 + a[np.uint64(i3), k] * lanes
                        s4 = s4 + a[np.uint64(i4), k] * lanes
                        s5 = s5 + a[np.uint64(i5), k] * lanes
                    store(out, i0, j, s0)
                    store(out, i1, j, s1)
                    store(out, i2, j, s2)
                    store(out, i3, j, s3)
                    store(out, i4, j, s4)
                    store(out, i5, j, s5)


def product(a: Tensor, b: Tensor, bias: Tensor | None = None) -> Tensor:
    """`a @ b + bias`, with no gradient. `b` is copied unless it is contiguous."""
    if not tuned(a):
        return a @ b if bias is None else torch.addmm(bias, a, b)
    shape = a.shape[0], b.shape[1]
    out = torch.zeros(shape) if bias is None else torch.empty(shape).copy_(bias.detach())
    add_product(out.numpy(), a.detach().numpy(), array(b))
    return out


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(inputs, weight)
        return product(inputs, weight.T, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        inputs, weight = ctx.saved_tensors
        bias_gradient = gradient.sum(0) if ctx.needs_input_grad[2] else None
        return product(gradient, weight), product(gradient.T, inputs), bias_gradient


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`torch.nn.functional.linear`, which is the faster in bf16."""
    if not tuned(inputs) or torch.is_autocast_enabled("cpu"):
        return functional.linear(inputs, weight, bias)
    if inputs.dim() > 2:
        return linear(inputs.flatten(0, -2), weight, bias).view(*inputs.shape[:-1], -1)
    result: Tensor = _Linear.apply(inputs, weight, bias)
    return result


class Linear(torch.nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)
