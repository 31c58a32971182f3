"""Reading text, writing atomically and hashing."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pointerlab.common.errors import InputError, PointerlabError

MAX_TEXT_BYTES = 1 << 30


def read_text(path: Path) -> str:
    """The file as UTF-8, without a byte-order mark and with every line end as a newline."""
    with _reading(path):
        return path.read_text(encoding="utf-8-sig")


def read_lines(path: Path) -> Iterator[str]:
    """The same, a line at a time, each with its newline."""
    with _reading(path), path.open(encoding="utf-8-sig") as file:
        try:
            yield from file
        except UnicodeDecodeError:
            read_text(path)  # It can name the line.
            raise


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise InputError(path, None, f"larger than the limit of {MAX_TEXT_BYTES >> 30} GiB")
        yield
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(path, line, "not UTF-8 text; save the file as UTF-8") from error


def begins_with(path: Path, signature: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(signature)) == signature


def first_line(path: Path) -> str:
    """The first non-blank line, stripped. It identifies most formats."""
    return next((line.strip() for line in read_lines(path) if line.strip()), "")


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path, 1)


def parse_json(text: str, path: Path, line: int, fractions: type = float) -> Any:
    """`text` begins at this line of the file."""
    try:
        return json.loads(text.rstrip(), parse_float=fractions)
    except json.JSONDecodeError as error:
        hint = "; is the file cut off?" if error.pos >= len(text.rstrip()) or "Unterm" in error.msg else ""
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise InputError(path, line + error.lineno - 1, f"not valid JSON: {cause}{hint}") from error
    except (RecursionError, ValueError) as error:
        cause = "not usable JSON: it is nested too deeply or a number is too long"
        raise InputError(path, line, cause) from error


def json_records(path: Path, fractions: type = float) -> Iterator[tuple[int | None, Any]]:
    """The values of JSON Lines, each with its line, or else the file's one value, with None.

    With `str` for `fractions`, a number such as 4.50 keeps its spelling.
    """
    try:
        parse_json(first_line(path), path, 1)
    except InputError:
        yield None, parse_json(read_text(path), path, 1, fractions)
        return
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            yield number, parse_json(line, path, number, fractions)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary file that then replaces `path` atomically. After a failure, `path` is unchanged."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise PointerlabError(f"cannot write {path}: it is a device or a pipe, not a file")
    target = path.resolve()  # A link stays a link.
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield partial
            with partial.open("rb") as file:
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise PointerlabError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """Yields a temporary folder that then replaces `folder`. The old one is deleted only after that."""
    folder = folder.resolve()
    partial = folder.with_name(f".{folder.name}.{os.getpid()}.partial")
    earlier = partial.with_suffix(".earlier")
    try:
        yield partial
        if folder.exists():
            folder.rename(earlier)
        partial.rename(folder)
        shutil.rmtree(earlier, ignore_errors=True)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def write_atomically(path: Path, content: bytes | str) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


def write_json(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, indent=1, allow_nan=False) + "\n")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
