"""A benchmark's workload, and how it is timed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from pointerlab.training.trainer import Trainer


class Done(NamedTuple):
    items: float
    flops: float = 0
    """Counts only the matrix products in the model's equations, without padding."""


@dataclass(frozen=True)
class Work:
    unit: str
    once: Callable[[], Done]
    warm_ups: int = 1
    precision: str = "fp32"
    notes: dict[str, float] = field(default_factory=dict)


def rates(work: Work, seconds: float, clock: Callable[[], float]) -> Done:
    """Items and FLOPs per second, over whole repetitions that take at least `seconds`."""
    for _ in range(work.warm_ups):
        work.once()
    started, repetitions = clock(), [work.once()]
    while (elapsed := clock() - started) < seconds:
        repetitions.append(work.once())
    items, flops = map(sum, zip(*repetitions, strict=True))
    return Done(items / elapsed, flops / elapsed)


def training_work(trainer: "Trainer[Any]", unit: str, forward: Callable[[Any], Done]) -> Work:
    """`forward` counts a batch's forward pass. The backward pass has twice as many FLOPs."""
    numbers = count()

    def once() -> Done:
        number = next(numbers) % trainer.steps
        trainer.step(number)
        items, flops = forward(trainer.batch(number))
        return Done(items, 3 * flops)

    return Work(unit, once, warm_ups=30, precision=trainer.precision)


def train_briefly(trainer: "Trainer[Any]") -> Any:
    """Return the trained model. An untrained one would decode sequences of unrealistic length."""
    for number in range(trainer.steps):
        trainer.step(number)
    return trainer.task.model.eval()
