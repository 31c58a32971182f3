"""The query-reduction network (Seo et al. 2017)."""

from typing import ClassVar

from pydantic import PositiveInt

from pointerlab.common.settings import Rate
from pointerlab.dialogue.models.config import DialogueConfig


class QrnConfig(DialogueConfig):
    layers: PositiveInt = 2
    vector_gates: bool = True
    """A gate for each dimension, and not one for the whole state."""
    unknown_rate: Rate = 0.0

    network, uses_candidates = "model:Qrn", True
    recipe: ClassVar = {"unknown_rate": 0.02, "learning_rate": 0.004}


CONFIG = QrnConfig
