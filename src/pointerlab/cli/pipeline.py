"""The commands that work on a profile: repro, baseline, report, load-runs, check and mirror."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pointerlab.runner.cluster import ADDRESS_VARIABLE

if TYPE_CHECKING:
    from pointerlab.pipeline.profile import Profile

profile_option = click.option("--profile", default="core", show_default=True, help="core, offline or paper.")
only_option = click.option(
    "--only", metavar="PATTERN", help="Only the runs whose names match: smd, or 'tsp*,hull*'."
)
missing_option = click.option(
    "--missing", is_flag=True, help="Train only the runs that have no metric file yet."
)
cluster_option = click.option(
    "--cluster",
    metavar="ADDRESS",
    expose_value=False,
    # The stages inherit it.
    callback=lambda _, __, address: address and os.environ.update({ADDRESS_VARIABLE: address}),
    help=f"Train on this Ray cluster.  [default: ${ADDRESS_VARIABLE}]",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), help="Stages at a time.  [default: one a core]"
)


@click.command()
@click.option(
    "--profile", help="core, offline or paper.  [default: core, or offline if its data is out of reach]"
)
@only_option
@missing_option
@click.option(
    "--rotation", type=int, metavar="N", help="Only a few runs. Consecutive values of N cover them all."
)
@jobs_option
@cluster_option
def repro(
    profile: str | None, only: str | None, missing: bool, rotation: int | None, jobs: int | None
) -> None:
    """Run a profile's stages through DVC, side by side."""
    from pointerlab.runner.repro import reachable_profile, reproduce, scheduler_of
    from pointerlab.runner.scheduler import default_jobs

    chosen = reachable_profile(profile)
    with scheduler_of(chosen, jobs or default_jobs()) as scheduler:
        reproduce(chosen, _selected(chosen, only, missing, rotation), scheduler)
    _name_pages(chosen)


def _selected(profile: "Profile", only: str | None, missing: bool, rotation: int | None = None) -> list[str]:
    from pointerlab.pipeline.profile import in_rotation

    finished = profile.plan().finished_runs() if missing else []
    runs = [run for run in profile.runs_matching(only) if run not in finished]
    return runs if rotation is None else in_rotation(runs, rotation)


@click.command()
@profile_option
@only_option
@missing_option
@jobs_option
@cluster_option
def baseline(profile: str, only: str | None, missing: bool, jobs: int | None) -> None:
    """Record the figures that later runs are checked against."""
    from pointerlab.pipeline.profile import Profile
    from pointerlab.reporting.baseline import baseline_file
    from pointerlab.runner.baseline import measure_baseline
    from pointerlab.runner.repro import scheduler_of
    from pointerlab.runner.scheduler import default_jobs

    chosen = Profile.named(profile)
    with scheduler_of(chosen, jobs or default_jobs()) as scheduler:
        measure_baseline(chosen, chosen.runs_matching(only), _selected(chosen, only, missing), scheduler)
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
    for page in (
        profile.reports / "tables.md",
        profile.reports / "index.html",
        profile.error_browser / "index.html",
    ):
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
@click.option(
    "--claim", "claims", type=click.IntRange(1, 3), multiple=True, help="Only this claim; may be repeated."
)
@click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
def check(profile: str, claims: tuple[int, ...], as_json: bool) -> None:
    """Check a profile's results.

    Claim 1: the tables are what the metric files give. Claim 2: the metric files match the baseline.
    Claim 3, which only informs: how the baseline stands against the papers.
    """
    from pointerlab.pipeline.profile import Profile
    from pointerlab.reporting.check import check as find

    chosen = Profile.named(profile)
    findings = find(chosen.plan(), claims or chosen.params.claims)
    click.echo(json.dumps(findings.as_dict()) if as_json else findings.as_text())
    if findings.failures:
        raise SystemExit(1)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def mirror(folder: Path) -> None:
    """Download every source into FOLDER, for POINTERLAB_MIRROR to name."""
    from pointerlab.pipeline.download import fetch

    fetch(["*"], folder)
