"""The check stage, and what `pointerlab check` prints."""

import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from pointerlab.common.errors import PointerlabError
from pointerlab.pipeline.code import Sources
from pointerlab.pipeline.profile import DVC_EXPERIMENT, Profile
from pointerlab.reporting.changes import changes
from pointerlab.reporting.check import check, headlines
from pointerlab.reporting.consistency import parameter_changes

PARTIAL_VARIABLE = "POINTERLAB_PARTIAL"
"""`pointerlab repro` sets it when it was asked for only some runs."""
FEW_RUNS = 12


def check_stage(profile: Profile) -> None:
    # A DVC experiment is there to leave the baseline.
    found, text = check_profile(profile, [1] if os.environ.get(DVC_EXPERIMENT) else [])
    shutil.rmtree(profile.unchecked, ignore_errors=True)
    if not found["passed"]:
        raise PointerlabError(f"the check failed\n{text}")
    print(text)


def check_profile(profile: Profile, claims: Collection[int]) -> tuple[dict[str, Any], str]:
    """The findings as JSON and as text. With no `claims`, those of the parameters."""
    plan, sources = profile.plan(), Sources(profile)
    findings = check(plan, claims or profile.params.claims, partial=PARTIAL_VARIABLE in os.environ)
    code = {run: sources.code(run) for run in plan.runs}
    changed = changed_runs(sources)
    notes = [*findings.notes, *findings.standing]
    found = {"passed": not findings.failures, "failures": findings.failures, "notes": notes}
    found |= {"code": {run: hashes.model_dump() for run, hashes in code.items()}, "changed": changed}

    lines = list(notes if 3 in claims else findings.notes)
    if plan.outdated:
        lines.append(f"{len(plan.outdated)} of {len(plan.runs)} runs are listed as outdated")
    for run in sorted((findings.outcomes.keys() & plan.outdated) - set(changed)):
        if not any(parameter_changes(plan.runs[run], findings.outcomes[run])):
            lines.append(f"{run} was made with today's code and parameters, and may leave that list")
    if to_replay := [run for run in changed if run not in plan.outdated]:
        lines.append(f"the code has changed since these were made, so replay them: {', '.join(to_replay)}")
    just_made = {run: own for run, own in findings.outcomes.items() if (profile.unchecked / run).exists()}
    for run, outcome in just_made.items():
        with suppress(PointerlabError):  # There may have been no earlier result, or a faulty one.
            lines.append(changes(plan, run, outcome.headline, profile.unchecked / run))
    if shown := just_made or (findings.outcomes if len(plan.runs) <= FEW_RUNS else {}):
        lines.append(headlines(plan, shown))
    lines += [f"FAILED {failure}" for failure in findings.failures] or ["The check passed."]
    return found, "\n".join(lines)


def changed_runs(sources: Sources, *, or_traced_otherwise: bool = False) -> list[str]:
    """The option adds the runs for which only the code that makes traces has changed."""
    plan, changed = sources.profile.plan(), []
    for run in plan.finished_runs():
        with suppress(PointerlabError):  # The check names a faulty file.
            record, code = plan.read_record(run), sources.code(run)
            traced = record.trace and record.trace.code == sources.hash(sources.record(run))
            if any(seed.code != code for seed in record.seeds) or (or_traced_otherwise and not traced):
                changed.append(run)
    return changed
