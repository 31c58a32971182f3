"""A model's reply to each turn of a corpus."""

from collections.abc import Iterator

import numpy as np
import torch

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.examples import Examples
from pointerlab.dialogue.models.base import SLOTS_AT_ONCE, DialogueModel, Reply
from pointerlab.dialogue.models.config import DecodingConfig


@torch.inference_mode()
def decode(
    model: DialogueModel,
    examples: Examples,
    config: DecodingConfig,
    slots_at_once: int = SLOTS_AT_ONCE,
    turns_at_once: int | None = None,
) -> list[Reply]:
    """A reply to each turn, from its memory alone."""
    reply = model.decoder(model.batcher(examples), config)
    replies: dict[int, Reply] = {}
    for turns in _of_like_size(examples.slot_count, slots_at_once, turns_at_once or len(examples)):
        replies.update(zip(turns.tolist(), reply(turns), strict=True))
    return [replies[turn] for turn in range(len(examples))]


def _of_like_size(sizes: Array, budget: int, most: int) -> Iterator[Array]:
    order = np.argsort(-sizes, kind="stable")
    while len(order):
        count = min(max(budget // sizes[order[0]], 1), most)
        yield order[:count]
        order = order[count:]
