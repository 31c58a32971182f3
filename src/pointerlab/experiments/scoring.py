"""A file of predictions against its gold file, example by example."""

from pathlib import Path
from typing import NamedTuple

from pointerlab.common.errors import PointerlabError
from pointerlab.common.tally import Tally
from pointerlab.geometry.problems import PROBLEMS


class Scored(NamedTuple):
    tally: Tally
    gold: list[str]
    predicted: list[str]
    entities: Path | None = None
    """The entity file that was used."""


def score_file(task: str, gold: Path, predictions: Path, entities: Path | None = None) -> Scored:
    """Each domain's libraries are imported only for its own tasks."""
    if task not in PROBLEMS:
        return _score_replies(task, gold, predictions, entities)
    from pointerlab.geometry.data.files import read_labelled, read_predictions

    problem = PROBLEMS[task]
    points, truths = read_labelled(gold, problem)
    solutions = read_predictions(predictions, problem, points)
    tally = problem.tally(points, truths, solutions)
    return Scored(tally, list(map(problem.text, truths)), list(map(problem.text, solutions)))


def _score_replies(task: str, gold: Path, predictions: Path, entities: Path | None) -> Scored:
    from pointerlab.dialogue.data.conventions import conventions_of
    from pointerlab.dialogue.data.corpus import read_replies
    from pointerlab.dialogue.data.readers.formats import ENTITY_FILE_NAME, Source, read_dialogues
    from pointerlab.dialogue.scoring.metrics import tally_babi, tally_smd

    source = Source(gold, Source(gold, entities).entity_file() if task == "smd" else None)
    corpus = read_dialogues(source)
    replies = iter(read_replies(predictions, corpus.dialogues))
    lines = [
        " ".join(corpus.conversations[index].tokens(reply)) if corpus.typed and reply.strip() else reply
        for index, dialogue in enumerate(corpus.dialogues)
        for turn, reply in zip(dialogue.turns, replies, strict=False)
        if turn.reply
    ]
    if not lines:
        raise PointerlabError(f"{gold} has no reply to score against")
    wanted = [" ".join(turn.reply) for dialogue in corpus.answered() for turn in dialogue.turns]
    if task == "babi":
        return Scored(tally_babi(corpus.answered(), lines), wanted, lines)
    if conventions_of(corpus.dialogues, corpus.typed).style == "kvret" and not corpus.listed:
        hint = "name the entity file with --entities"
        raise PointerlabError(f"found no {ENTITY_FILE_NAME} beside {gold}; {hint}")
    tally = tally_smd(corpus.with_gold_entities(), lines, corpus.listed or corpus.types)
    return Scored(tally, wanted, lines, source.entities)
