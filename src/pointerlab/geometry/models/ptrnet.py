"""The Pointer Network of Vinyals, Fortunato and Jaitly (2015), section 2.3.

The output distribution is the attention itself. Position 0 stands for the end of the output, and positions 1
to n for the points. A batch has one n, so nothing on the input side is padded.

Shapes: B instances, n points, T output steps, W hypotheses an instance.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from pointerlab.geometry.config import PtrNetConfig
from pointerlab.geometry.instances import END
from pointerlab.kernels.attention import additive_scores
from pointerlab.kernels.linear import Linear

UNIT_VARIANCE = 12**0.5


class Encoding(NamedTuple):
    inputs: Tensor
    """(B, n + 1, embedding): what the decoder is fed after each position. Row `END` starts it."""
    keys: Tensor
    """(B, n + 1, attention): W1 e_j"""


State = tuple[Tensor, Tensor]
"""The decoder's hidden state and cell, each (1, rows, width)."""


class PtrNet(nn.Module):
    def __init__(self, config: PtrNetConfig) -> None:
        super().__init__()
        self.embed = nn.Linear(2, config.embedding)
        self.marker = nn.Parameter(torch.randn(config.embedding))
        self.encoder = nn.LSTM(config.embedding, config.width)
        self.decoder = nn.LSTM(config.embedding, config.width)
        self.w1 = Linear(config.width, config.attention, bias=False)
        self.w2 = Linear(config.width, config.attention, bias=False)
        # The scores are bounded by v, so a small one keeps the attention flat for many steps.
        self.v = nn.Parameter(4 * torch.randn(config.attention) / config.attention**0.5)
        if config.uniform_init:
            for parameter in self.parameters():
                nn.init.uniform_(parameter, -config.uniform_init, config.uniform_init)

    def encode(self, points: Tensor) -> tuple[Encoding, State]:
        """`points` is (B, n, 2), in the unit square."""
        # In full precision: bf16 has only 256 values for a coordinate.
        with torch.autocast("cpu", enabled=False), torch.autocast("cuda", enabled=False):
            embedded = self.embed((points - 0.5) * UNIT_VARIANCE)
        inputs = torch.cat([self.marker.expand(len(points), 1, -1), embedded], 1)
        # The encoder reads the marker last, so the state that stands for the end has seen every point.
        states, last = self.encoder(inputs.transpose(0, 1).roll(-1, 0))  # (n + 1, B, width): e_j
        keys = self.w1(states).transpose(0, 1)
        return Encoding(inputs, torch.cat([keys[:, -1:], keys[:, :-1]], 1)), last

    def point(self, encoding: Encoding, states: Tensor) -> Tensor:
        """u_j^i = v · tanh(W1 e_j + W2 d_i), from (B, T, width) to (B, T, n + 1)."""
        return additive_scores(encoding.keys, self.w2(states), self.v)

    def forward(self, points: Tensor, labels: Tensor) -> Tensor:
        """The scores (B, T, n + 1) of each step, given the labels (B, T) before it."""
        encoding, state = self.encode(points)
        previous = functional.pad(labels[:, :-1], (1, 0), value=END)
        states, _ = self.decoder(_fed(encoding, previous).transpose(0, 1), state)
        return self.point(encoding, states.transpose(0, 1))

    def loss(self, points: Tensor, labels: Tensor) -> Tensor:
        """The mean over instances of −log p(C | P), the end included."""
        surprise = -self(points, labels).log_softmax(-1).gather(2, labels[..., None])[..., 0]
        unfinished = functional.pad(labels[:, :-1] != END, (1, 0), value=True)
        mean: Tensor = (surprise * unfinished).sum() / len(points)
        return mean

    def step(self, encoding: Encoding, state: State, previous: Tensor) -> tuple[Tensor, State]:
        """Log-probabilities (B, W, n + 1) of what follows `previous` (B, W). The state has B · W rows."""
        states, state = self.decoder(_fed(encoding, previous).flatten(0, 1)[None], state)
        return self.point(encoding, states.view(*previous.shape, -1)).log_softmax(-1), state


def _fed(encoding: Encoding, positions: Tensor) -> Tensor:
    return encoding.inputs.gather(1, positions[..., None].expand(-1, -1, encoding.inputs.shape[2]))
