"""What a dialogue model's folder says of it, and the model that this describes."""

from pkgutil import resolve_name
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from pointerlab.common.settings import Settings
from pointerlab.dialogue.data.vocabulary import RESERVED
from pointerlab.dialogue.models.base import DialogueModel, Lexicon
from pointerlab.dialogue.models.config import AnyDialogueConfig


class DialogueDescription(Settings):
    model: AnyDialogueConfig
    conventions: dict[str, Any]
    vocabulary: Annotated[list[str], Field(min_length=len(RESERVED))]
    candidates: list[str]

    def build(self) -> DialogueModel:
        network: type[DialogueModel] = resolve_name(self.model.network_path())
        return network(self.model, Lexicon(self.vocabulary, self.candidates))

    @model_validator(mode="after")
    def _tidy(self) -> Self:
        if len(set(self.vocabulary)) < len(self.vocabulary):
            raise ValueError("vocabulary: a word is listed twice")
        if self.model.tells_unseen_words_apart:
            self.conventions.pop("stand_ins", None)
        return self
