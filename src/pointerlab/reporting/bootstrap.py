"""Paired bootstrap intervals. Whole dialogues or instances are drawn, the same ones for both sides."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.common.tally import UNITS, Tally, Totals

SAMPLES = 1000
WEIGHTS_AT_ONCE = 1 << 20

Summarise = Callable[[Totals], Mapping[str, float | str]]


class Interval(NamedTuple):
    """An estimate, and the middle 95% of its redrawn values."""

    estimate: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Array) -> "Interval":
        """`values` is the estimate, then the redrawn values. Those that are NaN had nothing to average."""
        return cls(float(values[0]), *np.nanpercentile(values[1:], [2.5, 97.5]).tolist())


def redraw(sides: Sequence[Sequence[Tally]], summarise: Summarise, seed: int = 0) -> list[dict[str, Array]]:
    """For each side, each metric's mean over the side's seeds: as measured, then in each sample.

    Each sample also moves a side by a draw of its seeds' standard error, so that an interval holds the
    variance between seeds as well as the test's. Redrawing so few seeds would understate it, so the draws
    follow Student's t, with Welch's degrees of freedom.
    """
    random = np.random.default_rng(seed)
    starts = np.flatnonzero(sides[0][0][UNITS])
    tallies = [tally for side in sides for tally in side]
    by_unit = [np.add.reduceat(np.stack(list(tally.values()), 1).astype(float), starts) for tally in tallies]
    chunks = np.array_split(np.arange(SAMPLES), min(1 + SAMPLES * len(starts) // WEIGHTS_AT_ONCE, SAMPLES))
    sums = [[columns.sum(0, keepdims=True)] for columns in by_unit]
    for chunk in chunks:
        weights = _times_drawn(random, len(chunk), len(starts))
        for own, columns in zip(sums, by_unit, strict=True):
            own.append(weights @ columns)
    scores = (
        _scores(list(tally), np.concatenate(own), summarise) for tally, own in zip(tallies, sums, strict=True)
    )
    by_side = [[next(scores) for _ in side] for side in sides]
    means: list[dict[str, Array]] = [{} for _ in sides]
    for metric in by_side[0][0]:
        if all(metric in seed for side in by_side for seed in side):
            values = [np.array([seed[metric] for seed in side]) for side in by_side]
            for mean, seeds, errors in zip(
                means, values, _seed_errors(random, [own[:, 0] for own in values]), strict=True
            ):
                mean[metric] = seeds.mean(0) + np.append(0, errors)
    return means


def _seed_errors(random: np.random.Generator, sides: list[Array]) -> Array:
    """(sides, samples), from each side's figure for each of its seeds."""
    variances = np.array([seeds.var(ddof=1) / len(seeds) if len(seeds) > 1 else 0 for seeds in sides])
    if not variances.any():
        return np.zeros((len(sides), SAMPLES))
    freedom = 1 / ((variances / variances.sum()) ** 2 / [max(len(seeds) - 1, 1) for seeds in sides]).sum()
    scale = np.sqrt(freedom / random.chisquare(freedom, SAMPLES))
    return np.asarray(np.sqrt(variances)[:, None] * random.normal(size=(len(sides), SAMPLES)) * scale)


def _times_drawn(random: np.random.Generator, samples: int, count: int) -> Array:
    """(samples, count): how often each of `count` things comes up in as many draws."""
    draws = random.integers(count, size=(samples, count)) + count * np.arange(samples)[:, None]
    return np.bincount(draws.ravel(), minlength=samples * count).reshape(samples, count).astype(float)


def _scores(names: list[str], sums: Array, summarise: Summarise) -> dict[str, Array]:
    rows = [summarise(dict(zip(names, row, strict=True))) for row in sums.tolist()]
    return {
        metric: np.array([np.nan if isinstance(value := row.get(metric, ""), str) else value for row in rows])
        for metric, measured in rows[0].items()
        if not isinstance(measured, str)
    }
