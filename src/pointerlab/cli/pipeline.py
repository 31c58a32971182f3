"""The commands that work on a profile: repro, baseline, report, load-runs, check, replay and mirror."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pointerlab.cli.options import json_option
from pointerlab.runner.cluster import ADDRESS_VARIABLE
from pointerlab.runner.scheduler import default_jobs

if TYPE_CHECKING:
    from pointerlab.pipeline.profile import Profile

PROFILES = "core, offline, paper or beyond."
profile_option = click.option("--profile", default="core", show_default=True, help=PROFILES)
only_option = click.option("--only", metavar="PATTERN", help="Only the runs that match: smd, 'tsp*,hull*'.")
missing_option = click.option("--missing", is_flag=True, help="Train only the seeds that have no result yet.")
cluster_option = click.option(
    "--cluster",
    metavar="ADDRESS",
    expose_value=False,
    # The stages inherit it.
    callback=lambda _, __, address: address and os.environ.update({ADDRESS_VARIABLE: address}),
    help=f"Train on this Ray cluster.  [default: ${ADDRESS_VARIABLE}]",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), default=default_jobs, help="Stages at once.  [default: one a core]"
)


@click.command()
@click.option("--profile", help=f"{PROFILES}  [default: core, or offline if its data is out of reach]")
@only_option
@missing_option
@click.option("--rotation", type=int, metavar="N", help="Only a few runs. Consecutive N cover them all.")
@jobs_option
@cluster_option
def repro(profile: str | None, only: str | None, missing: bool, rotation: int | None, jobs: int) -> None:
    """Run a profile's stages through DVC, side by side."""
    from pointerlab.pipeline.profile import in_rotation
    from pointerlab.runner.repro import reachable_profile, reproduce, scheduler_of, selected

    chosen = reachable_profile(profile)
    runs = selected(chosen, chosen.runs_matching(only), missing)
    if rotation is not None:
        runs = {run: runs[run] for run in in_rotation(list(runs), rotation)}
    with scheduler_of(chosen, jobs) as scheduler:
        summary = reproduce(chosen, runs, scheduler)
    _name_pages(chosen)
    click.echo(summary)


@click.command()
@profile_option
@only_option
@missing_option
@jobs_option
@cluster_option
def baseline(profile: str, only: str | None, missing: bool, jobs: int) -> None:
    """Record the figures that later runs are checked against."""
    from pointerlab.pipeline.profile import Profile
    from pointerlab.reporting.baseline import baseline_file
    from pointerlab.runner.baseline import measure_baseline
    from pointerlab.runner.repro import scheduler_of, selected

    runs = (chosen := Profile.named(profile)).runs_matching(only)
    with scheduler_of(chosen, jobs) as scheduler:
        measure_baseline(chosen, runs, selected(chosen, runs, missing), scheduler)
    click.echo(baseline_file(chosen.reports))


@click.command()
@profile_option
def report(profile: str) -> None:
    """Write a profile's report from its committed runs, and its error browser."""
    from pointerlab.pipeline.profile import Profile
    from pointerlab.pipeline.report import report as write

    chosen = Profile.named(profile)
    write(chosen)
    _name_pages(chosen)


def _name_pages(profile: "Profile") -> None:
    reports, errors = profile.reports, profile.error_browser
    for page in reports / "tables.md", reports / "index.html", errors / "index.html":
        click.echo(page)


@click.command()
@profile_option
def load_runs(profile: str) -> None:
    """Load a profile's committed runs into MLflow."""
    from pointerlab.pipeline.profile import Profile
    from pointerlab.runner.committed import load_runs as load

    click.echo(f"Loaded into the experiment {load(Profile.named(profile))!r}.")


@click.command()
@profile_option
@click.option("--claim", "claims", type=click.IntRange(1, 3), multiple=True, help="Only these parts of it.")
@json_option
def check(profile: str, claims: tuple[int, ...], as_json: bool) -> None:
    """Check a profile's results.

    1: the metric files follow the parameters, and the report is what they give. 2: they match the baseline.
    3, which only informs: how the baseline stands against the papers.
    """
    from pointerlab.pipeline.check import check_profile
    from pointerlab.pipeline.profile import Profile

    found, text = check_profile(Profile.named(profile), claims)
    click.echo(json.dumps(found) if as_json else text)
    if not found["passed"]:
        raise SystemExit(1)


@click.command()
@profile_option
@only_option
@click.option("--changed", is_flag=True, help="Only the runs whose code has changed, but no outdated ones.")
@jobs_option
@json_option
def replay(profile: str, only: str | None, changed: bool, jobs: int, as_json: bool) -> None:
    """Repeat each run's first steps and a few predictions, and compare them with its record."""
    from pointerlab.pipeline.profile import Profile
    from pointerlab.runner.replay import replay_runs

    chosen = Profile.named(profile)
    differences = replay_runs(chosen, chosen.runs_matching(only), changed, jobs)
    failed = [run for run, own in differences.items() if own and run not in chosen.params.outdated]
    if as_json:
        click.echo(json.dumps({"passed": not failed, "failed": failed, "differences": differences}))
    else:
        for run, own in differences.items():
            if own:
                click.echo(f"{'FAILED' if run in failed else 'outdated'} {run}: {'; '.join(own)}")
        count = f"{sum(not own for own in differences.values())} of {len(differences)} runs replay."
        nothing = "No run's code has changed, outdated runs aside." if changed else "No run has a result yet."
        click.echo(count if differences else nothing)
        if failed:
            click.echo("Undo the change, run these again, or list them under `outdated` in params.yaml.")
    if failed:
        raise SystemExit(1)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def mirror(folder: Path) -> None:
    """Download every source into FOLDER, for POINTERLAB_MIRROR to name."""
    from pointerlab.pipeline.download import fetch

    fetch(["*"], folder)
