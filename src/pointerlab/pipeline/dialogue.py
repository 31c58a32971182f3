"""A dialogue run: its model, its training task and its tests."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch

from pointerlab.dialogue.config import GreedyConfig
from pointerlab.dialogue.conventions import conventions_of
from pointerlab.dialogue.corpus import Dialogue, read_candidates, read_corpus
from pointerlab.dialogue.decoding import decode
from pointerlab.dialogue.entities import read_kvret_entities
from pointerlab.dialogue.examples import Examples, load_examples
from pointerlab.dialogue.inspection import memory_picture, worst_turns
from pointerlab.dialogue.metrics import summarise_babi, summarise_smd, tally_babi, tally_smd
from pointerlab.dialogue.models import MODELS
from pointerlab.dialogue.models.glmp import Glmp
from pointerlab.dialogue.models.model import Lexicon
from pointerlab.dialogue.task import DialogueTask, ScoredSet
from pointerlab.loading import DialogueDescription, load_responder
from pointerlab.pipeline.evaluation import WORST_CASES, SplitResult
from pointerlab.pipeline.params import DialogueData, DialogueRun, SmdData
from pointerlab.tally import Tally, totals


@dataclass(frozen=True)
class DialogueExperiment:
    run: DialogueRun
    data: DialogueData
    folder: Path
    trained_on = ""

    @property
    def is_smd(self) -> bool:
        return isinstance(self.data, SmdData)

    def task(self, device: torch.device) -> tuple[DialogueTask, DialogueDescription]:
        """A new model in its task, and the description to save it with."""
        train, kind = load_examples(self.folder / "train.safetensors"), MODELS[self.run.model.name]
        candidates = read_candidates(self.folder / "candidates.txt") if kind.uses_candidates else []
        model = kind(self.run.model, Lexicon(train.words, candidates)).to(device)
        dev = {suffix: self._dev(f"dev{suffix}") for suffix in ([""] if self.is_smd else ["", "_oov"])}
        # Dev is decoded as the paper decodes, so that a run's `decoding` can change with no retraining.
        merit = ["bleu", "entity_f1"] if self.is_smd else ["response_accuracy"]
        task = DialogueTask(model, train, dev, GreedyConfig(record=self.is_smd), merit)
        conventions = conventions_of(read_corpus(self.folder / "train.txt"))
        return task, DialogueDescription.of(self.run.model, model, conventions)

    @torch.inference_mode()
    def evaluate(self, model_folder: Path, device: torch.device) -> dict[str, SplitResult]:
        model = load_responder(model_folder, device).model
        splits = {}
        for split in ["test"] if self.is_smd else ["test", "oov"]:
            gold, examples, tally_of = self._split(split)
            replies = decode(model, examples, self.run.decoding)
            lines = {"": [reply.text for reply in replies], "-sketches": [reply.sketch for reply in replies]}
            tally = tally_of(lines[""])
            splits[split] = SplitResult(
                tally, lines, worst_turns(model, gold, examples, replies, tally, WORST_CASES)
            )
        if self.is_smd and isinstance(model, Glmp):
            splits["test"].picture.update(memory_picture(model, self.run.decoding))
        return splits

    def _dev(self, split: str) -> ScoredSet:
        (_, examples, tally_of), summarise = (
            self._split(split),
            summarise_smd if self.is_smd else summarise_babi,
        )
        return ScoredSet(examples, lambda replies: summarise(totals(tally_of(replies))))

    def _split(self, split: str) -> tuple[list[Dialogue], Examples, Callable[[list[str]], Tally]]:
        examples = load_examples(self.folder / f"{split}.safetensors")
        gold = read_corpus(self.folder / f"{split}.txt")
        if self.is_smd:
            entities = read_kvret_entities(self.folder / "kvret_entities.json")
            return gold, examples, partial(tally_smd, gold, entities=entities)
        return gold, examples, partial(tally_babi, gold)
