"""What the three models of Vinyals, Fortunato and Jaitly (2015) share: two LSTMs and the loss (section 2.1).

Position 0 stands for the end of the output, and positions 1 to n for the points. A batch has one n, so
nothing on the input side is padded.

Shapes: B instances, n points, T output steps, W hypotheses an instance.
"""

from abc import abstractmethod

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.instances import END, Solution
from pointerlab.geometry.models.base import GeometryModel
from pointerlab.geometry.models.beam import beam_search
from pointerlab.geometry.models.config import BeamConfig, SequenceConfig
from pointerlab.geometry.problems.base import Problem

UNIT_VARIANCE = 12**0.5
WIDEST_DEFAULT_BEAM = 8
PAIRS_AN_INSTANCE = 1 << 22
"""Each hypothesis scores about n² pairs. Past this many, a large instance gets fewer views and beams."""

Encoding = tuple[Tensor, ...]
"""Each (B, n + 1, ·). The first is what the decoder is fed after each position; its row `END` starts it."""

State = tuple[Tensor, ...]
"""Each (1, rows, width). The first two are the decoder's hidden state and cell."""


class SequenceModel(GeometryModel):
    gains_from_bf16 = True
    advice = "; a wider --beam may find one"

    def __init__(self, config: SequenceConfig, *, also_fed: int = 0) -> None:
        super().__init__()
        self.embed = nn.Linear(2, config.embedding)
        self.marker = nn.Parameter(torch.randn(config.embedding))
        self.encoder = nn.LSTM(config.embedding, config.width)
        self.decoder = nn.LSTM(config.embedding + also_fed, config.width)

    @torch.no_grad()
    def set_start(self, config: SequenceConfig) -> None:
        """To be called once every weight exists."""
        if config.uniform_init:
            for parameter in self.parameters():
                nn.init.uniform_(parameter, -config.uniform_init, config.uniform_init)
        keeping = config.gate_spread * torch.linspace(0.02, 0.98, config.width).logit()
        for lstm in self.encoder, self.decoder:
            lstm.get_parameter("bias_ih_l0")[: 2 * config.width] += torch.cat([-keeping, keeping])

    def prepare(self, states: Tensor) -> tuple[Tensor, ...]:
        """What the decoder needs of the encoder's states e_j (n + 1, B, width), in the same layout."""
        return ()

    @abstractmethod
    def decode(self, encoding: Encoding, state: State, fed: Tensor) -> tuple[Tensor, State]:
        """From the inputs (T, B · W, embedding) to the scores (B, T · W, n + 1), where T or W is 1."""

    def encode(self, points: Tensor) -> tuple[Encoding, State]:
        """`points` is (B, n, 2), in the unit square."""
        # In full precision: bf16 has only 256 values for a coordinate.
        with torch.autocast("cpu", enabled=False), torch.autocast("cuda", enabled=False):
            embedded = self.embed((points - 0.5) * UNIT_VARIANCE)
        inputs = torch.cat([self.marker.expand(len(points), 1, -1), embedded], 1)
        # The encoder reads the marker last, so the state that stands for the end has seen every point.
        states, last = self.encoder(inputs.transpose(0, 1).roll(-1, 0))
        parts = (part.transpose(0, 1) for part in self.prepare(states))
        return (inputs, *(torch.cat([part[:, -1:], part[:, :-1]], 1) for part in parts)), last

    def forward(self, points: Tensor, labels: Tensor) -> Tensor:
        """The scores (B, T, n + 1) of each step, given the labels (B, T) before it."""
        encoding, state = self.encode(points)
        previous = functional.pad(labels[:, :-1], (1, 0), value=END)
        return self.decode(encoding, state, _fed(encoding, previous).transpose(0, 1))[0]

    def loss(self, points: Tensor, labels: Tensor) -> Tensor:
        """The mean over instances of −log p(C | P), the end included."""
        losses: Tensor = -self(points, labels).log_softmax(-1).gather(2, labels[..., None])[..., 0]
        unfinished = functional.pad(labels[:, :-1] != END, (1, 0), value=True)
        return (losses * unfinished).sum() / len(points)

    def step(self, encoding: Encoding, state: State, previous: Tensor) -> tuple[Tensor, State]:
        """Log-probabilities (B, W, n + 1) of what follows `previous` (B, W). The state has B · W rows."""
        scores, state = self.decode(encoding, state, _fed(encoding, previous).flatten(0, 1)[None])
        return scores.log_softmax(-1), state

    def solve(self, problem: Problem, points: Array, decoding: BeamConfig) -> list[Solution]:
        return beam_search(self, problem, points, decoding.beam)

    def attempts(self, problem: Problem, points: Array, beam: int | None) -> list[list[Solution]]:
        """The model sees each instance rotated and mirrored in up to eight ways."""
        count, n, _ = points.shape
        hypotheses = max(PAIRS_AN_INSTANCE // n**2, 1)
        width = beam or min(WIDEST_DEFAULT_BEAM, max(hypotheses // 8, 1))
        centred, signs = points - 0.5, (1, -1)
        turned = [centred[..., ::order] * [x, y] + 0.5 for order in signs for x in signs for y in signs]
        found = beam_search(self, problem, np.concatenate(turned[:hypotheses]), width, valid_only=True)
        return [found[index::count] for index in range(count)]


def by_instance(states: Tensor, encoding: Encoding) -> Tensor:
    """The decoder's states (T, B · W, width) as (B, T · W, width)."""
    return states.transpose(0, 1).reshape(len(encoding[0]), -1, states.shape[2])


def attention_vector(length: int) -> nn.Parameter:
    # The scores are bounded by v, so a small one keeps the attention flat for many steps.
    return nn.Parameter(4 * torch.randn(length) / length**0.5)


def _fed(encoding: Encoding, positions: Tensor) -> Tensor:
    return encoding[0].gather(1, positions[..., None].expand(-1, -1, encoding[0].shape[2]))
