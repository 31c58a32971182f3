"""A GRU over unpadded sequences: the whole recurrence in one call, and each weight's gradient in one product."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from pointerlab.kernels.dispatch import Array, array, tuned
from pointerlab.kernels.linear import add_product, linear, product
from pointerlab.kernels.segments import Segments
from pointerlab.kernels.simd import LANES, helper, kernel, load, sigmoid, store, tanh


@helper
def _still_running(offsets: Array, order: Array, step: int) -> int:
    count = len(order)
    while count and offsets[order[count - 1] + 1] - offsets[order[count - 1]] <= step:
        count -= 1
    return count


@helper
def _row_at(offsets: Array, sequence: int, step: int, reverse: bool) -> Any:
    return offsets[sequence + 1] - 1 - step if reverse else offsets[sequence] + step


@kernel("void(f4[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1], i8[::1], i8[::1], b1, f4[:, ::1], f4[:, ::1])")
def _forward(
    from_input: Array,  # (rows · 3, width): W_i x + b_i for the reset gate, update gate and candidate
    state: Array,  # (sequences, width), longest sequence first; overwritten
    weight: Array,  # (width, 3 · width)
    bias: Array,  # (1, 3 · width)
    offsets: Array,
    order: Array,
    reverse: bool,
    out: Array,  # (rows, width)
    saved: Array,  # (rows · 5, width) for the backward pass, or empty
) -> None:
    sequences, width = state.shape
    from_state = np.empty((sequences, 3 * width), np.float32)
    by_gate = from_state.reshape(3 * sequences, width)
    for step in range(offsets[order[0] + 1] - offsets[order[0]]):
        running = _still_running(offsets, order, step)
        for i in range(running):
            for j in range(0, 3 * width, LANES):
                store(from_state, i, j, load(bias, 0, j))
        add_product(from_state[:running], state[:running], weight)
        for i in range(running):
            row = _row_at(offsets, order[i], step, reverse)
            for j in range(0, width, LANES):
                reset = sigmoid(load(from_input, 3 * row, j) + load(by_gate, 3 * i, j))
                update = sigmoid(load(from_input, 3 * row + 1, j) + load(by_gate, 3 * i + 1, j))
                recalled, previous = load(by_gate, 3 * i + 2, j), load(state, i, j)
                candidate = tanh(load(from_input, 3 * row + 2, j) + reset * recalled)
                new = candidate + update * (previous - candidate)
                store(state, i, j, new)
                store(out, row, j, new)
                if len(saved):
                    store(saved, 5 * row, j, previous)
                    store(saved, 5 * row + 1, j, reset)
                    store(saved, 5 * row + 2, j, update)
                    store(saved, 5 * row + 3, j, candidate)
                    store(saved, 5 * row + 4, j, recalled)


@kernel("void(f4[:, ::1], f4[:, ::1], f4[:, ::1], i8[::1], i8[::1], b1, f4[:, ::1], f4[:, ::1], f4[:, ::1])")
def _backward(
    d_out: Array,
    saved: Array,
    weight: Array,  # (3 · width, width)
    offsets: Array,
    order: Array,
    reverse: bool,
    d_state: Array,  # zeros; ends as the first state's gradient
    d_from_input: Array,  # (rows · 3, width)
    d_from_state: Array,  # (rows · 3, width)
) -> None:
    sequences, width = d_state.shape
    this_step = np.empty((sequences, 3 * width), np.float32)
    by_gate = this_step.reshape(3 * sequences, width)
    for step in range(offsets[order[0] + 1] - offsets[order[0]] - 1, -1, -1):
        running = _still_running(offsets, order, step)
        for i in range(running):
            row = _row_at(offsets, order[i], step, reverse)
            for j in range(0, width, LANES):
                reset, update = load(saved, 5 * row + 1, j), load(saved, 5 * row + 2, j)
                candidate = load(saved, 5 * row + 3, j)
                d_new = load(d_out, row, j) + load(d_state, i, j)
                d_candidate = d_new * (1 - update) * (1 - candidate * candidate)
                d_update = d_new * (load(saved, 5 * row, j) - candidate) * update * (1 - update)
                d_reset = d_candidate * load(saved, 5 * row + 4, j) * reset * (1 - reset)
                store(d_state, i, j, d_new * update)
                store(d_from_input, 3 * row, j, d_reset)
                store(d_from_input, 3 * row + 1, j, d_update)
                store(d_from_input, 3 * row + 2, j, d_candidate)
                for gate, lanes in enumerate((d_reset, d_update, d_candidate * reset)):
                    store(by_gate, 3 * i + gate, j, lanes)
                    store(d_from_state, 3 * row + gate, j, lanes)
        add_product(d_state[:running], this_step[:running], weight)


def _recur(
    from_input: Tensor, first: Tensor, weight: Tensor, bias: Tensor, at: Segments, reverse: bool, save: bool
) -> tuple[Tensor, Tensor]:
    rows, width, order = len(from_input), first.shape[1], at.longest_first
    out, saved = torch.empty(rows, width), torch.empty(5 * rows if save else 0, width)
    operands = array(from_input).reshape(-1, width), array(first)[order], array(weight), array(bias)[None]
    _forward(*operands, at.offsets, order, reverse, out.numpy(), saved.numpy())
    return out, saved


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, from_input: Tensor, first: Tensor, weight: Tensor, bias: Tensor, at: Segments, reverse: bool
    ) -> Tensor:
        out, saved = _recur(from_input, first, weight.T, bias, at, reverse, save=from_input.requires_grad)
        ctx.save_for_backward(weight, saved)
        ctx.at, ctx.reverse = at, reverse
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        (weight, saved), at, (rows, width) = ctx.saved_tensors, ctx.at, d_out.shape
        d_first = torch.zeros(len(at), width)
        d_from_input, d_from_state = torch.empty(rows, 3 * width), torch.empty(rows, 3 * width)
        results = [tensor.view(-1, width).numpy() for tensor in (d_first, d_from_input, d_from_state)]
        _backward(array(d_out), array(saved), array(weight), at.offsets, at.longest_first, ctx.reverse, *results)
        d_weight = product(d_from_state.T, saved[::5])
        return d_from_input, d_first[np.argsort(at.longest_first)], d_weight, d_from_state.sum(0), None, None


class GRU(nn.Module):
    """One layer and one direction of `torch.nn.GRU`, as wide as its input."""

    def __init__(self, width: int, *, reverse: bool = False) -> None:
        super().__init__()
        self.plain = nn.GRU(width, width, batch_first=True)
        self.reverse = reverse

    def forward(self, inputs: Tensor, at: Segments, first: Tensor | None = None) -> Tensor:
        """The state at each row of `inputs` (rows, width), from `first` (sequences, width) or zeros."""
        if first is None:
            first = inputs.new_zeros(len(at), inputs.shape[1])
        if tuned(inputs):
            input_weight, state_weight, input_bias, state_bias = self.parameters()
            from_input = linear(inputs, input_weight, input_bias)
            states: Tensor = _Recurrence.apply(from_input, first, state_weight, state_bias, at, self.reverse)
            return states
        order = at.mirrored_rows if self.reverse else slice(None)
        return at.unpad(self.plain(at.pad(inputs[order]), first[None].contiguous())[0])[order]

    def stepper(self) -> Callable[[Tensor, Tensor], Tensor]:
        """A function from one step's inputs and states to the next states, with no gradient."""
        input_weight, state_weight, input_bias, state_bias = self.parameters()
        if not tuned(input_weight):
            return lambda inputs, states: self.plain(inputs[:, None], states[None])[1][0]
        input_weight_t, state_weight_t = input_weight.T.contiguous(), state_weight.T.contiguous()

        def step(inputs: Tensor, states: Tensor) -> Tensor:
            at = Segments(np.ones(len(inputs)), inputs.device)
            from_input = product(inputs, input_weight_t, input_bias)
            return _recur(from_input, states, state_weight_t, state_bias, at, reverse=False, save=False)[0]

        return step
