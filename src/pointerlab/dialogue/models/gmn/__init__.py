"""The gated memory network (Liu and Perez 2017)."""

from pointerlab.dialogue.models.mn import MemoryNetworkConfig


class GatedConfig(MemoryNetworkConfig):
    network = "model:GatedMemoryNetwork"


CONFIG = GatedConfig
