"""The Ptr-Net paper's baseline with input attention."""

from pointerlab.geometry.models.config import SequenceConfig


class LstmAttentionConfig(SequenceConfig):
    network, serves_any_n = "model:LstmAttention", False


CONFIG = LstmAttentionConfig
