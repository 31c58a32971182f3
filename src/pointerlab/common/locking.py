"""One process at a time. The system frees a lock when its last holder ends, however it ends."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pointerlab.common.console import say


@contextmanager
def exclusive(path: Path, waiting_for: str | None = None) -> Iterator[int]:
    """Yields the lock's file descriptor: a child process that inherits it holds the lock too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if waiting_for:
                say(f"Waiting for {waiting_for} to end.")
            fcntl.flock(file, fcntl.LOCK_EX)
        yield file.fileno()
