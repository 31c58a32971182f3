"""The tests of a dialogue model."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch

from pointerlab.common.tally import totals
from pointerlab.dialogue.data.corpus import Dialogue
from pointerlab.dialogue.data.examples import build_examples
from pointerlab.dialogue.data.prepared import Split, read_manifest, read_split
from pointerlab.dialogue.models.base import DialogueModel
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.decoding import decode
from pointerlab.dialogue.models.folder import DialogueDescription
from pointerlab.dialogue.scoring.inspection import memory_picture, worst_turns
from pointerlab.dialogue.scoring.metrics import SCORERS, tally_grounding
from pointerlab.dialogue.scoring.shuffling import with_shuffled_facts
from pointerlab.pipeline.job import Job
from pointerlab.pipeline.params import DialogueRun
from pointerlab.pipeline.split_result import WORST_CASES, DevSample, SplitResult
from pointerlab.training.weights import load_model

SAMPLED_DIALOGUES = 8


@torch.inference_mode()
def evaluate(job: Job, device: torch.device) -> dict[str, SplitResult]:
    run, manifest = job.settings, read_manifest(job.data_folder)
    assert isinstance(run, DialogueRun)
    model, _ = load_model(job.folder("models"), DialogueDescription, DialogueDescription.build, device)
    scorer = SCORERS[manifest.scorer]

    def test(split: Split, decoding: DecodingConfig = run.decoding) -> SplitResult:
        replies = decode(model, split.examples, decoding)
        lines = {"": [reply.text for reply in replies], "-sketches": [reply.sketch for reply in replies]}
        tally = scorer.tally(split.gold, lines[""], manifest.types)
        if "grounding" in run.further_tests:
            tally |= tally_grounding(split.gold, lines[""], manifest.types)
        worst = worst_turns(model, *split, replies, tally, WORST_CASES)
        return SplitResult(tally, scorer.summarise(totals(tally)), lines, worst, {})

    tests = {name: read_split(job.data_folder, name) for name in manifest.tests}
    results = {name: test(split) for name, split in tests.items()}
    if "greedy" in run.further_tests:
        results["greedy"] = test(tests["test"], run.decoding.model_copy(update={"drafts": 1}))
    for name, gold in _with_other_kbs(job, tests["test"].gold):
        results[name] = test(Split(gold, build_examples(gold, {}, model.lexicon.words)))
    if manifest.conventions["style"] == "kvret":
        results["test"].picture.update(memory_picture(model, run.decoding))
    return results


def _with_other_kbs(job: Job, test: list[Dialogue]) -> Iterator[tuple[str, list[Dialogue]]]:
    if "shuffled" in job.settings.further_tests:
        yield "shuffled", with_shuffled_facts(test)
    if "tenfold" in job.settings.further_tests:
        yield "tenfold", job.profile.data_of(job.run).dialogues("test", times_the_rows=10)  # type: ignore[attr-defined]


def dev_sample(model: DialogueModel, run: DialogueRun, folder: Path, **changes: int) -> DevSample:
    """Greedy, unless `changes` to the run's decoding say otherwise."""
    manifest, dev = read_manifest(folder), read_split(folder, "dev").gold
    gold = dev[:: max(len(dev) // SAMPLED_DIALOGUES, 1)][:SAMPLED_DIALOGUES]
    decoding = run.decoding.model_copy(update={"drafts": 1} | changes)
    replies = decode(model, build_examples(gold, {}, model.lexicon.words), decoding)
    return DevSample(
        [" ".join(turn.reply) for dialogue in gold for turn in dialogue.turns],
        [reply.text for reply in replies],
        partial(SCORERS[manifest.scorer].score, gold, entities=manifest.types),
    )
