"""Dialogue models, by the name that `params.yaml` gives them."""

from pointerlab.dialogue.models.glmp import Glmp

MODELS = {"glmp": Glmp}
