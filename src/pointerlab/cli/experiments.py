"""`pointerlab sweep` and `pointerlab compare`."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import click

from pointerlab.cli.options import FILE, entities_option, json_option
from pointerlab.cli.pipeline import cluster_option, jobs_option, profile_option
from pointerlab.cli.score import TASKS


@click.command()
@click.argument("run")
@click.option(
    "--try",
    "options",
    multiple=True,
    required=True,
    metavar="KEY=VALUES",
    help="As in width=64,128 or dropout=0.1:0.4 or learning_rate=1e-4:1e-2:log; may be repeated.",
)
@click.option("--seeds", metavar="1,2,3", default="", help="[default: the run's own]")
@click.option("--trials", type=click.IntRange(1, 1000), help="Settings to try.  [default: every combination]")
@profile_option
@jobs_option
@cluster_option
@json_option
def sweep(
    run: str, options: Sequence[str], seeds: str, trials: int | None, profile: str, jobs: int, as_json: bool
) -> None:
    """Train RUN with other values, choose the best on dev, and test only that one."""
    if not re.fullmatch(r"(\d{1,9}(, *\d{1,9})*)?", seeds):
        raise click.UsageError("--seeds takes numbers between commas, as in --seeds 1,2,3")
    from pointerlab.experiments.space import parse_space
    from pointerlab.experiments.sweep import sweep as run_sweep
    from pointerlab.experiments.trial import describe
    from pointerlab.pipeline.profile import Profile

    chosen = list(dict.fromkeys(map(int, re.findall(r"\d+", seeds))))
    result = run_sweep(Profile.named(profile), run, parse_space(options), chosen, trials, jobs)
    if as_json:
        click.echo(json.dumps(result))
        return
    click.echo("The model-selection metric on dev, the best first:")
    for trial in result["trials"]:
        click.echo(f"  {_spread(trial['merit'], trial['std']):<20}{describe(trial['values'])}")
    for values in result["failed"]:
        click.echo(f"  {'failed':<20}{describe(values)}")
    click.echo(f"On test, {describe(result['best'])}:")
    for split, metrics in result["test"].items():
        for metric, figure in metrics.items():
            click.echo(f"  {_spread(figure['mean'], figure['std']):<20}{split} {metric}")
    click.echo(f"For `pointerlab compare`: {result['folder']}")


def _spread(mean: float | str, std: float | None) -> str:
    return mean if isinstance(mean, str) else f"{mean:.3f}" + (f" ± {std:.3f}" if std is not None else "")


@click.command()
@click.argument("a")
@click.argument("b")
@click.option("--task", type=TASKS, help="For files of predictions.")
@click.option("--gold", type=FILE, help="For files of predictions.")
@entities_option
@profile_option
@click.option("--split", help="For runs.  [default: test, or the largest n]")
@click.option(
    "--examples", type=click.IntRange(min=0), default=3, show_default=True, help="Gains, and losses, to show."
)
@json_option
def compare(
    a: str,
    b: str,
    task: str | None,
    gold: Path | None,
    entities: Path | None,
    profile: str,
    split: str | None,
    examples: int,
    as_json: bool,
) -> None:
    """Print B − A for each metric, with a 95% paired bootstrap interval.

    A and B are runs: RUN, PROFILE/RUN, RUN@1,2 for some seeds, REV:RUN for that of a git revision or a DVC
    experiment, or a sweep's folder. With --task and --gold, they are files of predictions: FILE, or
    FILE,FILE or a pattern for several seeds.
    """
    from pointerlab.experiments.compare import changed_most, differences, side_of_files, side_of_run

    if bool(task) != bool(gold):
        raise click.UsageError("--task and --gold go together")
    if (split and task) or (entities and not task):
        raise click.UsageError("--split applies to runs only, and --entities to files only")
    if task and gold:
        first, second = (side_of_files(names, task, gold, entities) for names in (a, b))
    else:
        first = side_of_run(a, profile, split)
        second = side_of_run(b, profile, first.split)
    results = differences(first, second)
    if as_json:
        names = "difference", "low", "high"
        click.echo(json.dumps({m: dict(zip(names, r.interval, strict=True)) for m, r in results.items()}))
        return
    click.echo(f"{first.split:<22}{'A':>9}{'B':>9}{'B − A':>9}  95% interval")
    for metric, (before, after, (difference, low, high)) in results.items():
        mark = "" if low <= 0 <= high else "  *"
        interval = f"[{low:+z.3f}, {high:+z.3f}]"
        click.echo(f"{metric:<22}{before:9.3f}{after:9.3f}{difference:+z9.3f}  {interval}{mark}")
    click.echo(f"* leaves out zero. Seeds: {len(first.tallies)} and {len(second.tallies)}.")
    if min(len(first.tallies), len(second.tallies)) == 1:
        click.echo("With one seed on a side, an interval leaves out that side's variance between seeds.")
    for index, before, after in changed_most(first, second, examples):
        verdict = "better" if after > before else "worse"
        click.echo(f"\nExample {index + 1} is {verdict}: {before:.2f} to {after:.2f}")
        sides = {"gold": first.gold or second.gold, "A": first.predicted, "B": second.predicted}
        for name, texts in sides.items():
            if texts:
                click.echo(f"  {name:<5}{texts[index]}")
