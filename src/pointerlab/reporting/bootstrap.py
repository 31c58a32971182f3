"""Paired bootstrap intervals. Whole dialogues or instances are resampled, the same ones for both sides."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.common.tally import UNITS, Tally
from pointerlab.reporting.scorers import Summarise

SAMPLES = 1000
WEIGHTS_AT_ONCE = 1 << 20


class Interval(NamedTuple):
    """An estimate, and the middle 95% of its bootstrap values."""

    estimate: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Array) -> "Interval":
        """`values` is the estimate, then the bootstrap values. Those that are NaN had nothing to average."""
        return cls(float(values[0]), *np.nanpercentile(values[1:], [2.5, 97.5]).tolist())


def redraw(sides: Sequence[Sequence[Tally]], summarise: Summarise, seed: int = 0) -> list[dict[str, Array]]:
    """For each side, each metric's mean over the side's seeds: as measured, then in each sample.

    Each sample also shifts a side by a random multiple of the standard error of its seeds, so that an
    interval includes the variance between seeds. Resampling so few seeds would understate it, so the
    shifts follow Student's t, with Welch's degrees of freedom.
    """
    random = np.random.default_rng(seed)
    sums = iter(_resampled_sums(random, [tally for side in sides for tally in side]))
    by_side = [[_scores(list(tally), next(sums), summarise) for tally in side] for side in sides]
    means: list[dict[str, Array]] = [{} for _ in sides]
    for metric in by_side[0][0]:
        if all(metric in seed for side in by_side for seed in side):
            values = [np.array([seed[metric] for seed in side]) for side in by_side]
            errors = _seed_errors(random, [seeds[:, 0] for seeds in values])
            for mean, seeds, error in zip(means, values, errors, strict=True):
                mean[metric] = seeds.mean(0) + np.append(0, error)
    return means


def _resampled_sums(random: np.random.Generator, tallies: list[Tally]) -> list[Array]:
    """For each tally, (1 + samples, columns): the sums of its columns as measured, then in each sample."""
    starts = np.flatnonzero(tallies[0][UNITS])
    count = len(starts)
    by_unit = [np.add.reduceat(np.stack(list(tally.values()), 1).astype(float), starts) for tally in tallies]
    sums = [[columns.sum(0, keepdims=True)] for columns in by_unit]
    for chunk in np.array_split(np.arange(SAMPLES), min(1 + SAMPLES * count // WEIGHTS_AT_ONCE, SAMPLES)):
        draws = random.integers(count, size=(len(chunk), count))
        times_drawn = np.array([np.bincount(sample, minlength=count) for sample in draws], float)
        for own, columns in zip(sums, by_unit, strict=True):
            own.append(times_drawn @ columns)
    return [np.concatenate(own) for own in sums]


def _seed_errors(random: np.random.Generator, sides: list[Array]) -> Array:
    """(sides, samples), from each side's figure for each of its seeds."""
    variances = np.array([seeds.var(ddof=1) / len(seeds) if len(seeds) > 1 else 0 for seeds in sides])
    if not variances.any():
        return np.zeros((len(sides), SAMPLES))
    freedom = 1 / ((variances / variances.sum()) ** 2 / [max(len(seeds) - 1, 1) for seeds in sides]).sum()
    scale = np.sqrt(freedom / random.chisquare(freedom, SAMPLES))
    return np.asarray(np.sqrt(variances)[:, None] * random.normal(size=(len(sides), SAMPLES)) * scale)


def _scores(names: list[str], sums: Array, summarise: Summarise) -> dict[str, Array]:
    rows = [summarise(dict(zip(names, row, strict=True))) for row in sums.tolist()]
    return {
        metric: np.array([np.nan if isinstance(value := row.get(metric, ""), str) else value for row in rows])
        for metric, measured in rows[0].items()
        if not isinstance(measured, str)
    }
