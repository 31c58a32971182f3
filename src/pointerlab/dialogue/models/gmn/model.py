"""The gated memory network (Liu and Perez 2017, section 3), with a gate of its own for each hop."""

from torch import Tensor, nn

from pointerlab.dialogue.models.base import Lexicon
from pointerlab.dialogue.models.mn import MemoryNetworkConfig
from pointerlab.dialogue.models.mn.model import MemoryNetwork
from pointerlab.kernels.linear import Linear


class GatedMemoryNetwork(MemoryNetwork):
    def __init__(self, config: MemoryNetworkConfig, lexicon: Lexicon) -> None:
        super().__init__(config, lexicon)
        self.gates = nn.ModuleList(Linear(config.width, config.width) for _ in range(config.hops))

    def next_query(self, hop: int, query: Tensor, read_out: Tensor) -> Tensor:
        """u^(k+1) = o^k ⊙ T^k(u^k) + u^k ⊙ (1 − T^k(u^k))"""
        return query.lerp(read_out, self.gates[hop](query).sigmoid())
