"""The parameters that dialogue models share, and those of their decoding."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field, PositiveInt, SerializeAsAny

from pointerlab.common.registry import Registry
from pointerlab.common.settings import Settings, chosen_by
from pointerlab.training.config import ModelConfig

MOST_DRAFTS = 256


class DialogueConfig(ModelConfig):
    recipe: ClassVar[Mapping[str, Any]] = {"learning_rate": 0.004, "weight_decay": 0.1}
    uses_candidates: ClassVar[bool] = False
    copies: ClassVar[bool] = False
    """Whether the model can say a word that is not in its vocabulary."""
    tells_unseen_words_apart: ClassVar[bool] = False


MODELS = Registry[type[DialogueConfig]]("CONFIG", "pointerlab.dialogue.models", folders=True)
AnyDialogueConfig = Annotated[SerializeAsAny[DialogueConfig], chosen_by("name", MODELS)]


class DecodingConfig(Settings):
    record: bool = False
    """R: copy no slot twice in a reply."""
    match_relations: bool = False
    """Not in the paper: where KB lines have a tag's type as their relation, GLMP copies from no other."""
    drafts: Annotated[int, Field(ge=1, le=MOST_DRAFTS)] = 1
    """Above 1, `glmp-plus` samples this many replies and gives the one most like the others."""
    longest_reply: PositiveInt = 100
