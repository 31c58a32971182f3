"""A dialogue run: its model, its training task and its tests."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch

from pointerlab.dialogue.config import GreedyConfig
from pointerlab.dialogue.corpus import read_corpus
from pointerlab.dialogue.decoding import decode
from pointerlab.dialogue.entities import read_kvret_entities
from pointerlab.dialogue.examples import load_examples
from pointerlab.dialogue.metrics import score_babi, score_smd
from pointerlab.dialogue.models import MODELS
from pointerlab.dialogue.task import DialogueTask, ScoredSet
from pointerlab.files import write_lines
from pointerlab.pipeline.params import BabiData, DialogueData, DialogueRun, SmdData
from pointerlab.reporting.records import Score
from pointerlab.training.weights import load_weights, read_description


@dataclass(frozen=True)
class DialogueExperiment:
    run: DialogueRun
    data: DialogueData
    folder: Path
    trained_on = ""

    @property
    def task_name(self) -> str:
        if isinstance(self.data, BabiData):
            return f"babi{self.data.task}"
        return "smd" if isinstance(self.data, SmdData) else "restaurants"

    def task(self, device: torch.device) -> tuple[DialogueTask, dict[str, Any]]:
        """A new model in its task, and the description to save it with."""
        train, smd = load_examples(self.folder / "train.safetensors"), isinstance(self.data, SmdData)
        model = MODELS[self.run.model.name](self.run.model, len(train.words)).to(device)
        dev = {suffix: self._split(f"dev{suffix}") for suffix in ([""] if smd else ["", "_oov"])}
        # Dev is decoded as the paper decodes, so that a run's `decoding` can change with no retraining.
        merit = ["bleu", "entity_f1"] if smd else ["response_accuracy"]
        task = DialogueTask(model, train, dev, GreedyConfig(record=smd), merit)
        return task, {"model": self.run.model.model_dump(), "vocabulary": train.words}

    def evaluate(
        self, model_folder: Path, predictions: Path, device: torch.device
    ) -> dict[str, dict[str, Score]]:
        vocabulary = read_description(model_folder)["vocabulary"]
        model = MODELS[self.run.model.name](self.run.model, len(vocabulary)).to(device)
        load_weights(model_folder, model)
        scores: dict[str, dict[str, Score]] = {}
        for split in ["test"] if isinstance(self.data, SmdData) else ["test", "oov"]:
            test = self._split(split)
            replies, sketches = zip(*decode(model, test.examples, self.run.decoding), strict=True)
            write_lines(predictions / f"{split}.txt", replies)
            write_lines(predictions / f"{split}-sketches.txt", sketches)
            scores[split] = dict(test.score(list(replies)))
        return scores

    def _split(self, split: str) -> ScoredSet:
        examples = load_examples(self.folder / f"{split}.safetensors")
        gold = read_corpus(self.folder / f"{split}.txt")
        if isinstance(self.data, SmdData):
            entities = read_kvret_entities(self.folder / "kvret_entities.json")
            return ScoredSet(examples, partial(score_smd, gold, entities=entities))
        return ScoredSet(examples, partial(score_babi, gold))
