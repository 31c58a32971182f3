"""The fp32 matrix product.

Torch's own reaches half of some CPUs' peak, costs more to call than a GRU step does to compute, and sums in
an order that depends on the batch's size.
"""

from typing import Any, cast

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.kernels.dispatch import array, tuned
from pointerlab.kernels.simd import LANES, helper, kernel, load, store

# A block of DEPTH × LANES values of the right operand stays in the first cache for BAND rows of the left.
DEPTH, BAND = 128, 96

ThreeRows = tuple[Any, Any, Any]


@helper
def _load_three(matrix: Array, first: int, j: int) -> ThreeRows:
    """Past the last row, that row stands in, so a matrix of one row serves for every row."""
    last = len(matrix) - 1
    i0, i1, i2 = min(first, last), min(first + 1, last), min(first + 2, last)
    return load(matrix, i0, j), load(matrix, i1, j), load(matrix, i2, j)


@helper
def _add_to_three(sums: ThreeRows, a: Array, first: int, k: int, lanes: Any) -> ThreeRows:
    # Unsigned indices spare numba's test for negative ones.
    last = len(a) - 1
    i0, i1, i2 = np.uint64(first), np.uint64(min(first + 1, last)), np.uint64(min(first + 2, last))
    return sums[0] + a[i0, k] * lanes, sums[1] + a[i1, k] * lanes, sums[2] + a[i2, k] * lanes


@helper
def _store_three(matrix: Array, first: int, j: int, sums: ThreeRows) -> None:
    store(matrix, first, j, sums[0])
    if first + 1 < len(matrix):
        store(matrix, first + 1, j, sums[1])
    if first + 2 < len(matrix):
        store(matrix, first + 2, j, sums[2])


@kernel("void(f4[:, ::1], f4[:, :], f4[:, ::1], f4[:, ::1])")
def multiply_add(out: Array, a: Array, b: Array, c: Array) -> None:
    """`out = a @ b + c`, where `c` is one row, or `out` itself. Six rows at a time stay in registers."""
    rows, depth = a.shape
    for top in range(0, max(depth, 1), DEPTH):
        start, terms = out if top else c, range(np.uint64(top), np.uint64(min(top + DEPTH, depth)))
        for band in range(0, rows, BAND):
            for j in range(0, out.shape[1], LANES):
                for i in range(band, min(band + BAND, rows), 6):
                    upper = _load_three(start, i, j)
                    if i + 3 < rows:
                        lower = _load_three(start, i + 3, j)
                        for k in terms:
                            lanes = load(b, k, j)
                            upper = _add_to_three(upper, a, i, k, lanes)
                            lower = _add_to_three(lower, a, i + 3, k, lanes)
                        _store_three(out, i + 3, j, lower)
                    else:
                        for k in terms:
                            upper = _add_to_three(upper, a, i, k, load(b, k, j))
                    _store_three(out, i, j, upper)


def product(a: Tensor, b: Tensor, bias: Tensor | None = None) -> Tensor:
    """`a @ b + bias`, with no gradient. `b` is copied unless it is contiguous."""
    if not tuned(a):
        return a @ b if bias is None else torch.addmm(bias, a, b)
    if a.shape[1] != b.shape[0]:
        raise ValueError(f"cannot multiply {tuple(a.shape)} by {tuple(b.shape)}")
    out = torch.empty(a.shape[0], b.shape[1])
    start = np.zeros(b.shape[1], np.float32) if bias is None else array(bias)
    multiply_add(out.numpy(), a.detach().numpy(), array(b), start[None])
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
    return cast(Tensor, _Linear.apply(inputs, weight, bias))


class Linear(torch.nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)
