"""From the sums of a tally to its metrics, by the scorer's name."""

from collections.abc import Callable, Mapping

from pointerlab.common.errors import PointerlabError
from pointerlab.common.tally import Totals
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.reporting.records import Score

Summarise = Callable[[Totals], Mapping[str, Score]]


def summariser(scorer: str) -> Summarise:
    """Each domain's libraries are imported only for its own scorers."""
    if scorer in PROBLEMS:
        return PROBLEMS[scorer].summarise
    from pointerlab.dialogue.scoring.metrics import SCORERS

    if scorer not in SCORERS:
        raise PointerlabError(f"there is no scorer or problem {scorer!r}")
    return SCORERS[scorer].summarise
