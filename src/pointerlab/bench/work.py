"""A piece of work to time, and the timing of it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple


class Done(NamedTuple):
    items: float
    flops: float = 0
    """Of the matrix products that the equations call for, with no padding."""


@dataclass(frozen=True)
class Work:
    unit: str
    once: Callable[[], Done]
    warm_ups: int = 1
    precision: str = "fp32"
    in_child_process: bool = False
    notes: dict[str, float] = field(default_factory=dict)


def rates(work: Work, seconds: float, clock: Callable[[], float] = time.process_time) -> Done:
    """Items and operations a second, over whole repetitions that take at least `seconds`."""
    for _ in range(work.warm_ups):
        work.once()
    started, repetitions = clock(), [work.once()]
    while (elapsed := clock() - started) < seconds:
        repetitions.append(work.once())
    items, flops = map(sum, zip(*repetitions, strict=True))
    return Done(items / elapsed, flops / elapsed)
