"""Teaching a model one corpus."""

from collections.abc import Callable
from statistics import fmean
from typing import NamedTuple

import numpy as np
from torch import Tensor

from pointerlab.arrays import Array
from pointerlab.dialogue.batches import Batcher
from pointerlab.dialogue.config import GreedyConfig
from pointerlab.dialogue.decoding import decode
from pointerlab.dialogue.examples import Examples
from pointerlab.dialogue.models.glmp import Glmp


class ScoredSet(NamedTuple):
    examples: Examples
    score: Callable[[list[str]], dict[str, float]]


class DialogueTask:
    gains_from_bf16 = False

    def __init__(
        self,
        model: Glmp,
        train: Examples,
        dev: dict[str, ScoredSet],
        decoding: GreedyConfig,
        merit: list[str],
    ) -> None:
        """A checkpoint's merit is the mean of the metrics that `merit` names, over the dev sets."""
        self.model, self.dev, self.decoding, self.merit = model, dev, decoding, merit
        self.batcher = Batcher(train, len(model.embedding), model.embedding.device)

    def batches(self, size: int, random: np.random.Generator) -> list[Array]:
        count = len(self.batcher.examples)
        return np.array_split(random.permutation(count), -(-count // size))

    def losses(self, batch: Array) -> dict[str, Tensor]:
        return self.model.losses(self.batcher.context(batch), self.batcher.targets(batch))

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
