"""All that a report is made from: a profile's committed files, each read once."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from pointerlab.common.tally import totals
from pointerlab.reporting.cells import Cell
from pointerlab.reporting.curves import read_curve
from pointerlab.reporting.details import Details, read_details
from pointerlab.reporting.outcome import Outcome
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.results import Result, results_of
from pointerlab.reporting.scorers import summariser

FLOAT32_SLACK = 1e-4


class Evidence:
    def __init__(self, plan: Plan, outcomes: Mapping[str, Outcome]) -> None:
        self.plan, self.outcomes, self.results = plan, outcomes, results_of(plan, outcomes)
        self.scorers = {outcome.task: outcome.scorer for outcome in outcomes.values()}

    @cached_property
    def measured(self) -> dict[Cell, Result]:
        return {result.cell: result for result in self.results if result.run}

    @cached_property
    def details(self) -> dict[str, Details]:
        files = {run: self.plan.files(run).details for run in self.outcomes}
        return {run: read_details(file) for run, file in files.items() if file.exists()}

    def curve(self, run: str, kind: str, name: str) -> list[list[float]]:
        """The first seed's CPU seconds, taken as even over its steps, and one column. Empty for a solver."""
        outcome, curve = self.outcomes[run], read_curve(getattr(self.plan.files(run), kind))
        curve = curve[curve["seed"] == outcome.seeds[0]]
        curve = curve.assign(seconds=outcome.train_seconds[0] * curve["step"] / curve["step"].max())
        return curve[["seconds", name]].dropna().to_numpy().tolist() if name in curve else []

    def disagreements(self) -> Iterator[str]:
        """Where the scores of the examples do not add up to a metric file's figures."""
        for run, outcome in self.outcomes.items():
            path, summarise = self.plan.files(run).details, summariser(outcome.scorer)
            if run not in self.details:
                yield f"{path} is missing, so nothing backs the figures of {run}"
                continue
            for cell, values in outcome.cells().items():
                for seed, recorded in zip(outcome.seeds, values, strict=True):
                    tally = self.details[run].tallies.get(cell.split, {}).get(seed)
                    summed = summarise(totals(tally)).get(cell.metric, "nothing") if tally else "nothing"
                    words = isinstance(summed, str) or isinstance(recorded, str)
                    if summed != recorded if words else abs(float(summed) - float(recorded)) > FLOAT32_SLACK:
                        yield f"{path}: {cell}, seed {seed}, adds up to {summed} and not to {recorded}"
