"""The choice among several drafts of a reply: the one that agrees most with them all (minimum Bayes risk)."""

import numpy as np

from pointerlab.common.arrays import Array

ORDERS = 4
COPY_WEIGHT = 2.0
NEITHER_COPIES = 0.25
"""The overlap of two drafts that copy nothing. At 0, needless values would be favoured."""


def most_typical(words: Array, lengths: Array, copied: Array) -> int:
    """Agreement is the overlap of phrases of up to four words, plus that of the copied values.

    `words` and `copied` are (drafts, places).
    """
    if len(words) == 1:
        return 0
    words, copied = words[:, : lengths.max() + 1], copied[:, : lengths.max() + 1]
    left = lengths[:, None] - np.arange(words.shape[1])
    copied = copied & (left > 0)
    bare = ~copied.any(1)
    agreement = COPY_WEIGHT * (_overlap(words, copied) + NEITHER_COPIES * bare * bare.mean())
    phrases = np.zeros_like(words)
    for order in range(ORDERS):
        phrases = phrases * 1_000_003 + np.roll(words, -order, 1)  # A hash, which may wrap round.
        agreement += _overlap(phrases, left > order) / ORDERS
    return int(agreement.argmax())


def _overlap(items: Array, counted: Array) -> Array:
    """Each draft's mean Dice coefficient with the drafts."""
    distinct, numbers = np.unique(items[counted], return_inverse=True)
    has = np.zeros((len(items), len(distinct)), np.float32)
    has[counted.nonzero()[0], numbers] = 1
    sizes = has.sum(1)
    return np.asarray((2 * (has @ has.T) / np.maximum(sizes[:, None] + sizes, 1)).mean(1))
