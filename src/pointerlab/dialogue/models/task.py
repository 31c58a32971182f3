"""Teaching a model one corpus."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.examples import Examples
from pointerlab.dialogue.data.prepared import TrainingData, read_training_data
from pointerlab.dialogue.models.base import DialogueModel
from pointerlab.dialogue.models.config import DecodingConfig, DialogueConfig
from pointerlab.dialogue.models.decoding import decode
from pointerlab.dialogue.models.folder import DialogueDescription
from pointerlab.dialogue.scoring.metrics import SCORERS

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
        merit: Sequence[str],
    ) -> None:
        """The mean of the metrics that `merit` names, over the dev sets, chooses the checkpoint."""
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


def make_task(
    config: DialogueConfig, data: TrainingData | Path, device: torch.device
) -> tuple[DialogueTask, DialogueDescription]:
    """A new model in its task, and the description to save it with. `data` may be a preprocessed folder."""
    manifest, vocabulary, train, dev = read_training_data(data) if isinstance(data, Path) else data
    description = DialogueDescription(
        model=config,
        conventions=manifest.conventions,
        vocabulary=vocabulary,
        candidates=manifest.candidates if config.uses_candidates else [],
    )
    score = partial(SCORERS[manifest.scorer].score, entities=manifest.types)
    scored = {suffix: ScoredSet(examples, partial(score, gold)) for suffix, (gold, examples) in dev.items()}
    # Dev is decoded as the paper decodes, so that a run's `decoding` can change with no retraining.
    decoding = DecodingConfig(record=manifest.conventions["style"] == "kvret")
    return DialogueTask(
        description.build().to(device), train, scored, decoding, manifest.selection
    ), description
