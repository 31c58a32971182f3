"""Failures that a user can act on. Commands print them as one line, with no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class PointerlabError(Exception):
    """The message says what went wrong and, where there is one, the remedy."""


class InputError(PointerlabError):
    """An error in a file, at a line counted from 1 where that is known."""

    def __init__(self, path: Path, line: int | None, cause: str) -> None:
        super().__init__(f"{path}:{line}: {cause}" if line else f"{path}: {cause}")
        self.where = path, line, cause

    def __reduce__(self) -> tuple[type["InputError"], tuple[Path, int | None, str]]:
        """So that it can leave a worker process."""
        return type(self), self.where


@contextmanager
def located_at(path: Path, line: int | None, prefix: str = "") -> Iterator[None]:
    """Reports a `ValueError` in the block as an `InputError` at this place."""
    try:
        yield
    except ValueError as error:
        from pydantic import ValidationError

        cause = fault_of(error) if isinstance(error, ValidationError) else error
        raise InputError(path, line, f"{prefix}{cause}") from error


def fault_of(error: "ValidationError") -> str:
    """Pydantic's first error, on one line."""
    fault = error.errors()[0]
    cause = "expected a JSON object" if fault["type"] == "model_type" else fault["msg"]
    cause = "unknown parameter" if fault["type"] == "extra_forbidden" else cause.removeprefix("Value error, ")
    return f"{'.'.join(map(str, fault['loc']))}: {cause}".removeprefix(": ")
