"""The inputs of a report: a profile's committed files, each read once."""

from collections.abc import Mapping
from functools import cached_property

from pointerlab.reporting.details import Details, read_details
from pointerlab.reporting.outcome import Outcome
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.results import results_of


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
