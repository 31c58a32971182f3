"""Our figures joined to the published ones, and their form in `results.csv`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import pandas as pd

from pointerlab.common.errors import PointerlabError
from pointerlab.reporting.cells import Cell, in_order
from pointerlab.reporting.metrics import METRICS, Verdict
from pointerlab.reporting.outcome import DECIMALS, Outcome, mean_of, spread_of
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.published import is_quoted, published_figures
from pointerlab.reporting.records import Score


@dataclass(frozen=True)
class Result:
    cell: Cell
    published: str | None
    value: Score | None = None
    std: float | None = None
    run: str | None = None
    cause: str = ""
    """Why it falls short, where it does and that is known."""
    outdated: bool = False

    @property
    def verdict(self) -> Verdict:
        if self.value is None:
            return "quoted" if is_quoted(self.cell) else "not_run"
        if self.published is None:
            return "new"
        published: Score = "FAIL" if self.published == "FAIL" else float(self.published)
        return METRICS[self.cell.metric].verdict(self.value, published)


def results_of(plan: Plan, outcomes: Mapping[str, Outcome]) -> list[Result]:
    figures = {} if plan.published == "none" else published_figures()
    results: dict[Cell, Result] = {}
    for run, outcome in outcomes.items():
        for cell, values in outcome.cells().items():
            if cell in results:
                raise PointerlabError(
                    f"runs {results[cell].run} and {run} both give {cell}; give one a label"
                )
            result = Result(
                cell, figures.get(cell), mean_of(values), spread_of(values), run, "", run in plan.outdated
            )
            results[cell] = (
                replace(result, cause=plan.cause_of(cell)) if result.verdict == "short" else result
            )
    if plan.published == "all":
        results = {cell: Result(cell, figure) for cell, figure in figures.items()} | results
    return [results[cell] for cell in sorted(results, key=in_order)]


def figure_text(value: Score | None, decimals: int = DECIMALS) -> str:
    if value is None:
        return ""
    return value if value == "FAIL" else f"{value:z.{decimals}f}"


def one_line(name: str) -> str:
    return re.sub(r"[\s\x00-\x1f]+", " ", name).strip()


def results_table(results: list[Result], outcomes: Mapping[str, Outcome]) -> pd.DataFrame:
    """The text of `results.csv`, with a row for each cell."""
    table = pd.DataFrame([result.cell for result in results], columns=Cell._fields).map(_inert)
    runs = [outcomes.get(result.run or "") for result in results]
    return table.assign(
        value=[figure_text(result.value) for result in results],
        std=[figure_text(result.std) for result in results],
        seeds=[str(len(run.seeds)) if run else "" for run in runs],
        published=[result.published or "" for result in results],
        verdict=[result.verdict for result in results],
        train_seconds=[figure_text(run.seconds_per_seed(), 1) if run else "" for run in runs],
        run=[_inert(result.run or "") for result in results],
        commit=[_inert(run.commit) if run else "" for run in runs],
        cause=[_inert(result.cause) for result in results],
        scored_commit=[_inert(run.scored_commit) if run else "" for run in runs],
        outdated=["yes" if result.outdated else "" for result in results],
    )


def _inert(name: str) -> str:
    """A spreadsheet would run a field that starts like a formula."""
    name = one_line(name)
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
