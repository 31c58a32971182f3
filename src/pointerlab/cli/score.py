"""`pointerlab score`: anyone's predictions against a gold file, by the papers' metrics."""

import json
from collections.abc import Mapping
from pathlib import Path

import click

from pointerlab.errors import PointerlabError
from pointerlab.files import sha256_of

FILE = click.Path(path_type=Path)
ENTITY_FILE_NAME = "kvret_entities.json"


@click.command()
@click.argument(
    "task",
    type=click.Choice(["babi", "smd", "hull", "delaunay", "tsp"], case_sensitive=False),
    metavar="TASK",
)
@click.argument("gold", type=FILE)
@click.argument("predictions", type=FILE)
@click.option("--entities", type=FILE, help=f"SMD's entity file. Default: {ENTITY_FILE_NAME} beside GOLD.")
@click.option("--json", "as_json", is_flag=True, help="Print only JSON: {metric: value}, unrounded.")
def score(task: str, gold: Path, predictions: Path, entities: Path | None, as_json: bool) -> None:
    """Score PREDICTIONS, one a line, against GOLD.

    TASK is babi, smd, hull, delaunay or tsp. For smd, GOLD is in the GLMP authors' text format or, if its
    name ends in .json, raw KVRET.
    """
    if entities and task != "smd":
        raise click.UsageError("--entities applies to smd only")
    scores: Mapping[str, float | str]
    if task == "babi":
        scores = _score_babi(gold, predictions)
    elif task == "smd":
        entities = entities or _entities_beside(gold)
        scores = _score_smd(gold, predictions, entities)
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


def _entities_beside(gold: Path) -> Path:
    entities = gold.parent / ENTITY_FILE_NAME
    if not entities.is_file():
        raise PointerlabError(
            f"found no {ENTITY_FILE_NAME} beside {gold}; name the entity file with --entities"
        )
    return entities


def _score_babi(gold: Path, predictions: Path) -> dict[str, float]:
    from pointerlab.dialogue.corpus import read_corpus, read_replies
    from pointerlab.dialogue.metrics import score_babi

    dialogues = read_corpus(gold)
    return score_babi(dialogues, read_replies(predictions, dialogues))


def _score_smd(gold: Path, predictions: Path, entities: Path) -> dict[str, float]:
    from pointerlab.dialogue.corpus import read_corpus, read_replies
    from pointerlab.dialogue.entities import read_kvret_entities
    from pointerlab.dialogue.kvret import read_kvret
    from pointerlab.dialogue.metrics import score_smd

    dialogues = read_kvret(gold, entities) if gold.suffix.lower() == ".json" else read_corpus(gold)
    return score_smd(dialogues, read_replies(predictions, dialogues), read_kvret_entities(entities))
