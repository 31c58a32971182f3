"""A profile's results: one DataFrame that joins our figures to the published ones, with a row for each cell.

| Columns | Content |
|---|---|
| `cell`, and each field of `Cell` | The fields are categories, so they sort and group in the papers' order |
| `n`, `our_ablation` | `Cell.size`, or 0; and whether the model is an ablation of one of ours |
| `value`, `std`, `published` | The mean and the SD over seeds, and the paper's figure as it is printed |
| `ours`, `paper` | `value` and `published` as numbers, which are NaN for `FAIL` |
| `verdict`, `cause` | How the two compare, and why a cell falls short, where that is known |
| `run`, `seeds`, `train_seconds`, `outdated`, `RUN_FIELDS` | The run that gave the cell |

A missing number is NaN, and a missing text is empty.
"""

import re
import statistics
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from pointerlab.common.errors import PointerlabError
from pointerlab.reporting.cells import Cell, in_order, is_our_ablation
from pointerlab.reporting.metrics import METRICS, Verdict
from pointerlab.reporting.outcome import DECIMALS, Outcome, mean_of, spread_of
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.records import Score

CELL = list(Cell._fields)
RUN_FIELDS = ["title", "scorer", "hardware", "commit", "scored_commit"]


@cache
def published_figures() -> pd.Series:
    """By cell. As text, so that a figure keeps the digits that its paper gave it."""
    table = pd.read_csv(Path(__file__).with_name("published.csv"), dtype=str, keep_default_na=False)
    return table.set_index(CELL)["value"].rename("published")


def results_of(plan: Plan, outcomes: Mapping[str, Outcome]) -> pd.DataFrame:
    published = published_figures().head(0) if plan.published == "none" else published_figures()
    join = "outer" if plan.published == "all" else "left"
    results = _measured(outcomes).merge(published.reset_index(), join, on=CELL)
    results = results.fillna(dict.fromkeys(["published", "run", *RUN_FIELDS], ""))
    for field in CELL:
        names = sorted(set(results[field]), key=lambda name: in_order((name,), (field,)))
        results[field] = pd.Categorical(results[field], pd.Index(names, dtype=str), ordered=True)
    results = results.sort_values(CELL, ignore_index=True)
    results["cell"] = [Cell(*key) for key in results[CELL].to_numpy()]
    results["n"] = [cell.size or 0 for cell in results.cell]
    results["our_ablation"] = results.model.map(is_our_ablation).astype(bool)
    results["ours"] = pd.to_numeric(results.value, errors="coerce")
    results["paper"] = pd.to_numeric(results.published, errors="coerce")
    results["verdict"] = [_verdict(result) for result in results.itertuples()]
    results["cause"] = [plan.cause_of(r.cell) if r.verdict == "short" else "" for r in results.itertuples()]
    results["outdated"] = results.run.isin(plan.outdated)
    return results


def _measured(outcomes: Mapping[str, Outcome]) -> pd.DataFrame:
    rows, run_of = [], dict[Cell, str]()
    for run, outcome in outcomes.items():
        about = [run, len(outcome.seeds), statistics.mean(outcome.train_seconds)]
        about += [getattr(outcome, field) for field in RUN_FIELDS]
        for cell, values in outcome.cells().items():
            if run_of.setdefault(cell, run) != run:
                raise PointerlabError(f"runs {run_of[cell]} and {run} both give {cell}; give one a label")
            rows.append([*cell, mean_of(values), spread_of(values), *about])
    return pd.DataFrame(rows, columns=[*CELL, "value", "std", "run", "seeds", "train_seconds", *RUN_FIELDS])


def _verdict(result: Any) -> Verdict:
    if not result.run:
        # No run can give these: people made the ratings, and the two systems used other preprocessing.
        is_quoted = result.metric.startswith("human_") or result.model in ("rule-based", "kvr")
        return "quoted" if is_quoted else "not_run"
    if not result.published:
        return "new"
    published: Score = "FAIL" if result.published == "FAIL" else result.paper
    return METRICS[result.metric].verdict(result.value, published)


def count_verdicts(results: pd.DataFrame) -> str:
    counts = results.verdict.value_counts().reindex(get_args(Verdict), fill_value=0)
    return ", ".join(f"{verdict.replace('_', ' ')} {count}" for verdict, count in counts.items() if count)


def figure_text(value: Score | None, decimals: int = DECIMALS) -> str:
    if pd.isna(value):
        return ""
    return "FAIL" if value == "FAIL" else f"{value:z.{decimals}f}"


def one_line(name: str) -> str:
    return re.sub(r"[\s\x00-\x1f]+", " ", name).strip()


def results_csv(results: pd.DataFrame) -> str:
    names = ["run", "commit", "cause", "scored_commit"]
    table = results[[*CELL, "value", "std", "seeds", "published", "verdict", "train_seconds", *names]]
    table[CELL + names] = table[CELL + names].astype(str).map(_inert)
    for column, decimals in {"value": DECIMALS, "std": DECIMALS, "seeds": 0, "train_seconds": 1}.items():
        table[column] = [figure_text(number, decimals) for number in table[column]]
    table["outdated"] = results.outdated.map({True: "yes", False: ""})
    return str(table.to_csv(index=False, lineterminator="\n"))


def _inert(name: str) -> str:
    """A spreadsheet would run a field that starts like a formula."""
    name = one_line(name)
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
