import pytest

from pointerlab.reporting.metrics import METRICS
from pointerlab.reporting.results import results_of


@pytest.mark.parametrize(
    ("metric", "published", "band", "below", "above"),
    [
        *[(name, 14.79, 1.0, "short", "beats") for name in ("response_accuracy", "area", "bleu")],
        ("simple_polygons", 98.1, 1.0, "short", "beats"),
        *[(name, 4.4, 3.0, "short", "beats") for name in ("entity_f1", "entity_f1_micro", "accuracy")],
        *[(name, 81.3, 3.0, "short", "beats") for name in ("triangle_coverage", "triangle_precision")],
        *[(f"{name}_f1", 62.58, 5.0, "short", "beats") for name in ("schedule", "weather", "navigation")],
        ("dialogue_accuracy", 69.4, 5.0, "short", "beats"),
        ("tour_length", 2.88, 0.0288, "beats", "short"),
        ("gap", 1.3, 1.0, "beats", "short"),
        ("invented_entity_rate", 7.6, 3.0, "beats", "short"),
    ],
)
def test_the_edges_of_a_band_match_and_beyond_them_does_not(metric, published, band, below, above):
    offsets = (-band - 1e-4, -band, 0, band, band + 1e-4)
    verdicts = [METRICS[metric].verdict(round(published + offset, 4), published) for offset in offsets]
    assert verdicts == [below, "matches", "matches", "matches", above]


@pytest.mark.parametrize(
    ("ours", "published", "verdict"),
    [("FAIL", "FAIL", "matches"), ("FAIL", 0.0, "short"), (0.0, "FAIL", "beats")],
)
def test_fail_is_worse_than_any_area(ours, published, verdict):
    assert METRICS["area"].verdict(ours, published) == verdict


def test_every_published_cell_is_quoted_or_has_a_band(profile):
    profile.showing("all")
    results = results_of(profile.plan, {})
    assert results.verdict.value_counts().to_dict() == {"not_run": 280, "quoted": 16}
    assert results[results.verdict == "not_run"].metric.isin(METRICS).all()
