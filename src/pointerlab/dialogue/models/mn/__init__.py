"""The memory network (Bordes, Boureau and Weston 2017)."""

from typing import ClassVar

from pydantic import PositiveInt

from pointerlab.common.settings import Rate
from pointerlab.dialogue.models.config import DialogueConfig


class MemoryNetworkConfig(DialogueConfig):
    hops: PositiveInt = 3
    unknown_rate: Rate = 0.0

    network, uses_candidates = "model:MemoryNetwork", True
    recipe: ClassVar = {"unknown_rate": 0.02, "learning_rate": 0.004}


CONFIG = MemoryNetworkConfig
