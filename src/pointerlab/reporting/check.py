"""The three claims, checked apart.

1. The report on disk is what the metric files give, and the scores of the examples add up to those.
2. The metric files match the baseline.
3. The baseline matches, beats or falls short of the paper. This one only informs.
"""

import csv
import io
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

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
from pointerlab.reporting.results import COLUMNS, figure_text, results_of
from pointerlab.reporting.tables import count_verdicts

SEEDS_FOR_SPREAD = 3


@dataclass
class Findings:
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        return {"passed": not self.failures, "failures": self.failures, "notes": self.notes}

    def as_text(self) -> str:
        failures = [f"FAILED {failure}" for failure in self.failures]
        return "\n".join([*self.notes, *(failures or ["The check passed."])])


def check(plan: Plan, claims: Collection[int] = (1, 2, 3)) -> Findings:
    """Writes nothing. A missing or faulty file is a finding, not an exception."""
    if not claims or not set(claims) <= {1, 2, 3}:
        raise PointerlabError(f"choose among claims 1, 2 and 3, not {list(claims)}")
    findings = Findings()
    finished = plan.finished_runs()
    outcomes = {}
    for run in sorted(plan.runs):
        if run not in finished:
            # The tables say that such a run has no results, so it does not break claim 1.
            absence = f"run {run} has no metric file: {plan.metric_file(run)} is missing"
            (findings.failures if 2 in claims else findings.notes).append(absence)
            continue
        try:
            outcomes[run] = plan.read_outcome(run)
        except PointerlabError as error:
            (findings.failures if 1 in claims or 2 in claims else findings.notes).append(str(error))
    findings.notes += _changes_since(plan, outcomes)
    if 1 in claims and len(outcomes) == len(finished):
        findings.failures += _under_claim(1, _table_faults(plan, outcomes))
    if 2 in claims:
        findings.failures += _under_claim(2, _baseline_faults(plan, outcomes, findings.notes))
    if 3 in claims:
        findings.notes += _under_claim(3, _standing(plan))
    return findings


def _under_claim(claim: int, messages: Iterator[str]) -> Iterator[str]:
    try:
        for message in messages:
            yield f"claim {claim}: {message}"
    except PointerlabError as error:
        yield f"claim {claim}: {error}"


def _changes_since(plan: Plan, outcomes: Mapping[str, Outcome]) -> Iterator[str]:
    for run, outcome in outcomes.items():
        planned = plan.runs[run]
        changes = list(_config_changes(outcome.config, to_jsonable_python(planned.config), planned.stated))
        if sorted(planned.seeds) != outcome.seeds:
            changes.append(f"seeds {outcome.seeds} -> {sorted(planned.seeds)}")
        if changes:
            yield f"run {run} has changed since its metric file was written: {', '.join(changes)}"
    if older := [run for run, outcome in outcomes.items() if plan.runs[run].code != outcome.code]:
        yield f"the code has changed since these runs were made: {', '.join(older)}"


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


def _table_faults(plan: Plan, outcomes: Mapping[str, Outcome]) -> Iterator[str]:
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
        if not path.exists():
            yield f"{path} is missing"
            continue
        try:
            found = read_text(path)
            if found != expected:
                cell_faults = list(_cell_faults(path, found, expected)) if name == RESULTS_FILE else []
                yield from cell_faults or [_first_difference(path, found, expected)]
        except InputError as error:
            yield str(error)


def _first_difference(path: Path, found: str, expected: str) -> str:
    pairs = zip_longest(found.split("\n"), expected.split("\n"))
    line = next(number for number, (left, right) in enumerate(pairs, 1) if left != right)
    return f"{path}:{line}: differs from what the metric files give"


def _cell_faults(path: Path, found: str, expected: str) -> Iterator[str]:
    unseen = {cell: row for _, cell, row in _csv_rows(path, expected)}
    for line, cell, row in _csv_rows(path, found):
        wanted = unseen.pop(cell, None)
        if wanted is None:
            yield f"{path}:{line}: {cell} is repeated, or no metric file gives it"
        elif differences := [
            f"{column} {row[column] or 'empty'} instead of {wanted[column] or 'empty'}"
            for column in COLUMNS
            if row[column] != wanted[column]
        ]:
            yield f"{path}:{line}: {cell} has {', '.join(differences)}"
    yield from (f"{path}: {cell} is missing" for cell in unseen)


def _csv_rows(path: Path, text: str) -> Iterator[tuple[int, Cell, dict[str, str]]]:
    reader = csv.DictReader(io.StringIO(text), restval="")
    try:
        if reader.fieldnames != list(COLUMNS):
            raise InputError(path, 1, f"the header should be {','.join(COLUMNS)}")
        for row in reader:
            yield reader.line_num, Cell(*(row[column] for column in Cell._fields)), row
    except csv.Error as error:
        raise InputError(path, reader.line_num + 1, f"not valid CSV: {error}") from error


def _baseline_of(plan: Plan) -> dict[str, Outcome]:
    if not baseline_file(plan.folder).exists():
        raise PointerlabError(f"{baseline_file(plan.folder)} is missing; {_how_to_record(plan)}")
    return read_baseline(plan.folder)


def _how_to_record(plan: Plan) -> str:
    return f"`make baseline PROFILE={plan.profile}` records one"


def _baseline_faults(plan: Plan, outcomes: Mapping[str, Outcome], notes: list[str]) -> Iterator[str]:
    baseline = _baseline_of(plan)
    if retired := sorted(baseline.keys() - plan.runs.keys()):
        notes.append(f"the baseline has runs that are no longer planned: {', '.join(retired)}")
    for run in sorted(plan.runs):
        if run not in baseline:
            yield f"run {run} has no baseline; {_how_to_record(plan)}"
        fresh, recorded = (side[run].cells() if run in side else {} for side in (outcomes, baseline))
        faults = [
            f"{cell} (run {run}) {fault}"
            for cell in sorted(fresh | recorded, key=in_order)
            if (fault := _departure(cell, fresh.get(cell), recorded.get(cell)))
        ]
        yield from faults
        if (
            fresh
            and recorded
            and (
                changes := list(
                    _config_changes(baseline[run].config, outcomes[run].config, plan.runs[run].stated)
                )
            )
        ):
            remark = f"run {run} has another config than its baseline: {', '.join(changes)}"
            if faults:
                yield remark
            else:
                notes.append(remark)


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
        for result in results:
            if result.verdict == verdict:
                yield f"{verdict}: {result.cell} is {figure_text(result.value)}, published {result.published}"
