"""The files of `reports/<profile>/`. They follow from the metric files alone, byte for byte."""

import json
from collections.abc import Mapping

from pointerlab.files import write_atomically
from pointerlab.reporting.outcome import Outcome
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.records import Score
from pointerlab.reporting.results import Result, results_csv, results_of
from pointerlab.reporting.tables import tables_markdown

RESULTS_FILE = "results.csv"


def write_report(plan: Plan) -> None:
    """A planned run with no metric file is left out. A faulty one is an error, and nothing is written."""
    outcomes = {run: plan.read_outcome(run) for run in plan.finished_runs()}
    for name, content in render_report(plan, outcomes).items():
        write_atomically(plan.folder / name, content)


def render_report(plan: Plan, outcomes: Mapping[str, Outcome]) -> dict[str, str]:
    """The text of each file, by name."""
    results = results_of(plan, outcomes)
    return {
        RESULTS_FILE: results_csv(results, outcomes),
        "tables.md": tables_markdown(plan, results, outcomes),
        "metrics.json": _headlines_json(results),
    }


def _headlines_json(results: list[Result]) -> str:
    """By run, split and metric. Few, because `dvc metrics show` gives each number a column."""
    headlines: dict[str, dict[str, dict[str, Score]]] = {}
    for result in results:
        cell = result.cell
        wanted = (
            ("bleu", "entity_f1") if cell.task == "smd" else ("response_accuracy", "accuracy", "tour_length")
        )
        if result.run is not None and result.value is not None and cell.metric in wanted:
            headlines.setdefault(result.run, {}).setdefault(cell.split, {})[cell.metric] = result.value
    return json.dumps(headlines, indent=1) + "\n"
