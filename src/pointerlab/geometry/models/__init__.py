"""Geometry models, by the name that `params.yaml` gives them."""

from collections.abc import Callable

from pointerlab.geometry.config import SequenceConfig
from pointerlab.geometry.models.lstm import Lstm
from pointerlab.geometry.models.lstm_attention import LstmAttention
from pointerlab.geometry.models.ptrnet import PtrNet
from pointerlab.geometry.models.sequence import SequenceModel

MODELS: dict[str, Callable[[SequenceConfig, int], SequenceModel]] = {
    "ptrnet": lambda config, n: PtrNet(config),
    "lstm": Lstm,
    "lstm-attn": LstmAttention,
}


def build_model(config: SequenceConfig, n: int) -> SequenceModel:
    """The two baselines serve `n` points only."""
    return MODELS[config.name](config, n)
