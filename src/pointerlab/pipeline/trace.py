"""A run's trace: its whole path in miniature, quick enough to repeat whenever the code changes.

A sample of the data is preprocessed, the model takes a few steps in fp32 with the schedule shrunk to fit,
and it then predicts a few dev examples without sampling. docs/replay.md gives the reasons.
"""

import math
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import torch

from pointerlab.common.files import sha256_of, write_json
from pointerlab.pipeline.job import evaluation_of, make_task
from pointerlab.pipeline.preprocess import files_of
from pointerlab.pipeline.profile import Profile
from pointerlab.pipeline.split_result import DevSample
from pointerlab.reporting.records import Trace
from pointerlab.training import machine
from pointerlab.training.config import TrainingConfig
from pointerlab.training.task import Task
from pointerlab.training.trainer import Trainer

LENGTHS = 80, 40, 20, 10, 5, 2
"""Training may be chaotic, so a trace takes the most steps after which a nudge still changes nothing."""
NUDGE = 2e-6
"""Of each first weight, as a share. Another CPU rounds differently by about a twentieth of this."""
EARLY_STEPS, BATCHES, BATCH_SIZE, WARMUP = 20, 4, 16, 0.2
SOAP_STEPS, SOAP_CLIP = 8, 2e-6
SAMPLING = {"drafts": 4, "longest_reply": 4}
"""Rounding errors can change a draw, so there are few draws, from weights that no training has touched."""
LOSS_TOLERANCE, SCORE_TOLERANCE, PREDICTIONS_THAT_MAY_DIFFER = 2e-4, 1e-6, 0.15

Losses = dict[str, list[float]]


class BriefTrainer(Trainer[Any]):
    def batch(self, number: int) -> Any:
        """A model that learns a few batches by heart soon gives whole answers, which test its decoder."""
        return super().batch(number % BATCHES)


def trace_of(profile: Profile, name: str, earlier: Trace | None = None) -> Trace:
    """A new trace, or today's repeat of an `earlier` one. That scores the earlier predictions again."""
    data, run = profile.data_of(name), profile.params.runs.get(name)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        data.sample().preprocess(files_of(profile, data), folder)
        gold = {file.name: sha256_of(file) for file in sorted(folder.glob("*.txt"))}

        def traced(steps: int, losses: Losses, sample: DevSample) -> Trace:
            alike = earlier and earlier.gold == gold and len(earlier.predictions) == len(sample.gold)
            scores = _scores(sample, earlier.predictions if earlier and alike else sample.predictions)
            return Trace(gold=gold, steps=steps, losses=losses, predictions=sample.predictions, scores=scores)

        if not run:
            solve = resolve_name("pointerlab.pipeline.solve:dev_sample")
            return traced(0, {}, solve(profile.params.solvers[name].algorithm, folder))
        torch.manual_seed(0)
        task, _ = make_task(run, folder, machine.set_up("cpu"))
        dev_sample = partial(evaluation_of(run.domain).dev_sample, task.model.eval(), run, folder)
        samples = dev_sample(**SAMPLING).predictions if getattr(run.decoding, "drafts", 1) > 1 else []
        start = {key: weight.clone() for key, weight in task.model.state_dict().items()}
        nudged = {key: weight * (1 + NUDGE * torch.randn_like(weight)) for key, weight in start.items()}

        def trained(weights: dict[str, torch.Tensor], steps: int) -> Trace:
            losses = _train(task, weights, run.training, steps)
            task.model.eval()
            return traced(steps, losses, dev_sample()).model_copy(update={"samples": samples})

        if earlier:
            return trained(start, earlier.steps)
        for steps in LENGTHS:
            trace, other = trained(start, steps), trained(nudged, steps)
            if any(differences(trace, other)):
                trace.losses = {part: losses[:EARLY_STEPS] for part, losses in trace.losses.items()}
            if trace.predictions == other.predictions and not any(differences(trace, other)):
                break
        return trace


def _train(task: Task, weights: dict[str, torch.Tensor], config: TrainingConfig, steps: int) -> Losses:
    if config.optimiser != "soap":
        return _take_steps(task, weights, config, steps)
    # SOAP scales rounding errors up to whole steps, unless the gradient is near its epsilon. It then learns
    # too little to predict anything, so Adam trains the model that predicts.
    losses = _take_steps(task, weights, config.model_copy(update={"clip": SOAP_CLIP}), min(steps, SOAP_STEPS))
    _take_steps(task, weights, config.model_copy(update={"optimiser": "adam"}), steps)
    return losses


def _take_steps(task: Task, weights: dict[str, torch.Tensor], config: TrainingConfig, steps: int) -> Losses:
    task.model.load_state_dict(weights)
    task.model.train()
    brief = {"precision": "fp32", "batch_size": BATCH_SIZE, "warmup": WARMUP}
    trainer = BriefTrainer(task, config.model_copy(update=brief), seed=0)
    trainer.steps = steps
    taken = [trainer.step(number) for number in range(steps)]
    return {name: [float(f"{step[name]:.7g}") for step in taken] for name in taken[0]}


def _scores(sample: DevSample, predictions: list[str]) -> dict[str, Any]:
    """So brief a training may score 0, which would hide a changed scorer. Half-right answers do not."""
    mixed = list(predictions)
    mixed[1::2] = sample.gold[1::2]
    half_right = {f"{name} with half gold": score for name, score in sample.score(mixed).items()}
    return {**sample.score(predictions), **half_right}


def differences(recorded: Trace, today: Trace) -> Iterator[str]:
    if files := [name for name, digest in recorded.gold.items() if today.gold.get(name) != digest]:
        yield f"preprocessing gives another {', '.join(files)}"
    for name, losses in recorded.losses.items():
        found = today.losses.get(name, []) + [math.nan] * len(losses)
        if wrong := [i for i, loss in enumerate(losses) if not _is_close(loss, found[i], LOSS_TOLERANCE)]:
            yield f"{name} at step {wrong[0] + 1} is {found[wrong[0]]}, not {losses[wrong[0]]}"
            break
    for kind in "predictions", "samples":
        pairs = list(zip_longest(getattr(recorded, kind), getattr(today, kind)))
        if (count := sum(old != new for old, new in pairs)) > PREDICTIONS_THAT_MAY_DIFFER * len(pairs):
            yield f"{count} of {len(pairs)} dev {kind} differ"
    for name, score in recorded.scores.items():
        if not _is_close(score, today.scores.get(name), SCORE_TOLERANCE):
            yield f"{name} is {today.scores.get(name)}, not {score}"
            break


def _is_close(recorded: Any, found: Any, tolerance: float) -> bool:
    if isinstance(recorded, float) and isinstance(found, float):
        return math.isclose(recorded, found, rel_tol=tolerance, abs_tol=tolerance)
    return bool(recorded == found)


def replay(profile: Profile, name: str) -> None:
    """`pointerlab replay` runs this in a process of its own for each run."""
    recorded = profile.plan().read_record(name).trace
    today = trace_of(profile, name, recorded)
    found = list(differences(recorded, today)) if recorded else ["its metric file has no trace"]
    write_json(profile.artifacts / "replay" / f"{name}.json", found)
