"""Teaching a model one corpus."""

from collections.abc import Callable
from statistics import fmean
from typing import NamedTuple

import numpy as np
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.examples import Examples
from pointerlab.dialogue.models.base import DialogueModel
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.decoding import decode

BATCHES_A_POOL = 4
"""For a model that pads, this many batches are sorted by length together. More would make batches alike."""


class ScoredSet(NamedTuple):
    examples: Examples
    score: Callable[[list[str]], dict[str, float]]


class DialogueTask:
    gains_from_bf16 = False

    def __init__(
        self,
        model: DialogueModel,
        train: Examples,
        dev: dict[str, ScoredSet],
        decoding: DecodingConfig,
        merit: list[str],
    ) -> None:
        """A checkpoint's merit is the mean of the metrics that `merit` names, over the dev sets."""
        self.model, self.dev, self.decoding, self.merit = model, dev, decoding, merit
        self.batcher = model.batcher(train)

    def batches(self, size: int, random: np.random.Generator) -> list[Array]:
        count = len(self.batcher.examples)
        order = random.permutation(count)
        if not self.model.pads:
            return np.array_split(order, -(-count // size))
        pools = np.arange(count) // (size * BATCHES_A_POOL)
        order = order[np.lexsort([self.batcher.transcripts.word_count[order], pools])]
        batches = np.array_split(order, -(-count // size))
        return [batches[index] for index in random.permutation(len(batches))]

    def losses(self, batch: Array) -> dict[str, Tensor]:
        return self.model.losses(self.batcher, batch)

    def validate(self) -> tuple[float, dict[str, float]]:
        """`dev` maps a suffix for its metrics' names to each set."""
        scores = {
            metric + suffix: value
            for suffix, dev in self.dev.items()
            for metric, value in dev.score(
                [r.text for r in decode(self.model, dev.examples, self.decoding)]
            ).items()
        }
        return fmean(scores[metric + suffix] for metric in self.merit for suffix in self.dev), scores
