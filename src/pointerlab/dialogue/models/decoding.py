"""A model's reply to each turn of a corpus."""

import numpy as np
import torch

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
    # Turns of like size share a batch, the largest first.
    sizes = examples.slot_count
    order = np.argsort(-sizes, kind="stable")
    while len(order):
        count = min(max(slots_at_once // sizes[order[0]], 1), turns_at_once or len(order))
        turns, order = order[:count], order[count:]
        replies.update(zip(turns.tolist(), reply(turns), strict=True))
    return [replies[turn] for turn in range(len(examples))]
