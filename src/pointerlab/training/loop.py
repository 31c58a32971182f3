"""The training loop: optimisation steps, checkpoint selection on dev, and resuming."""

import math
import time
from collections.abc import Iterator
from typing import Any

from torch import Tensor

from pointerlab.common.console import say, time_left
from pointerlab.common.errors import PointerlabError
from pointerlab.training.checkpoints import CheckpointFile
from pointerlab.training.progress import Point, Progress
from pointerlab.training.trainer import Trainer

LOSS_POINTS = 100
SECONDS_BETWEEN_CHECKPOINTS = 10


class TrainingLoop:
    def __init__(self, trainer: Trainer[Any], checkpoint: CheckpointFile) -> None:
        """Resume from the checkpoint, or write a first one."""
        self.trainer, self.checkpoint, self.model = trainer, checkpoint, trainer.task.model
        self.progress, self.best_weights = Progress(), dict[str, Tensor]()
        if saved := checkpoint.load():
            self.progress, tensors = saved
            self.model.load_state_dict(_part(tensors, "model"))
            trainer.load_optimiser_state(_part(tensors, "optimiser"))
            self.best_weights = _part(tensors, "best")
        else:
            self._save()

    def run(self, label: str) -> Iterator[Progress]:
        """Yields after each checkpoint. At the end, the model has the weights that did best on dev."""
        progress, steps = self.progress, self.trainer.steps
        evaluations = _evenly_spaced(self.trainer.config.evaluations, steps)
        first_step, started = progress.step, time.monotonic()
        saved_at, cpu_origin = started, time.process_time() - progress.cpu_seconds
        say(f"{label}: {f'resuming at step {first_step} of ' if first_step else ''}{steps} steps")
        for pause in sorted(_evenly_spaced(LOSS_POINTS, steps) | evaluations):
            if pause <= first_step:
                continue
            self._train_until(pause, label)
            if pause in evaluations:
                self._evaluate(label)
            now = time.monotonic()
            if pause in evaluations or now - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
                progress.cpu_seconds, saved_at = time.process_time() - cpu_origin, now
                self._save()
                left = (now - started) * (steps - pause) / (pause - first_step)
                loss = progress.losses[-1].values["loss"]
                say(f"{label}: step {pause} of {steps}, loss {loss:.4f}, {time_left(left)}")
                yield progress
        self.model.load_state_dict(self.best_weights)
        self.model.eval()

    def _train_until(self, pause: int, label: str) -> None:
        self.model.train()
        sums: dict[str, Tensor] = {}
        for number in range(self.progress.step, pause):
            for name, loss in self.trainer.step(number).items():
                sums[name] = sums.get(name, 0) + loss
        means = {name: float(total) / (pause - self.progress.step) for name, total in sums.items()}
        if not math.isfinite(means["loss"]) or not all(p.isfinite().all() for p in self.trainer.parameters):
            raise PointerlabError(
                f"{label}: the loss or a weight turned NaN or infinite between steps {self.progress.step} "
                f"and {pause}; lower training.learning_rate"
            )
        self.progress.step = pause
        self.progress.losses.append(self._point(means))

    def _evaluate(self, label: str) -> None:
        self.model.eval()
        selection_metric, scores = self.trainer.task.validate()
        point = self._point(scores | {"merit": selection_metric})
        self.progress.dev.append(point)
        if self.progress.best is point:
            self.best_weights = {name: weight.clone() for name, weight in self.model.state_dict().items()}
        say(f"{label}: dev {', '.join(f'{name} {value:.2f}' for name, value in scores.items())}")

    def _point(self, values: dict[str, float]) -> Point:
        return Point(step=self.progress.step, unix_milliseconds=time.time_ns() // 10**6, values=values)

    def _save(self) -> None:
        optimiser = self.trainer.optimiser_state()
        parts = {"model": self.model.state_dict(), "optimiser": optimiser, "best": self.best_weights}
        tensors = {f"{part}.{name}": value for part, own in parts.items() for name, value in own.items()}
        self.checkpoint.save(self.progress, tensors)


def _part(tensors: dict[str, Tensor], part: str) -> dict[str, Tensor]:
    prefix = f"{part}."
    return {name.removeprefix(prefix): value for name, value in tensors.items() if name.startswith(prefix)}


def _evenly_spaced(count: int, steps: int) -> set[int]:
    return {math.ceil(steps * index / count) for index in range(1, count + 1)}
