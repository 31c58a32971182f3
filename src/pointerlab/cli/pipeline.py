"""The commands that work on a profile: repro, baseline, report, check and mirror."""

import json
from pathlib import Path

import click

profile_option = click.option("--profile", default="core", show_default=True, help="core, offline or paper.")
only_option = click.option(
    "--only", metavar="PATTERN", help="Only the runs whose names match: smd, or 'tsp*,hull*'."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), help="Stages at a time.  [default: one a core]"
)


@click.command()
@click.option(
    "--profile", help="core, offline or paper.  [default: core, or offline if its data is out of reach]"
)
@only_option
@click.option("--missing", is_flag=True, help="Only the runs that have no metric file yet.")
@jobs_option
def repro(profile: str | None, only: str | None, missing: bool, jobs: int | None) -> None:
    """Run a profile's stages through DVC, side by side."""
    from pointerlab.pipeline.repro import reachable_profile, reproduce, scheduler_of
    from pointerlab.pipeline.scheduler import default_jobs

    chosen = reachable_profile(profile)
    finished = chosen.plan().finished_runs() if missing else []
    runs = [run for run in chosen.runs_matching(only) if run not in finished]
    with scheduler_of(chosen, jobs or default_jobs()) as scheduler:
        reproduce(chosen, runs, scheduler)
    click.echo(chosen.reports / "tables.md")


@click.command()
@profile_option
@only_option
@jobs_option
def baseline(profile: str, only: str | None, jobs: int | None) -> None:
    """Record the figures that later runs are checked against."""
    from pointerlab.pipeline.baseline import measure_baseline
    from pointerlab.pipeline.profile import Profile
    from pointerlab.pipeline.repro import scheduler_of
    from pointerlab.pipeline.scheduler import default_jobs
    from pointerlab.reporting.baseline import baseline_file

    chosen = Profile.named(profile)
    with scheduler_of(chosen, jobs or default_jobs()) as scheduler:
        measure_baseline(chosen, chosen.runs_matching(only), scheduler)
    click.echo(baseline_file(chosen.reports))


@click.command()
@profile_option
def report(profile: str) -> None:
    """Write a profile's tables from its metric files."""
    from pointerlab.pipeline.profile import Profile
    from pointerlab.reporting.report import write_report

    chosen = Profile.named(profile)
    write_report(chosen.plan())
    click.echo(chosen.reports / "tables.md")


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

    findings = find(Profile.named(profile).plan(), claims or (1, 2, 3))
    click.echo(json.dumps(findings.as_dict()) if as_json else findings.as_text())
    if findings.failures:
        raise SystemExit(1)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def mirror(folder: Path) -> None:
    """Download every source into FOLDER, for POINTERLAB_MIRROR to name."""
    from pointerlab.downloads import fetch

    fetch(["*"], folder)
