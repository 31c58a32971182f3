"""Options and file handling that several commands share."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.common.files import MAX_TEXT_BYTES

FILE = click.Path(path_type=Path)
FILE_OR_STDIN = click.Path(path_type=Path, allow_dash=True)

entities_option = click.option(
    "--entities", type=FILE, help="The entities and their types: JSON lists by type, or bAbI's KB file."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")


@contextmanager
def rereadable(file: Path) -> Iterator[Path]:
    """The file itself, or a copy of standard input or of a pipe."""
    is_stdin = str(file) == "-"
    if not (is_stdin or file.is_fifo() or file.is_char_device()):
        yield file
        return
    if is_stdin and sys.stdin.isatty():
        raise click.UsageError("name a FILE, or send one to standard input")
    with tempfile.TemporaryDirectory() as folder:
        copy, name = Path(folder, "input"), Path("standard input") if is_stdin else file
        with click.open_file(file, "rb") as source, copy.open("wb") as target:
            while chunk := source.read(1 << 20):
                target.write(chunk)
                if target.tell() > MAX_TEXT_BYTES:
                    raise InputError(name, None, f"larger than the limit of {MAX_TEXT_BYTES >> 30} GiB")
        try:
            yield copy
        except InputError as error:
            raise (InputError(name, *error.where[1:]) if error.where[0] == copy else error) from error


def refuse_overwriting(outputs: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    places = [output.resolve() for output in filter(None, outputs)]
    for output in filter(None, outputs):
        if output.is_dir() or places.count(output.resolve()) > 1:
            raise PointerlabError(f"{output} is a folder or another output; choose another name")
        if output.exists() and any(given and given.exists() and given.samefile(output) for given in inputs):
            raise PointerlabError(f"{output} is an input; choose another name for the output")
