"""Failures that a user can act on. Commands print them as one line, with no traceback."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class PointerlabError(Exception):
    """The message says what went wrong and, where there is one, the remedy."""


class InputError(PointerlabError):
    """A fault in a file, at a line counted from 1 where that is known."""

    def __init__(self, path: Path, line: int | None, cause: str) -> None:
        super().__init__(f"{path}:{line}: {cause}" if line else f"{path}: {cause}")
        self.where = path, line, cause

    def __reduce__(self) -> tuple[type["InputError"], tuple[Path, int | None, str]]:
        """So that it can leave a worker process."""
        return type(self), self.where


def fault_of(error: "ValidationError") -> str:
    """Pydantic's first complaint, on one line."""
    fault = error.errors()[0]
    cause = "expected a JSON object" if fault["type"] == "model_type" else fault["msg"]
    cause = "unknown parameter" if fault["type"] == "extra_forbidden" else cause.removeprefix("Value error, ")
    return f"{'.'.join(map(str, fault['loc']))}: {cause}".removeprefix(": ")
