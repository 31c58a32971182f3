"""A dialogue run: its model, its training task and its tests."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch

from pointerlab.common.tally import Tally, totals
from pointerlab.dialogue.data.conventions import conventions_of
from pointerlab.dialogue.data.corpus import Dialogue, read_candidates, read_corpus
from pointerlab.dialogue.data.entities import EntityTypes, read_babi_entities, read_kvret_entities
from pointerlab.dialogue.data.examples import Examples, build_examples, load_examples
from pointerlab.dialogue.data.sets.simulator import entity_types
from pointerlab.dialogue.models import MODELS
from pointerlab.dialogue.models.base import DialogueModel, Lexicon
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.decoding import decode
from pointerlab.dialogue.models.glmp.model import Glmp
from pointerlab.dialogue.models.task import DialogueTask, ScoredSet
from pointerlab.dialogue.scoring.inspection import memory_picture, worst_turns
from pointerlab.dialogue.scoring.metrics import (
    summarise_babi,
    summarise_smd,
    tally_babi,
    tally_grounding,
    tally_smd,
)
from pointerlab.dialogue.scoring.shuffling import with_shuffled_facts
from pointerlab.inference.loading import DialogueDescription, load_responder
from pointerlab.pipeline.evaluation import WORST_CASES, SplitResult
from pointerlab.pipeline.params import DialogueData, DialogueRun, SimulatedData, SmdData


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
        task = DialogueTask(model, train, dev, DecodingConfig(record=self.is_smd), merit)
        conventions = conventions_of(read_corpus(self.folder / "train.txt"))
        return task, DialogueDescription.of(self.run.model, model, conventions)

    @torch.inference_mode()
    def evaluate(self, model_folder: Path, device: torch.device) -> dict[str, SplitResult]:
        model = load_responder(model_folder, device).model
        decoding, further = self.run.decoding, self.run.further_tests
        gold, examples = self._split("test")
        splits = {"test": self._test(model, gold, examples, decoding)}
        if not self.is_smd:
            splits["oov"] = self._test(model, *self._split("oov"), decoding)
        if "greedy" in further:
            splits["greedy"] = self._test(model, gold, examples, decoding.model_copy(update={"drafts": 1}))
        for split, other in self._with_other_kbs(gold):
            splits[split] = self._test(model, other, build_examples(other, {}, model.lexicon.words), decoding)
        if self.is_smd and isinstance(model, Glmp):
            splits["test"].picture.update(memory_picture(model, self.run.decoding))
        return splits

    def _with_other_kbs(self, test: list[Dialogue]) -> Iterator[tuple[str, list[Dialogue]]]:
        if "shuffled" in self.run.further_tests:
            yield "shuffled", with_shuffled_facts(test)
        if "tenfold" in self.run.further_tests and isinstance(self.data, SimulatedData):
            yield "tenfold", self.data.dialogues("test", times_the_rows=10)

    def _test(
        self, model: DialogueModel, gold: list[Dialogue], examples: Examples, decoding: DecodingConfig
    ) -> SplitResult:
        replies = decode(model, examples, decoding)
        lines = {"": [reply.text for reply in replies], "-sketches": [reply.sketch for reply in replies]}
        tally = self._tally(gold, lines[""])
        if "grounding" in self.run.further_tests:
            tally |= tally_grounding(gold, lines[""], self._entities)
        return SplitResult(tally, lines, worst_turns(model, gold, examples, replies, tally, WORST_CASES))

    def _dev(self, split: str) -> ScoredSet:
        (gold, examples), summarise = self._split(split), summarise_smd if self.is_smd else summarise_babi
        return ScoredSet(examples, lambda replies: summarise(totals(self._tally(gold, replies))))

    def _split(self, split: str) -> tuple[list[Dialogue], Examples]:
        return read_corpus(self.folder / f"{split}.txt"), load_examples(self.folder / f"{split}.safetensors")

    def _tally(self, gold: list[Dialogue], replies: list[str]) -> Tally:
        return tally_smd(gold, replies, self._entities) if self.is_smd else tally_babi(gold, replies)

    @cached_property
    def _entities(self) -> EntityTypes:
        """For scoring only."""
        if isinstance(self.data, SimulatedData):
            return entity_types()
        if self.is_smd:
            return read_kvret_entities(self.folder / "kvret_entities.json")
        return read_babi_entities(self.folder / "dialog-babi-kb-all.txt")
