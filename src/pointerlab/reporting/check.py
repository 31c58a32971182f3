"""The check, in three parts. The option `--claim` and the parameter `claims` choose among them.

1. The metric files follow today's parameters, their details add up, and the report is what they give.
2. The metric files match the baseline.
3. The baseline matches, beats or falls short of the paper. This part only informs.
"""

import io
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic_core import to_jsonable_python

from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.common.files import read_text
from pointerlab.reporting.baseline import baseline_file, read_baseline
from pointerlab.reporting.cells import Cell, in_order
from pointerlab.reporting.evidence import Evidence
from pointerlab.reporting.figures import Figure
from pointerlab.reporting.metrics import METRICS, is_within
from pointerlab.reporting.outcome import Outcome, mean_of, numbers_in, spread_of
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.records import Score
from pointerlab.reporting.report import RESULTS_FILE, render_report
from pointerlab.reporting.results import count_verdicts, figure_text, published_figures, results_of

SEEDS_FOR_SPREAD = 3


@dataclass
class Findings:
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    standing: list[str] = field(default_factory=list)
    """Part 3, cell by cell."""
    outcomes: dict[str, Outcome] = field(default_factory=dict)


def check(plan: Plan, claims: Collection[int] = (1, 2, 3), *, partial: bool = False) -> Findings:
    """Writes nothing. With `partial`, only some runs were asked for, so others may have no results yet."""
    if not claims or not set(claims) <= {1, 2, 3}:
        raise PointerlabError(f"choose among claims 1, 2 and 3, not {list(claims)}")
    findings, finished = Findings(), plan.finished_runs()
    outcomes = findings.outcomes
    for run in finished:
        try:
            outcomes[run] = plan.read_outcome(run)
        except PointerlabError as error:
            (findings.failures if {1, 2} & set(claims) else findings.notes).append(str(error))
    # The tables say that such runs have no results, so they do not break part 1.
    unfinished = [run for run in sorted(plan.runs) if run not in finished]
    if 2 in claims and not partial:
        findings.failures += [
            f"run {run} has no metric file: {plan.files(run).record} is missing" for run in unfinished
        ]
    elif unfinished:
        findings.notes.append(f"these runs have no metric file: {', '.join(unfinished)}")
    if 1 in claims:
        findings.failures += _under_claim(1, _parameter_faults(plan, outcomes))
        if len(outcomes) == len(finished):
            findings.failures += _under_claim(1, _report_faults(plan, outcomes))
    if 2 in claims:
        findings.failures += _under_claim(2, _baseline_faults(plan, outcomes, findings.notes))
    if 3 in claims:
        counts, *findings.standing = _under_claim(3, _standing(plan))
        findings.notes.append(counts)
    return findings


def headlines(plan: Plan, outcomes: Mapping[str, Outcome]) -> str:
    """A line for each run, with its figure, the baseline's and the paper's."""
    baseline, rows = {}, []
    with suppress(PointerlabError):
        baseline = read_baseline(plan.folder)
    for run, outcome in outcomes.items():
        cell, sides = outcome.headline, (outcome, baseline.get(run))
        scores = (side.cells().get(cell) if side else None for side in sides)
        figures = [figure_text(mean_of(own), METRICS[cell.metric].decimals) if own else "-" for own in scores]
        published = published_figures().get(cell) if plan.published != "none" else None
        rows.append([run, cell.split, cell.metric, *figures, published or "-"])
    summary = pd.DataFrame(rows, columns=["run", "test", "metric", "figure", "baseline", "paper"])
    return str(summary.to_string(index=False))


def _under_claim(claim: int, messages: Iterator[str]) -> Iterator[str]:
    try:
        for message in messages:
            yield f"claim {claim}: {message}"
    except PointerlabError as error:
        yield f"claim {claim}: {error}"


def _parameter_faults(plan: Plan, outcomes: Mapping[str, Outcome]) -> Iterator[str]:
    for path in sorted(plan.folder.glob("runs/*.json")):
        if path.stem not in plan.runs:
            yield f"{path} is of a run that params.yaml no longer has; restore the run or delete the file"
    for run, outcome in outcomes.items():
        planned = plan.runs[run]
        changes = list(_config_changes(outcome.config, to_jsonable_python(planned.config), planned.stated))
        if sorted(planned.seeds) != outcome.seeds:
            changes.append(f"seeds {outcome.seeds} -> {sorted(planned.seeds)}")
        if changes and run not in plan.outdated:
            yield f"run {run} has changed since its metric file was written: {', '.join(changes)}"


def _config_changes(old: Any, new: Any, stated: Any, name: str = "config") -> Iterator[str]:
    """A parameter that is newer than `old` is no change while it is at its default."""
    if isinstance(old, dict) and isinstance(new, dict):
        stated = stated if isinstance(stated, dict) else {}
        for key in sorted(old.keys() | (new.keys() & stated.keys())):
            yield from _config_changes(
                old.get(key, "unset"), new.get(key, "unset"), stated.get(key), f"{name}.{key}"
            )
    elif old != new:
        yield f"{name} {old} -> {new}"


def _report_faults(plan: Plan, outcomes: Mapping[str, Outcome]) -> Iterator[str]:
    """Where the report on disk is not what the metric files give."""
    evidence, stale = Evidence(plan, outcomes), []

    def as_drawn(figure: Figure) -> str:
        path = plan.folder / figure.file
        svg = read_text(path) if path.exists() else ""
        if svg and figure.stamp not in svg:
            stale.append(f"{path} was drawn from other results")
        return svg

    yield from evidence.disagreements()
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


def _first_difference(path: Path, found: str, expected: str) -> str:
    pairs = zip_longest(found.split("\n"), expected.split("\n"))
    line = next(number for number, (left, right) in enumerate(pairs, 1) if left != right)
    return f"{path}:{line}: differs from what the metric files give; `pointerlab report` writes it again"


def _cell_faults(path: Path, found: str, expected: str) -> Iterator[str]:
    try:
        table, wanted = (
            pd.read_csv(io.StringIO(text), dtype=str, na_filter=False) for text in (found, expected)
        )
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


def _baseline_of(plan: Plan) -> dict[str, Outcome]:
    if not baseline_file(plan.folder).exists():
        raise PointerlabError(f"{baseline_file(plan.folder)} is missing; {_how_to_record(plan)} records one")
    return read_baseline(plan.folder)


def _how_to_record(plan: Plan) -> str:
    return f"`pointerlab baseline --profile {plan.profile}`"


def _baseline_faults(plan: Plan, outcomes: Mapping[str, Outcome], notes: list[str]) -> Iterator[str]:
    baseline = _baseline_of(plan)
    for run in sorted(baseline.keys() - plan.runs.keys()):
        yield f"run {run} is in the baseline but not in params.yaml; {_how_to_record(plan)} drops it"
    for run, outcome in outcomes.items():
        if run not in baseline:
            yield f"run {run} has no baseline; {_how_to_record(plan)} records one"
            continue
        fresh, recorded = outcome.cells(), baseline[run].cells()
        faults = [
            f"{cell} (run {run}) {fault}"
            for cell in sorted(fresh | recorded, key=in_order)
            if (fault := _departure(cell, fresh.get(cell), recorded.get(cell)))
        ]
        if changes := ", ".join(_config_changes(baseline[run].config, outcome.config, plan.runs[run].stated)):
            (faults or notes).append(f"run {run} has another config than its baseline: {changes}")
        yield from faults


def _departure(cell: Cell, fresh: list[Score] | None, recorded: list[Score] | None) -> str | None:
    if fresh is None:
        return "is in the baseline but missing from the results"
    if recorded is None:
        return "is missing from the baseline"
    # A baseline whose seeds disagree on FAIL admits both, or one of its own seeds would not pass.
    value, numbers = mean_of(fresh), numbers_in(recorded)
    reference = mean_of(numbers) if numbers else "FAIL"
    comparison = f"is {figure_text(value)}, but the baseline is {figure_text(reference)}"
    if value == "FAIL" or reference == "FAIL":
        return None if value in recorded else comparison
    tolerance = METRICS[cell.metric].band_around(reference)
    if len(numbers) >= SEEDS_FOR_SPREAD:
        tolerance = max(3 * (spread_of(numbers) or 0), tolerance / 2)
    return None if is_within(value, reference, tolerance) else f"{comparison} ± {figure_text(tolerance)}"


def _standing(plan: Plan) -> Iterator[str]:
    if plan.published == "none":
        yield f"the {plan.profile} profile has no outside figures to compare with"
        return
    planned = {run: outcome for run, outcome in _baseline_of(plan).items() if run in plan.runs}
    results = results_of(plan, planned)
    yield f"the baseline against the papers, in cells: {count_verdicts(results) or 'none'}"
    for verdict in ("short", "beats", "matches"):
        for result in results[results.verdict == verdict].itertuples():
            yield f"{verdict}: {result.cell} is {figure_text(result.value)}, published {result.published}"
