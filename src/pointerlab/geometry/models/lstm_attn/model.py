"""The baseline with input attention, section 2.2: attention blends the encoder's states into d'.

[d; d'] gives the prediction, by a softmax of fixed size, and is fed to the next step.
"""

import torch
from torch import Tensor

from pointerlab.geometry.models.config import SequenceConfig
from pointerlab.geometry.models.sequence import Encoding, SequenceModel, State, attention_vector, by_instance
from pointerlab.kernels.attention import additive_scores
from pointerlab.kernels.linear import Linear


class LstmAttention(SequenceModel):
    def __init__(self, config: SequenceConfig, n: int) -> None:
        super().__init__(config, also_fed=config.width)
        self.w1 = Linear(config.width, config.attention, bias=False)
        self.w2 = Linear(config.width, config.attention, bias=False)
        self.v = attention_vector(config.attention)
        self.output = Linear(2 * config.width, n + 1)
        self.set_start(config)

    def prepare(self, states: Tensor) -> tuple[Tensor, Tensor]:
        return self.w1(states).to(self.v.dtype), states

    def encode(self, points: Tensor) -> tuple[Encoding, State]:
        encoding, (hidden, cell) = super().encode(points)
        return encoding, (hidden, cell, torch.zeros_like(hidden))

    def decode(self, encoding: Encoding, state: State, fed: Tensor) -> tuple[Tensor, State]:
        (_, keys, encoded), (hidden, cell, blended), outputs = encoding, state, []
        for point in fed.split(1):
            _, (hidden, cell) = self.decoder(torch.cat([point.to(blended), blended], 2), (hidden, cell))
            attention = additive_scores(keys, self.w2(by_instance(hidden, encoding)), self.v).softmax(2)
            blended = (attention @ encoded).view(hidden.shape)  # d'_i = Σ_j a_j^i e_j
            outputs.append(torch.cat([hidden, blended], 2))
        scores = self.output(by_instance(torch.cat(outputs), encoding))
        return scores.to(self.v.dtype), (hidden, cell, blended)
