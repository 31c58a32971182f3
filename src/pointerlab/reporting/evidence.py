"""All that a report is made from: a profile's committed files, each read once."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from pointerlab.common.tally import totals
from pointerlab.reporting.cells import Cell
from pointerlab.reporting.curves import read_curve
from pointerlab.reporting.details import Details, read_details, summariser
from pointerlab.reporting.outcome import Outcome
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.results import Result, results_of

FLOAT32_SLACK = 1e-4


class Evidence:
    def __init__(self, plan: Plan, outcomes: Mapping[str, Outcome]) -> None:
        self.plan, self.outcomes, self.results = plan, outcomes, results_of(plan, outcomes)

    @cached_property
    def measured(self) -> dict[Cell, Result]:
        return {result.cell: result for result in self.results if result.run}

    @cached_property
    def details(self) -> dict[str, Details]:
        files = {run: self.plan.details_file(run) for run in self.outcomes}
        return {run: read_details(file) for run, file in files.items() if file.exists()}

    def curve(self, run: str, kind: str, name: str) -> list[tuple[float, float]]:
        """The first seed's CPU seconds, taken as even over its steps, and one column. Empty for a solver."""
        outcome = self.outcomes[run]
        points = read_curve(self.plan.curve_file(run, kind)).get(outcome.seeds[0], [])
        return [
            (outcome.train_seconds[0] * step / points[-1][0], values[name])
            for step, values in points
            if name in values
        ]

    def disagreements(self) -> Iterator[str]:
        """Where the scores of the examples do not add up to a metric file's figures."""
        for run, details in self.details.items():
            outcome, path = self.outcomes[run], self.plan.details_file(run)
            for cell, values in outcome.cells().items():
                for seed, recorded in zip(outcome.seeds, values, strict=True):
                    tally = details.tallies.get(cell.split, {}).get(seed)
                    summed = (
                        summariser(cell.task)(totals(tally)).get(cell.metric, "nothing")
                        if tally
                        else "nothing"
                    )
                    words = isinstance(summed, str) or isinstance(recorded, str)
                    if summed != recorded if words else abs(float(summed) - float(recorded)) > FLOAT32_SLACK:
                        yield f"{path}: {cell}, seed {seed}, adds up to {summed} and not to {recorded}"
