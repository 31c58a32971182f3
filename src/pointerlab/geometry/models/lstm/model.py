"""The sequence-to-sequence baseline, section 2.1: a softmax of fixed size on the decoder's state."""

from torch import Tensor

from pointerlab.geometry.models.config import SequenceConfig
from pointerlab.geometry.models.sequence import Encoding, SequenceModel, State, by_instance
from pointerlab.kernels.linear import Linear


class Lstm(SequenceModel):
    def __init__(self, config: SequenceConfig, n: int) -> None:
        super().__init__(config)
        self.output = Linear(config.width, n + 1)
        self.set_start(config)

    def decode(self, encoding: Encoding, state: State, fed: Tensor) -> tuple[Tensor, State]:
        states, state = self.decoder(fed, state)
        return self.output(by_instance(states, encoding)).to(self.marker.dtype), state
