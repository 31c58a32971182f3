"""Per-example statistics. Every metric is a function of their sums, so bootstrap resampling is cheap."""

from collections.abc import Mapping

import numpy as np

from pointerlab.common.arrays import Array

Tally = dict[str, Array]
"""Columns with a row for each reply or instance."""

Totals = Mapping[str, float]

UNITS = "units"
"""The column that is 1 where a dialogue or an instance begins. The bootstrap resamples these."""


def totals(tally: Tally) -> Totals:
    return {name: float(column.sum(dtype=np.float64)) for name, column in tally.items()}


def percentages(sums: Totals, **ratios: tuple[str, str]) -> dict[str, float]:
    """Each metric is one column's share of another. One with nothing to average is left out."""
    return {metric: 100 * sums[part] / sums[whole] for metric, (part, whole) in ratios.items() if sums[whole]}
