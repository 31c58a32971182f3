"""The `chat`, `respond` and `convert` commands."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pointerlab.cli.options import FILE, FILE_OR_STDIN, entities_option, refuse_overwriting, rereadable
from pointerlab.common.console import say
from pointerlab.common.errors import PointerlabError

if TYPE_CHECKING:
    from pointerlab.dialogue.data.readers.kb import Entry
    from pointerlab.inference.responder import Answer, Responder

SPLITS = click.Choice(["train", "dev", "test"])
HELP = "An empty line is a silence. /kb FILE changes the KB, /new starts again, and /quit ends."

model_option = click.option("--model", required=True, metavar="M", help="A model's folder, or babi5 or smd.")
explain_option = click.option("--explain", is_flag=True, help="Show the sketch and each value's source.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON, one line per reply.")
split_option = click.option("--split", type=SPLITS, default="test", show_default=True, help="In the SMD zip.")


@click.command()
@model_option
@click.option("--kb", type=FILE, help="CSV with one row per entity, or JSON. Reloaded when it changes.")
@explain_option
@json_option
def chat(model: str, kb: Path | None, explain: bool, as_json: bool) -> None:
    """Talk to a model over a knowledge base."""
    version, entries = _version(kb), _read_kb(kb)
    conversation, failed = _responder(model).chat(entries), False
    if interactive := sys.stdin.isatty():
        import readline  # noqa: F401  (It gives `input` its editing keys.)

        say(HELP)
    while True:
        try:
            line = input("> " if interactive and sys.stdout.isatty() else "").removeprefix("\ufeff").strip()
        except EOFError:
            break
        except UnicodeDecodeError as error:
            raise PointerlabError("standard input is not UTF-8 text") from error
        command, _, argument = line.partition(" ")
        try:
            if command in ("/quit", "/exit"):
                break
            if command == "/new":
                conversation.restart()
            elif command == "/kb":
                name = os.path.expanduser(argument.strip().strip("'\""))  # noqa: PTH111  (It never raises.)
                other = Path(name) if name else None
                current = _version(other)
                conversation.set_kb(_read_kb(other))
                kb, version = other, current
                say(f"The KB has {len(conversation.kb)} rows.")
            elif command[:1] == "/" and command[1:].isalpha():
                say(HELP)
            else:
                if kb and (current := _version(kb)) != version:
                    conversation.set_kb(_read_kb(kb))
                    version = current
                _show(conversation.say(line), explain, as_json)
        except PointerlabError as error:
            # The dialogue so far is kept, and the turn can be typed again once the file is fixed.
            say(f"Error: {error}")
            failed = True
    if failed and not interactive:
        raise SystemExit(1)


@click.command()
@model_option
@click.argument("dialogues", type=FILE_OR_STDIN)
@click.option("--batch-size", type=click.IntRange(min=1), metavar="N", help="Maximum turns per batch.")
@click.option("--drafts", type=int, metavar="N", help="Replies that glmp-plus chooses from. 1 is quickest.")
@entities_option
@split_option
@explain_option
@json_option
def respond(
    model: str,
    dialogues: Path,
    batch_size: int | None,
    drafts: int | None,
    entities: Path | None,
    split: str,
    explain: bool,
    as_json: bool,
) -> None:
    """Print a model's reply for each system turn of DIALOGUES, given the file's own turns before it."""
    from pointerlab.dialogue.data.readers.formats import Source

    with rereadable(dialogues) as path:
        for answer in _responder(model).respond(Source(path, entities, split), batch_size, drafts):
            _show(answer, explain, as_json)


@click.command()
@click.argument("source", type=FILE_OR_STDIN)
@click.argument("target", type=FILE)
@click.option(
    "--to",
    "kind",
    type=click.Choice(["babi", "glmp", "jsonl", "kvret"], case_sensitive=False),
    help="[default: by TARGET's extension: .txt is glmp, .jsonl is jsonl, .json is kvret]",
)
@entities_option
@split_option
@click.option("--force", is_flag=True, help="Replace TARGET if it exists.")
def convert(source: Path, target: Path, kind: Any, entities: Path | None, split: str, force: bool) -> None:
    """Write the dialogues of SOURCE to TARGET in another format."""
    from pointerlab.dialogue.data.readers.formats import Source, read_dialogues, write_dialogues
    from pointerlab.dialogue.data.readers.spelling import Speller

    if str(target) == "-" or (target.exists() and not target.is_file()):
        raise PointerlabError(f"{target} is not a file; name one to write")
    kind = kind or {".txt": "glmp", ".jsonl": "jsonl", ".json": "kvret"}.get(target.suffix.lower())
    if not kind:
        raise click.UsageError(f"the ending of {target} names no format; choose one with --to")
    refuse_overwriting([target], [source, entities])
    if target.exists() and not force:
        raise PointerlabError(f"{target} exists; --force replaces it")
    with rereadable(source) as path:
        corpus = read_dialogues(Source(path, entities, split), Speller("kvret") if kind == "kvret" else None)
    write_dialogues(target, corpus, kind)
    written = corpus.dialogues if kind == "jsonl" else corpus.answered()
    turns, read = (sum(len(dialogue.turns) for dialogue in part) for part in (written, corpus.dialogues))
    say(f"Wrote {len(written):,} dialogues of {turns:,} turns to {target}.")
    if turns < read:
        say(f"Left out {read - turns:,} turns with no reply, which only jsonl can hold.")


def _responder(model: str) -> "Responder":
    from pointerlab.inference.loading import load_responder
    from pointerlab.training.machine import set_up

    return load_responder(model, set_up("cpu"))


def _read_kb(file: Path | None) -> list["Entry"]:
    from pointerlab.dialogue.data.readers.kb import read_kb

    if not file:
        return []
    if str(file) == "-":
        raise PointerlabError("standard input holds the turns, so the KB must be a file")
    with rereadable(file) as path:
        entries = read_kb(path)
    if not entries:
        say(f"{file} has no rows.")
    return entries


def _version(path: Path | None) -> tuple[int, int] | None:
    """Changes when the file is edited."""
    return (path.stat().st_mtime_ns, path.stat().st_size) if path and path.is_file() else None


def _show(answer: "Answer", explain: bool, as_json: bool) -> None:
    if as_json:
        details = {"sketch": answer.sketch, "copies": [copy._asdict() for copy in answer.copies]}
        click.echo(json.dumps({"reply": answer.text} | (details if explain else {}), ensure_ascii=False))
        return
    click.echo(answer.text)
    if explain:
        click.echo(f"  sketch: {answer.sketch}")
        for value, row, entry in answer.copies:
            cells = entry.values() if isinstance(entry, dict) else entry or ()
            origin = f"KB row {row}: {' | '.join(cells)}" if row else "the dialogue"
            click.echo(f"  {value} <- {origin}")
