"""Geometry models, by the name that `params.yaml` gives them."""

from pointerlab.geometry.models.ptrnet import PtrNet

MODELS = {"ptrnet": PtrNet}
