"""Torch's LSTM over sequences of unequal length. Packing them would lose oneDNN's fused form."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from pointerlab.kernels.segments import Segments

SATURATING = 1e4

State = tuple[Tensor, Tensor]
"""The hidden state and the cell, each (sequences, width)."""


class LSTM(nn.Module):
    """One layer and one direction, as wide as its input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.plain = nn.LSTM(width, width)

    def forward(self, inputs: Tensor, at: Segments, first: State | None = None) -> tuple[Tensor, State]:
        """The hidden state at each row of `inputs` (rows, width), and each sequence's last state."""
        width, (input_weight, *others) = inputs.shape[1], self.plain.parameters()
        # One more input, which is 1 past a sequence's end. It shuts the input gate and opens the forget
        # gate, so the cell stays exactly as it was.
        padded = torch.cat([at.pad(inputs), ~at.present[..., None]], 2).transpose(0, 1)
        holding = inputs.new_ones(width) * SATURATING
        column = functional.pad(torch.cat([-holding, holding]), (0, 2 * width))
        weights = [torch.cat([input_weight, column[:, None]], 1), *others]
        start = [part[None] for part in first or [inputs.new_zeros(len(at), width)] * 2]
        states, _, cell = torch.lstm(padded, start, weights, True, 1, 0.0, self.training, False, False)
        states = at.unpad(states.transpose(0, 1))
        return states, (states.index_select(0, at.last_rows), cell[0])
