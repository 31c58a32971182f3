"""Part 1 of the check: the metric files follow the parameters, and the report follows the metric files."""

import io
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic_core import to_jsonable_python

from pointerlab.common.errors import InputError
from pointerlab.common.files import read_text
from pointerlab.common.tally import totals
from pointerlab.reporting.cells import Cell
from pointerlab.reporting.evidence import Evidence
from pointerlab.reporting.figures import Figure
from pointerlab.reporting.outcome import Outcome
from pointerlab.reporting.plan import Plan, PlannedRun
from pointerlab.reporting.report import RESULTS_FILE, render_report
from pointerlab.reporting.scorers import summariser

FLOAT32_TOLERANCE = 1e-4


def parameter_faults(plan: Plan, outcomes: Mapping[str, Outcome]) -> Iterator[str]:
    for path in sorted(plan.folder.glob("runs/*.json")):
        if path.stem not in plan.runs:
            remedy = "restore the run, or delete its files in runs/, details/ and curves/"
            yield f"{path} is of a run that params.yaml no longer has; {remedy}"
    for run, outcome in outcomes.items():
        if run not in plan.outdated and (changes := ", ".join(parameter_changes(plan.runs[run], outcome))):
            yield f"run {run} has changed since its metric file was written: {changes}; run it again"


def parameter_changes(planned: PlannedRun, outcome: Outcome) -> Iterator[str]:
    yield from config_changes(outcome.config, to_jsonable_python(planned.config), planned.stated)
    if sorted(planned.seeds) != outcome.seeds:
        yield f"seeds {outcome.seeds} -> {sorted(planned.seeds)}"


def config_changes(old: Any, new: Any, stated: Any, name: str = "config") -> Iterator[str]:
    """A parameter that `old` lacks counts as a change only if it is not at its default."""
    if isinstance(old, dict) and isinstance(new, dict):
        stated = stated if isinstance(stated, dict) else {}
        for key in sorted(old.keys() | (new.keys() & stated.keys())):
            before, after = old.get(key, "unset"), new.get(key, "unset")
            yield from config_changes(before, after, stated.get(key), f"{name}.{key}")
    elif old != new:
        yield f"{name} {old} -> {new}"


def report_faults(plan: Plan, outcomes: Mapping[str, Outcome]) -> Iterator[str]:
    """Where the report on disk is not what the metric files give."""
    evidence, stale = Evidence(plan, outcomes), []

    def as_drawn(figure: Figure) -> str:
        path = plan.folder / figure.file
        svg = read_text(path) if path.exists() else ""
        if svg and figure.stamp not in svg:
            stale.append(f"{path} was drawn from other results")
        return svg

    yield from _sum_faults(evidence)
    rendered = render_report(evidence, as_drawn)
    yield from stale
    for name, expected in rendered.items():
        path = plan.folder / name
        try:
            if (found := read_text(path)) != expected:
                cell_faults = list(_cell_faults(path, found, expected)) if name == RESULTS_FILE else []
                yield from cell_faults or [_first_difference(path, found, expected)]
        except InputError as error:
            yield str(error)


def _sum_faults(evidence: Evidence) -> Iterator[str]:
    """Where the scores of the examples do not add up to a metric file's figures."""
    for run, outcome in evidence.outcomes.items():
        path, summarise = evidence.plan.files(run).details, summariser(outcome.scorer)
        if run not in evidence.details:
            yield f"{path} is missing, so the figures of {run} cannot be verified"
            continue
        for cell, values in outcome.cells().items():
            for seed, recorded in zip(outcome.seeds, values, strict=True):
                tally = evidence.details[run].tallies.get(cell.split, {}).get(seed)
                summed = summarise(totals(tally)).get(cell.metric, "nothing") if tally else "nothing"
                if isinstance(summed, str) or isinstance(recorded, str):
                    differs = summed != recorded
                else:
                    differs = abs(summed - recorded) > FLOAT32_TOLERANCE
                if differs:
                    yield f"{path}: {cell}, seed {seed}, adds up to {summed} and not to {recorded}"


def _first_difference(path: Path, found: str, expected: str) -> str:
    pairs = zip_longest(found.split("\n"), expected.split("\n"))
    line = next(number for number, (left, right) in enumerate(pairs, 1) if left != right)
    return f"{path}:{line}: differs from what the metric files give; `pointerlab report` writes it again"


def _cell_faults(path: Path, found: str, expected: str) -> Iterator[str]:
    wanted = pd.read_csv(io.StringIO(expected), dtype=str, na_filter=False)
    try:
        table = pd.read_csv(io.StringIO(found), dtype=str, na_filter=False)
    except ValueError:
        return
    if not table.columns.equals(wanted.columns):
        return
    unseen = {Cell(*row[: len(Cell._fields)]): row for row in wanted.itertuples(index=False)}
    for line, row in enumerate(table.itertuples(index=False), 2):
        cell = Cell(*row[: len(Cell._fields)])
        if cell not in unseen:
            yield f"{path}:{line}: {cell} is repeated, or no metric file gives it"
        elif row != (right := unseen.pop(cell)):
            values = zip(table.columns, row, right, strict=True)
            wrong = (f"{name} {a or 'empty'} instead of {b or 'empty'}" for name, a, b in values if a != b)
            yield f"{path}:{line}: {cell} has {', '.join(wrong)}"
    yield from (f"{path}: {cell} is missing" for cell in unseen)
