"""The Pointer Network (Vinyals, Fortunato and Jaitly 2015)."""

from pointerlab.geometry.models.config import SequenceConfig


class PtrNetConfig(SequenceConfig):
    network = "model:PtrNet"


CONFIG = PtrNetConfig
