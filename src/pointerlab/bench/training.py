"""Whole training steps as work to time."""

from collections.abc import Callable
from itertools import count
from typing import Any

from pointerlab.bench.work import Done, Work
from pointerlab.training.trainer import Trainer


def training_work(trainer: Trainer[Any], unit: str, forward: Callable[[Any], Done]) -> Work:
    """`forward` measures a batch's forward pass. The backward pass has twice its products."""
    numbers = count()

    def once() -> Done:
        number = next(numbers) % trainer.steps
        trainer.step(number)
        items, flops = forward(trainer.batch(number))
        return Done(items, 3 * flops)

    return Work(unit, once, warm_ups=30, precision=trainer.precision)


def train_briefly(trainer: Trainer[Any]) -> None:
    """An untrained model would not know when to stop its output."""
    for number in range(trainer.steps):
        trainer.step(number)
    trainer.task.model.eval()
