"""The metrics that a run may report, and how close two figures must be to count as the same."""

from dataclasses import dataclass
from typing import Literal

from pointerlab.reporting.records import Score

Verdict = Literal["matches", "beats", "short", "quoted", "not_run", "new"]


@dataclass(frozen=True)
class Metric:
    label: str
    band: float
    """In the metric's own points, or as a share of the reference figure if `relative`."""
    relative: bool = False
    lower_is_better: bool = False
    decimals: int = 2

    def band_around(self, reference: float) -> float:
        return self.band * abs(reference) if self.relative else self.band

    def verdict(self, ours: Score, published: Score) -> Verdict:
        if ours == "FAIL":
            return "matches" if published == "FAIL" else "short"
        if published == "FAIL":
            return "beats"
        if is_within(ours, published, self.band_around(published)):
            return "matches"
        return "beats" if (ours < published) == self.lower_is_better else "short"


# In the order of the tables. A metric that neither paper gives takes the band of the most similar one.
METRICS = {
    "bleu": Metric("BLEU", 1.0),
    "entity_f1": Metric("Entity F1", 3.0),
    "schedule_f1": Metric("Schedule F1", 5.0),
    "weather_f1": Metric("Weather F1", 5.0),
    "navigation_f1": Metric("Navigation F1", 5.0),
    "entity_f1_micro": Metric("Entity F1, micro", 3.0),
    "invented_entity_rate": Metric("Invented entities", 3.0, lower_is_better=True),
    "response_accuracy": Metric("Response accuracy", 1.0),
    "dialogue_accuracy": Metric("Dialogue accuracy", 5.0),
    "ungrounded_rate": Metric("Ungrounded replies", 1.0, lower_is_better=True),
    "accuracy": Metric("Accuracy", 3.0),
    "area": Metric("Area", 1.0),
    "simple_polygons": Metric("Simple polygons", 1.0),
    "triangle_coverage": Metric("Triangle coverage", 3.0),
    "triangle_precision": Metric("Triangle precision", 3.0),
    "tour_length": Metric("Tour length", 0.01, relative=True, lower_is_better=True, decimals=3),
    "gap": Metric("Gap", 1.0, lower_is_better=True),
}


def is_within(value: float, reference: float, tolerance: float) -> bool:
    # The epsilon keeps a value on the boundary inside: 4.4 - 1.4 exceeds 3.0 in binary.
    return abs(value - reference) <= tolerance + 1e-9
