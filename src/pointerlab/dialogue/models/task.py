"""The training task for a dialogue model: batches, losses and dev metrics."""

from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.prepared import TrainingData, read_training_data
from pointerlab.dialogue.models.base import DialogueModel
from pointerlab.dialogue.models.config import DecodingConfig, DialogueConfig
from pointerlab.dialogue.models.decoding import decode
from pointerlab.dialogue.models.folder import DialogueDescription
from pointerlab.dialogue.scoring.metrics import SCORERS

BATCHES_A_POOL = 4
"""For a model that pads, this many batches are sorted by length together. More would make batches alike."""


class DialogueTask:
    gains_from_bf16 = False

    def __init__(self, model: DialogueModel, data: TrainingData) -> None:
        self.model, self.data = model, data
        self.batcher = model.batcher(data.train)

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
        """The mean of the manifest's `selection` metrics, over the dev sets, chooses the checkpoint."""
        manifest, dev, scores = self.data.manifest, self.data.dev, {}
        # Dev is decoded as the paper decodes, so that a run's `decoding` can change with no retraining.
        decoding = DecodingConfig(record=manifest.conventions["style"] == "kvret")
        for suffix, (gold, examples) in dev.items():
            replies = [reply.text for reply in decode(self.model, examples, decoding)]
            for metric, value in SCORERS[manifest.scorer].score(gold, replies, manifest.types).items():
                scores[metric + suffix] = value
        return fmean(scores[metric + suffix] for metric in manifest.selection for suffix in dev), scores


def make_task(
    config: DialogueConfig, data: TrainingData | Path, device: torch.device
) -> tuple[DialogueTask, DialogueDescription]:
    """A new model in its task, and the description to save it with. `data` may be a preprocessed folder."""
    data = read_training_data(data) if isinstance(data, Path) else data
    candidates = data.manifest.candidates if config.uses_candidates else []
    description = DialogueDescription(
        model=config, conventions=data.manifest.conventions, vocabulary=data.vocabulary, candidates=candidates
    )
    return DialogueTask(description.build().to(device), data), description
