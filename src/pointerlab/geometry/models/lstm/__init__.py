"""The Ptr-Net paper's sequence-to-sequence baseline."""

from pointerlab.geometry.models.config import SequenceConfig


class LstmConfig(SequenceConfig):
    network, serves_any_n = "model:Lstm", False


CONFIG = LstmConfig
