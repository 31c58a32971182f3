"""`pointerlab score`: anyone's predictions against a gold file, by the papers' metrics."""

import json
from pathlib import Path

import click

from pointerlab.cli.options import FILE
from pointerlab.common.files import sha256_of
from pointerlab.geometry.problems import PROBLEMS

TASKS = click.Choice(["babi", "smd", *PROBLEMS], case_sensitive=False)


@click.command()
@click.argument("task", type=TASKS, metavar="TASK")
@click.argument("gold", type=FILE)
@click.argument("predictions", type=FILE)
@click.option("--entities", type=FILE, help="The entity file.  [default: kvret_entities.json beside GOLD]")
@click.option("--json", "as_json", is_flag=True, help="Print only JSON: {metric: value}, unrounded.")
def score(task: str, gold: Path, predictions: Path, entities: Path | None, as_json: bool) -> None:
    """Score PREDICTIONS, one a line, against GOLD.

    TASK is babi, smd, hull, delaunay or tsp. babi gives exact matches, and smd BLEU and entity F1, for a
    corpus in any format.
    """
    if entities and task != "smd":
        raise click.UsageError("--entities applies to smd only")
    from pointerlab.common.tally import totals
    from pointerlab.experiments.scoring import score_file
    from pointerlab.reporting.scorers import summariser

    scored = score_file(task, gold, predictions, entities)
    scores, entities = summariser(task)(totals(scored.tally)), scored.entities
    if as_json:
        click.echo(json.dumps(scores))
        return
    rows = {metric: value if isinstance(value, str) else f"{value:.4f}" for metric, value in scores.items()}
    if entities:
        rows["entity_file_sha256"] = sha256_of(entities)
    width = max(map(len, rows))
    for name, text in rows.items():
        click.echo(f"{name:<{width}}  {text}")
