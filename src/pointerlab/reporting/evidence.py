"""The inputs of a report: a profile's committed files, each read once."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from pointerlab.common.tally import totals
from pointerlab.reporting.details import Details, read_details
from pointerlab.reporting.outcome import Outcome
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.results import results_of
from pointerlab.reporting.scorers import summariser

FLOAT32_SLACK = 1e-4


class Evidence:
    def __init__(self, plan: Plan, outcomes: Mapping[str, Outcome]) -> None:
        self.plan, self.outcomes = plan, outcomes
        self.results = results_of(plan, outcomes)
        self.measured = self.results[self.results.run != ""]
        self.run_of = dict(zip(self.measured.cell, self.measured.run, strict=True))
        # One row of each run, for the columns that all of its cells share.
        self.runs = self.measured.drop_duplicates("run").sort_values("run")

    @cached_property
    def details(self) -> dict[str, Details]:
        files = {run: self.plan.files(run).details for run in self.outcomes}
        return {run: read_details(file) for run, file in files.items() if file.exists()}

    def disagreements(self) -> Iterator[str]:
        """Where the scores of the examples do not add up to a metric file's figures."""
        for run, outcome in self.outcomes.items():
            path, summarise = self.plan.files(run).details, summariser(outcome.scorer)
            if run not in self.details:
                yield f"{path} is missing, so the figures of {run} cannot be verified"
                continue
            for cell, values in outcome.cells().items():
                for seed, recorded in zip(outcome.seeds, values, strict=True):
                    tally = self.details[run].tallies.get(cell.split, {}).get(seed)
                    summed = summarise(totals(tally)).get(cell.metric, "nothing") if tally else "nothing"
                    if _differ(summed, recorded):
                        yield f"{path}: {cell}, seed {seed}, adds up to {summed} and not to {recorded}"


def _differ(summed: float | str, recorded: float | str) -> bool:
    if isinstance(summed, str) or isinstance(recorded, str):
        return summed != recorded
    return abs(summed - recorded) > FLOAT32_SLACK
