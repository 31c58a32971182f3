"""Greedy decoding for the baselines that write a reply word by word, entities included."""

from collections.abc import Callable

import numpy as np
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.vocabulary import START, STOP
from pointerlab.dialogue.models.base import GENERATED, Reply
from pointerlab.dialogue.models.batches import Batcher
from pointerlab.kernels.dispatch import on_device

COPIED = "@copy"

Step = Callable[[Tensor], tuple[Array, Array | int]]
"""From each turn's last token to its next word, of the examples' `words`, and that word's source."""


def likeliest(scores: Tensor) -> Array:
    return scores.max(1).indices.cpu().numpy()


def write(step: Step, batcher: Batcher, count: int, longest: int) -> list[Reply]:
    written, sources = np.full((2, longest + 1, count), STOP)
    words, stopped = np.full(count, START), np.zeros(count, bool)
    for place in range(longest):
        words, sources[place] = step(on_device(batcher.known(words), batcher.device))
        written[place], stopped = words, stopped | (words == STOP)
        if stopped.all():
            break
    replies, spelling = [], batcher.examples.words
    for turn, length in enumerate((written == STOP).argmax(0)):
        text, rows = [spelling[word] for word in written[:length, turn]], sources[:length, turn].tolist()
        sketch = [word if row == GENERATED else COPIED for word, row in zip(text, rows, strict=True)]
        replies.append(Reply(" ".join(text), " ".join(sketch), rows))
    return replies
