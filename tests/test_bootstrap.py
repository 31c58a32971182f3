import numpy as np
import pytest
from scipy import stats

from pointerlab.common.tally import UNITS
from pointerlab.reporting import bootstrap
from pointerlab.reporting.bootstrap import Interval, redraw


def mean(sums):
    return {"mean": sums["value"] / sums["rows"], "word": "FAIL"}


def tally(values, rows_a_unit=1):
    rows = np.arange(len(values))
    return {UNITS: rows % rows_a_unit == 0, "rows": rows >= 0, "value": np.asarray(values)}


def difference(first, second, seed=0):
    a, b = redraw([first, second], mean, seed)
    assert set(a) == {"mean"}
    return Interval.of(b["mean"] - a["mean"])


def test_a_paired_interval_is_scipys():
    random = np.random.default_rng(0)
    a = 10 * random.normal(size=3000)
    b = a + random.normal(0.5, 1, size=3000)
    expected = stats.bootstrap([b - a], np.mean, method="percentile", n_resamples=2000, rng=0)
    interval = difference([tally(a)], [tally(b)])
    assert interval == pytest.approx(((b - a).mean(), *expected.confidence_interval), abs=0.005)


def test_intervals_cover_as_stated_when_a_dialogues_turns_go_together(monkeypatch):
    monkeypatch.setattr(bootstrap, "SAMPLES", 300)
    random, covered = np.random.default_rng(0), []
    for seed in range(400):
        gain = 1 + np.repeat(random.normal(size=100), 5) + random.normal(size=500)
        _, low, high = difference([tally(np.zeros(500), 5)], [tally(gain, 5)], seed)
        covered.append(low < 1 < high)
    assert 0.92 <= np.mean(covered) <= 0.98


def test_seeds_alone_give_welchs_interval():
    assert difference([tally([0] * 9)], [tally([1] * 9)]) == (1, 1, 1)
    a, b = [0.0, 1, 5], [2.0, 3, 7, 4]
    expected = stats.ttest_ind(b, a, equal_var=False).confidence_interval()
    interval = difference(*([tally([seed] * 9) for seed in side] for side in (a, b)))
    assert interval == pytest.approx((2, *expected), abs=0.7)


def test_intervals_cover_as_stated_with_three_seeds_a_side(monkeypatch):
    monkeypatch.setattr(bootstrap, "SAMPLES", 200)
    random, covered = np.random.default_rng(0), []
    for seed in range(300):
        sides = [
            [tally(gain + random.normal() + random.normal(size=30)) for _ in range(3)] for gain in (0, 1)
        ]
        _, low, high = difference(*sides, seed)
        covered.append(low < 1 < high)
    assert 0.92 <= np.mean(covered) <= 0.99
