"""Our figures joined to the published ones, and their form in `results.csv`."""

import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from pointerlab.common.errors import PointerlabError
from pointerlab.reporting.cells import Cell, in_order
from pointerlab.reporting.metrics import METRICS, Verdict
from pointerlab.reporting.outcome import DECIMALS, Outcome, mean_of, spread_of
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.published import is_quoted, published_figures
from pointerlab.reporting.records import Score

COLUMNS = (
    *Cell._fields,
    "value",
    "std",
    "seeds",
    "published",
    "verdict",
    "train_seconds",
    "run",
    "commit",
    "cause",
)


@dataclass(frozen=True)
class Result:
    cell: Cell
    published: str | None
    value: Score | None = None
    std: float | None = None
    run: str | None = None
    cause: str = ""
    """Why it falls short, where it does and that is known."""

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
            result = Result(cell, figures.get(cell), mean_of(values), spread_of(values), run)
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


def results_csv(results: list[Result], outcomes: Mapping[str, Outcome]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
    writer.writeheader()
    for result in results:
        row = {field: _inert(name) for field, name in result.cell._asdict().items()} | {
            "value": figure_text(result.value),
            "std": figure_text(result.std),
            "published": result.published or "",
            "verdict": result.verdict,
        }
        if result.run is not None:
            outcome = outcomes[result.run]
            row |= {
                "seeds": str(len(outcome.seeds)),
                "train_seconds": figure_text(outcome.seconds_per_seed(), 1),
                "run": _inert(result.run),
                "commit": _inert(outcome.commit),
                "cause": _inert(result.cause),
            }
        writer.writerow(row)
    return text.getvalue()


def _inert(name: str) -> str:
    """A spreadsheet would run a field that starts like a formula."""
    name = one_line(name)
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
