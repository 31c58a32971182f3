"""`pointerlab score`: anyone's predictions against a gold file, by the papers' metrics."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pointerlab.cli.options import FILE
from pointerlab.errors import PointerlabError
from pointerlab.files import sha256_of

if TYPE_CHECKING:
    from pointerlab.dialogue.formats import Source


@click.command()
@click.argument(
    "task",
    type=click.Choice(["babi", "smd", "hull", "delaunay", "tsp"], case_sensitive=False),
    metavar="TASK",
)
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
    scores: Mapping[str, float | str]
    if task in ("babi", "smd"):
        from pointerlab.dialogue.formats import Source

        source = Source(gold, entities)
        entities = source.entity_file() if task == "smd" else None
        scores = _score_dialogues(task, Source(gold, entities), predictions)
    else:
        from pointerlab.geometry.scoring import score_files

        scores = score_files(task, gold, predictions)

    if as_json:
        click.echo(json.dumps(scores))
        return
    rows = {metric: value if isinstance(value, str) else f"{value:.4f}" for metric, value in scores.items()}
    if entities:
        rows["entity_file_sha256"] = sha256_of(entities)
    width = max(map(len, rows))
    for name, text in rows.items():
        click.echo(f"{name:<{width}}  {text}")


def _score_dialogues(task: str, source: "Source", predictions: Path) -> dict[str, float]:
    from pointerlab.dialogue.conventions import conventions_of
    from pointerlab.dialogue.corpus import read_replies
    from pointerlab.dialogue.formats import ENTITY_FILE_NAME, is_archive, read_dialogues
    from pointerlab.dialogue.metrics import score_babi, score_smd

    corpus = read_dialogues(source)
    replies = iter(read_replies(predictions, corpus.dialogues))
    lines = [
        " ".join(corpus.conversations[index].tokens(reply)) if corpus.typed and reply.strip() else reply
        for index, dialogue in enumerate(corpus.dialogues)
        for turn, reply in zip(dialogue.turns, replies, strict=False)
        if turn.reply
    ]
    if task == "babi":
        return score_babi(corpus.answered(), lines)
    if conventions_of(corpus.dialogues, corpus.typed).style == "kvret" and not (
        source.entities or is_archive(source.path)
    ):
        raise PointerlabError(
            f"found no {ENTITY_FILE_NAME} beside {source.path}; name the entity file with --entities"
        )
    return score_smd(corpus.with_gold_entities(), lines, source.listed_entities() or corpus.types)
