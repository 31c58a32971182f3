"""The Pointer Network, section 2.3: the output distribution is the attention itself."""

from torch import Tensor

from pointerlab.geometry.models.config import SequenceConfig
from pointerlab.geometry.models.sequence import Encoding, SequenceModel, State, attention_vector, by_instance
from pointerlab.kernels.attention import additive_scores
from pointerlab.kernels.linear import Linear


class PtrNet(SequenceModel):
    def __init__(self, config: SequenceConfig, n: int) -> None:
        super().__init__(config)
        self.w1 = Linear(config.width, config.attention, bias=False)
        self.w2 = Linear(config.width, config.attention, bias=False)
        self.v = attention_vector(config.attention)
        self.set_start(config)

    def prepare(self, states: Tensor) -> tuple[Tensor]:
        return (self.w1(states),)

    def decode(self, encoding: Encoding, state: State, fed: Tensor) -> tuple[Tensor, State]:
        """u_j^i = v · tanh(W1 e_j + W2 d_i)"""
        _, keys = encoding
        states, state = self.decoder(fed, state)
        return additive_scores(keys, self.w2(by_instance(states, encoding)), self.v), state
