"""Geometry models, by the name that `params.yaml` gives them."""

from collections.abc import Callable

from pointerlab.geometry.models.base import GeometryModel
from pointerlab.geometry.models.config import AnyGeometryConfig, PlusConfig, SequenceConfig
from pointerlab.geometry.models.lstm.model import Lstm
from pointerlab.geometry.models.lstm_attn.model import LstmAttention
from pointerlab.geometry.models.ptrnet.model import PtrNet
from pointerlab.geometry.models.ptrnet_plus.delaunay import DelaunayPlus
from pointerlab.geometry.models.ptrnet_plus.hull import HullPlus
from pointerlab.geometry.models.ptrnet_plus.tsp import TspPlus

MODELS: dict[str, Callable[[SequenceConfig, int], GeometryModel]] = {
    "ptrnet": lambda config, n: PtrNet(config),
    "lstm": Lstm,
    "lstm-attn": LstmAttention,
}
PLUS: dict[str, Callable[[PlusConfig], GeometryModel]] = {
    "hull": HullPlus,
    "delaunay": DelaunayPlus,
    "tsp": TspPlus,
}
"""`ptrnet-plus`, by problem."""


def build_model(config: AnyGeometryConfig, problem: str, n: int) -> GeometryModel:
    """The two baselines serve `n` points only."""
    return PLUS[problem](config) if isinstance(config, PlusConfig) else MODELS[config.name](config, n)
