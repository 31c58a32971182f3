"""The check, in three parts. The option `--claim` and the parameter `claims` choose among them.

1. The metric files follow the parameters and agree with the per-example scores, and the report is current.
2. The metric files match the baseline.
3. The baseline matches, beats or falls short of the paper. This part never fails.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import pandas as pd

from pointerlab.common.errors import PointerlabError
from pointerlab.reporting.baseline import read_baseline
from pointerlab.reporting.consistency import parameter_faults, report_faults
from pointerlab.reporting.metrics import METRICS
from pointerlab.reporting.outcome import Outcome, mean_of
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.regression import baseline_faults, required_baseline
from pointerlab.reporting.results import count_verdicts, figure_text, published_figures, results_of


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
        for run in unfinished:
            findings.failures.append(f"run {run} has no metric file: {plan.files(run).record} is missing")
    elif unfinished:
        findings.notes.append(f"these runs have no metric file: {', '.join(unfinished)}")
    if 1 in claims:
        findings.failures += _under_claim(1, parameter_faults(plan, outcomes))
        if len(outcomes) == len(finished):
            findings.failures += _under_claim(1, report_faults(plan, outcomes))
    if 2 in claims:
        findings.failures += _under_claim(2, baseline_faults(plan, outcomes, findings.notes))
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


def _standing(plan: Plan) -> Iterator[str]:
    if plan.published == "none":
        yield f"the {plan.profile} profile has no outside figures to compare with"
        return
    planned = {run: outcome for run, outcome in required_baseline(plan).items() if run in plan.runs}
    results = results_of(plan, planned)
    yield f"the baseline against the papers, in cells: {count_verdicts(results) or 'none'}"
    for verdict in ("short", "beats", "matches"):
        for result in results[results.verdict == verdict].itertuples():
            yield f"{verdict}: {result.cell} is {figure_text(result.value)}, published {result.published}"
