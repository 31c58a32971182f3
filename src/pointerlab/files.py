"""Reading text, writing atomically and hashing."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pointerlab.errors import InputError, PointerlabError

MAX_TEXT_BYTES = 1 << 30


def read_text(path: Path) -> str:
    """The file as UTF-8, without a byte-order mark and with every line end as a newline."""
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise InputError(path, None, f"larger than the limit of {MAX_TEXT_BYTES >> 30} GiB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(path, line, "not UTF-8 text; save the file as UTF-8") from error


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(path, error.lineno, f"not valid JSON: {error.msg}") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write. `path` ends as all of it or as it was, whatever happens to the process or the disk."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield partial
            with partial.open("rb") as file:
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise PointerlabError(f"cannot write {path}: {error.strerror}") from error


def write_atomically(path: Path, content: bytes | str) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


def write_json(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, indent=1, allow_nan=False) + "\n")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_atomically(path, "".join(f"{line}\n" for line in lines))


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
