"""What a dialogue model provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.examples import Examples
from pointerlab.dialogue.data.vocabulary import STOP, UNKNOWN
from pointerlab.dialogue.models.batches import Batcher
from pointerlab.dialogue.models.config import DecodingConfig, DialogueConfig
from pointerlab.kernels.dropout import dropout

GENERATED = -1
SLOTS_AT_ONCE = 1 << 13
"""In a batch to decode."""


class Lexicon(NamedTuple):
    words: list[str]
    """The training split's."""
    candidates: Sequence[str] = ()
    """Every reply that a model which chooses among replies may give."""


class Reply(NamedTuple):
    text: str
    sketch: str
    """The text with a tag for each copied word."""
    sources: list[int]
    """For each word, the row of the examples' `slots` that it was copied from, or `GENERATED`."""


class Pointers(NamedTuple):
    rows: Array
    """(slots,): each slot's row of the examples' `slots`."""
    global_pointer: Array
    ungated: Array
    gated: Array
    """Both (sketch words, slots): the local pointer without the global one, and with it."""


Decoder = Callable[[Array], list[Reply]]
"""From the numbers of some turns to their replies."""


class DialogueModel(nn.Module, ABC):
    pads = False
    """Whether a batch costs as much as if every turn were its longest."""
    config: Any
    """A subclass declares its own type. `dropout` and `mask_objects` take their rates from it."""
    unsayable: Tensor
    """(vocabulary,): −∞ for the unknown word, tags and the markers of speaker, turn and position, else 0."""

    def __init__(self, config: DialogueConfig, lexicon: Lexicon) -> None:
        super().__init__()
        self.config, self.lexicon = config, lexicon
        mask = [-torch.inf if " " in word and i != STOP else 0 for i, word in enumerate(lexicon.words)]
        self.register_buffer("unsayable", torch.tensor(mask), persistent=False)

    @abstractmethod
    def losses(self, batcher: Batcher, turns: Array) -> dict[str, Tensor]:
        """`loss` is minimised; any others are logged."""

    @abstractmethod
    def decoder(self, batcher: Batcher, config: DecodingConfig) -> Decoder:
        """It sees no reply of the turn that it answers, or of a later one."""

    def pointers(self, batcher: Batcher, config: DecodingConfig, turn: int) -> Pointers | None:
        """For the report, from a model that has a global pointer over its slots."""
        return None

    def batcher(self, examples: Examples) -> Batcher:
        return Batcher(examples, len(self.lexicon.words), next(self.parameters()).device)

    def dropout(self, values: Tensor) -> Tensor:
        return dropout(values, self.config.dropout if self.training else 0)

    def mask_objects(self, tokens: Tensor) -> Tensor:
        """In training, the first token of some rows of `tokens` becomes the unknown word."""
        if not self.training:
            return tokens
        masked = tokens.clone()
        hidden = torch.rand(len(tokens), device=tokens.device) < self.config.unknown_rate
        masked[:, 0].masked_fill_(hidden, UNKNOWN)
        return masked
