"""A GRU over unpadded sequences: the whole recurrence in one call, and each weight's gradient in one product.

The speed of memory limits it, so what the backward pass needs goes to a tape in the order of time, and that
pass writes its gradients over the tape.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from pointerlab.common.arrays import Array
from pointerlab.kernels.dispatch import array, tuned
from pointerlab.kernels.linear import DEPTH, multiply_add
from pointerlab.kernels.segments import Segments
from pointerlab.kernels.simd import LANES, helper, kernel, load, sigmoid, store, tanh

# A step's four rows on the tape. The input's weights feed the first three, the state's the last three.
CANDIDATE, RESET, UPDATE, RECALLED = range(4)
LAYOUT = "i8[::1], i8[::1], b1"


@helper
def _still_running(offsets: Array, order: Array, step: int) -> int:
    count = len(order)
    while count and offsets[order[count - 1] + 1] - offsets[order[count - 1]] <= step:
        count -= 1
    return count


@helper
def _row_at(offsets: Array, sequence: int, step: int, reverse: bool) -> Any:
    return offsets[sequence + 1] - 1 - step if reverse else offsets[sequence] + step


@kernel(f"void({LAYOUT}{', f4[:, ::1]' * 10})")
def _forward(
    offsets: Array,
    order: Array,  # the sequences, longest first
    reverse: bool,
    inputs: Array,  # (rows, width)
    state: Array,  # (sequences, width), in `order`; overwritten
    input_weight: Array,  # (width, 3 · width): reset, update, candidate
    state_weight: Array,
    input_bias: Array,  # (1, 3 · width)
    state_bias: Array,
    out: Array,  # (rows, width)
    taped_inputs: Array,  # (rows, width); the three parts of the tape are empty when no gradient is wanted
    taped_states: Array,
    taped_gates: Array,  # (rows · 4, width)
) -> None:
    sequences, width = state.shape
    fed = np.empty((sequences, width), np.float32)
    from_input = np.empty((sequences, 3 * width), np.float32)
    from_state = np.empty((sequences, 3 * width), np.float32)
    input_part, state_part = from_input.reshape(-1, width), from_state.reshape(-1, width)
    taped = 0
    for step in range(offsets[order[0] + 1] - offsets[order[0]]):
        running = _still_running(offsets, order, step)
        for i in range(running):
            for j in range(0, width, LANES):
                store(fed, i, j, load(inputs, _row_at(offsets, order[i], step, reverse), j))
        multiply_add(from_input[:running], fed[:running], input_weight, input_bias)
        multiply_add(from_state[:running], state[:running], state_weight, state_bias)
        for i in range(running):
            for j in range(0, width, LANES):
                reset = sigmoid(load(input_part, 3 * i, j) + load(state_part, 3 * i, j))
                update = sigmoid(load(input_part, 3 * i + 1, j) + load(state_part, 3 * i + 1, j))
                recalled, previous = load(state_part, 3 * i + 2, j), load(state, i, j)
                candidate = tanh(load(input_part, 3 * i + 2, j) + reset * recalled)
                new = candidate + update * (previous - candidate)
                store(state, i, j, new)
                store(out, _row_at(offsets, order[i], step, reverse), j, new)
                if len(taped_gates):
                    store(taped_inputs, taped, j, load(fed, i, j))
                    store(taped_states, taped, j, previous)
                    store(taped_gates, 4 * taped + CANDIDATE, j, candidate)
                    store(taped_gates, 4 * taped + RESET, j, reset)
                    store(taped_gates, 4 * taped + UPDATE, j, update)
                    store(taped_gates, 4 * taped + RECALLED, j, recalled)
            taped += 1


@kernel(f"void({LAYOUT}{', f4[:, ::1]' * 11})")
def _backward(
    offsets: Array,
    order: Array,
    reverse: bool,
    d_out: Array,
    input_weight: Array,  # (3 · width, width): candidate, reset, update
    state_weight: Array,  # (3 · width, width): reset, update, candidate
    taped_inputs: Array,
    taped_states: Array,
    gates: Array,  # becomes the gradients of the gates' arguments
    d_state: Array,  # zeros; becomes the first state's gradient, in `order`
    d_inputs: Array,
    d_input_weight: Array,  # these three start as zeros
    d_state_weight: Array,
    d_biases: Array,  # (1, 4 · width)
) -> None:
    sequences, width = d_state.shape
    d_fed, nothing = np.empty((sequences, width), np.float32), np.zeros((1, width), np.float32)
    by_row, ones = gates.reshape(-1, 4 * width), np.ones((1, DEPTH + sequences), np.float32)
    first = end = len(d_out)
    for step in range(offsets[order[0] + 1] - offsets[order[0]] - 1, -1, -1):
        running = _still_running(offsets, order, step)
        first -= running
        for i in range(running):
            at = 4 * (first + i)
            for j in range(0, width, LANES):
                reset, update = load(gates, at + RESET, j), load(gates, at + UPDATE, j)
                candidate, recalled = load(gates, at + CANDIDATE, j), load(gates, at + RECALLED, j)
                d_new = load(d_out, _row_at(offsets, order[i], step, reverse), j) + load(d_state, i, j)
                d_candidate = d_new * (1 - update) * (1 - candidate * candidate)
                d_update = d_new * (load(taped_states, first + i, j) - candidate) * update * (1 - update)
                store(d_state, i, j, d_new * update)
                store(gates, at + CANDIDATE, j, d_candidate)
                store(gates, at + RESET, j, d_candidate * recalled * reset * (1 - reset))
                store(gates, at + UPDATE, j, d_update)
                store(gates, at + RECALLED, j, d_candidate * reset)
        d_gates = by_row[first : first + running]
        multiply_add(d_state[:running], d_gates[:, width:], state_weight, d_state[:running])
        multiply_add(d_fed[:running], d_gates[:, : 3 * width], input_weight, nothing)
        for i in range(running):
            for j in range(0, width, LANES):
                store(d_inputs, _row_at(offsets, order[i], step, reverse), j, load(d_fed, i, j))
        # The weights' gradients, a block of rows at a time, while the rows are still in the cache.
        if end - first > DEPTH - sequences or step == 0:
            block = by_row[first:end]
            multiply_add(d_input_weight, block[:, : 3 * width].T, taped_inputs[first:end], d_input_weight)
            multiply_add(d_state_weight, block[:, width:].T, taped_states[first:end], d_state_weight)
            multiply_add(d_biases, ones[:, : len(block)], block, d_biases)
            end = first


def _arranged(*parameters: Tensor) -> list[Array]:
    """Torch's two weights and two biases, as `_forward` takes them."""
    return [array(parameter.T if parameter.dim() == 2 else parameter[None]) for parameter in parameters]


def _recur(
    at: Segments, reverse: bool, inputs: Tensor, first: Tensor, parameters: list[Array], taping: bool
) -> tuple[Tensor, list[Tensor]]:
    (rows, width), order = inputs.shape, at.longest_first
    out, tape = torch.empty(rows, width), [torch.empty(size * rows * taping, width) for size in (1, 1, 4)]
    results = map(array, [out, *tape])
    _forward(at.offsets, order, reverse, array(inputs), array(first)[order], *parameters, *results)
    return out, tape


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, at: Segments, reverse: bool, inputs: Tensor, first: Tensor, *parameters: Tensor
    ) -> Tensor:
        out, ctx.tape = _recur(at, reverse, inputs, first, _arranged(*parameters), taping=True)
        ctx.save_for_backward(*parameters[:2])
        ctx.layout = at.offsets, at.longest_first, reverse
        return out

    @staticmethod
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        if ctx.tape is None:
            raise RuntimeError("the tuned GRU serves one backward pass; use plain_operations() for more")
        tape, ctx.tape = ctx.tape, None
        (input_weight, state_weight), order, width = ctx.saved_tensors, ctx.layout[1], d_out.shape[1]
        d_first, d_inputs = torch.zeros(len(order), width), torch.empty(d_out.shape)
        d_input_weight, d_state_weight = torch.zeros(2, 3 * width, width)
        d_biases = torch.zeros(4 * width)
        given = d_out, input_weight.roll(width, 0), state_weight, *tape
        wanted = d_first, d_inputs, d_input_weight, d_state_weight, d_biases[None]
        _backward(*ctx.layout, *map(array, given), *map(array, wanted))
        d_weights = d_input_weight.roll(-width, 0), d_state_weight
        d_input_bias, d_state_bias = d_biases[: 3 * width].roll(-width), d_biases[width:]
        return None, None, d_inputs, d_first[np.argsort(order)], *d_weights, d_input_bias, d_state_bias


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
        if not tuned(inputs):
            order = at.mirrored_rows if self.reverse else slice(None)
            return at.unpad(self.plain(at.pad(inputs[order]), first[None].contiguous())[0])[order]
        if not torch.is_grad_enabled():
            return _recur(at, self.reverse, inputs, first, _arranged(*self.parameters()), taping=False)[0]
        return cast(Tensor, _Recurrence.apply(at, self.reverse, inputs, first, *self.parameters()))

    def stepper(self) -> Callable[[Tensor, Tensor], Tensor]:
        """A function from one step's inputs and states to the next states, with no gradient."""
        if not tuned(next(self.parameters())):
            return lambda inputs, states: self.plain(inputs[:, None], states[None])[1][0]
        parameters = _arranged(*self.parameters())

        def step(inputs: Tensor, states: Tensor) -> Tensor:
            at = Segments(np.ones(len(inputs)), inputs.device)
            return _recur(at, False, inputs, states, parameters, taping=False)[0]

        return step
