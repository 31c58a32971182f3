"""Part 2 of the check: the metric files match the baseline."""

from collections.abc import Iterator, Mapping

from pointerlab.common.errors import PointerlabError
from pointerlab.reporting.baseline import baseline_file, read_baseline
from pointerlab.reporting.cells import Cell, in_order
from pointerlab.reporting.consistency import config_changes
from pointerlab.reporting.metrics import METRICS, is_within
from pointerlab.reporting.outcome import Outcome, mean_of, numbers_in, spread_of
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.records import Score
from pointerlab.reporting.results import figure_text

SEEDS_FOR_SPREAD = 3
RECORD_COMMAND = "`pointerlab baseline --profile {}`"


def required_baseline(plan: Plan) -> dict[str, Outcome]:
    path = baseline_file(plan.folder)
    if not path.exists():
        raise PointerlabError(f"{path} is missing; {RECORD_COMMAND.format(plan.profile)} records one")
    return read_baseline(plan.folder)


def baseline_faults(plan: Plan, outcomes: Mapping[str, Outcome], notes: list[str]) -> Iterator[str]:
    baseline, command = required_baseline(plan), RECORD_COMMAND.format(plan.profile)
    for run in sorted(baseline.keys() - plan.runs.keys()):
        yield f"run {run} is in the baseline but not in params.yaml; {command} with `--missing` drops it"
    for run, outcome in outcomes.items():
        if run not in baseline:
            yield f"run {run} has no baseline; {command} records one"
            continue
        fresh, recorded = outcome.cells(), baseline[run].cells()
        faults = [
            f"{cell} (run {run}) {fault}"
            for cell in sorted(fresh | recorded, key=in_order)
            if (fault := _cell_fault(cell, fresh.get(cell), recorded.get(cell)))
        ]
        if changes := ", ".join(config_changes(baseline[run].config, outcome.config, plan.runs[run].stated)):
            (faults or notes).append(f"run {run} has another config than its baseline: {changes}")
        yield from faults


def _cell_fault(cell: Cell, fresh: list[Score] | None, recorded: list[Score] | None) -> str | None:
    if fresh is None:
        return "is in the baseline but missing from the results"
    if recorded is None:
        return "is missing from the baseline"
    # A baseline whose seeds disagree on FAIL accepts both, so that each of its own seeds passes.
    value, numbers = mean_of(fresh), numbers_in(recorded)
    reference = mean_of(numbers) if numbers else "FAIL"
    comparison = f"is {figure_text(value)}, but the baseline is {figure_text(reference)}"
    if value == "FAIL" or reference == "FAIL":
        return None if value in recorded else comparison
    tolerance = METRICS[cell.metric].band_around(reference)
    if len(numbers) >= SEEDS_FOR_SPREAD:
        tolerance = max(3 * (spread_of(numbers) or 0), tolerance / 2)
    return None if is_within(value, reference, tolerance) else f"{comparison} ± {figure_text(tolerance)}"
