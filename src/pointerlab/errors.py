"""Failures that a user can act on. Commands print them as one line, with no traceback."""

from pathlib import Path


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
