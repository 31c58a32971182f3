"""Geometry models, by the name that `params.yaml` gives them."""

from collections.abc import Callable

from pointerlab.geometry.config import AnyGeometryConfig, PlusConfig, SequenceConfig
from pointerlab.geometry.models.delaunay_plus import DelaunayPlus
from pointerlab.geometry.models.hull_plus import HullPlus
from pointerlab.geometry.models.lstm import Lstm
from pointerlab.geometry.models.lstm_attention import LstmAttention
from pointerlab.geometry.models.model import GeometryModel
from pointerlab.geometry.models.ptrnet import PtrNet
from pointerlab.geometry.models.tsp_plus import TspPlus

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
