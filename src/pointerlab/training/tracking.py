"""Logging to MLflow. One training attempt is one run, whichever processes take part in it.

Trouble with the store stops no training. What cannot be sent waits in files, and a later run sends it.
"""

import hashlib
import json
import math
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from pointerlab.common.console import say
from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import read_json, write_atomically
from pointerlab.common.locking import exclusive
from pointerlab.training.progress import Progress
from pointerlab.training.store import (
    STORE_ERRORS,
    URI_VARIABLE,
    BadAddress,
    StoredRun,
    is_refusal,
    ping_server,
)


class TrackedRun:
    def __init__(self, root: Path, experiment: str, name: str, attempt: str) -> None:
        self.identity, self.logged_step = (experiment, name, attempt), 0
        uri = os.environ.get(URI_VARIABLE, "")
        self.store_name = URI_VARIABLE if uri else root / "mlflow.db"  # An address may hold a password.
        self.unsent = root / "mlflow.db.unsent" / hashlib.sha256(uri.encode()).hexdigest()[:12]
        self.stored, self.is_reachable = cache(partial(StoredRun, root)), True
        with self._trying():
            ping_server()  # Before the lock, or jobs would wait for a dead server one after another.
            # Processes that create one store at the same moment crash in its migrations.
            with exclusive(root / "mlflow.db.lock"):
                self._send_unsent()
                self.stored(*self.identity)

    def describe(self, parameters: Mapping[str, Any], tags: Mapping[str, Any]) -> None:
        self.write("describe", *({k: str(value) for k, value in _flat(part)} for part in (parameters, tags)))

    def take_over(self, place: str) -> None:
        """Marks other RUNNING runs of this checkpoint folder as KILLED, which a killed process cannot do."""
        self.write("take_over", place)

    def log_progress(self, progress: Progress) -> None:
        """A point that an earlier process logged has the same time stamp, and MLflow keeps it once."""
        points = [
            (f"{prefix}/{name}", value, point.unix_milliseconds, point.step)
            for prefix, points in (("train", progress.losses), ("dev", progress.dev))
            for point in points
            if point.step > self.logged_step
            for name, value in point.values.items()
        ]
        self.write("log_metrics", points)
        self.logged_step = progress.step

    def log_scores(self, scores: Mapping[str, Any], step: int, unix_milliseconds: int | None = None) -> None:
        """A score that is no number, such as `FAIL`, becomes NaN, which also hides an earlier one."""
        now = _now() if unix_milliseconds is None else unix_milliseconds
        numbers = {name: math.nan if isinstance(v, str) else v for name, v in _flat(scores, separator="/")}
        self.write("log_metrics", [(name, float(value), now, step) for name, value in numbers.items()])

    def log_folder(self, folder: Path, name: str) -> None:
        self.write("log_folder", str(folder), name)

    def write(self, method: str, *arguments: Any) -> None:
        """Call this method of `StoredRun`, now or later."""
        if self.is_reachable:
            with self._trying():
                getattr(self.stored(*self.identity), method)(*arguments)
                return
        entry = self.unsent / f"{time.time_ns()}-{os.getpid()}"
        with suppress(OSError, PointerlabError):  # The disk may be full, as the message has said.
            if method == "log_folder":
                shutil.copytree(arguments[0], entry)
            write_atomically(entry.with_suffix(".json"), json.dumps([self.identity, method, arguments]))

    def _send_unsent(self) -> None:
        for entry in sorted(self.unsent.glob("*.json")):
            (identity, method, arguments), files = read_json(entry), entry.with_suffix("")
            if method == "log_folder":
                arguments[0] = str(files)
            try:
                getattr(self.stored(*identity), method)(*arguments)
            except STORE_ERRORS as error:
                # An entry that the store refuses would hold up the others for ever.
                if not is_refusal(error):
                    raise
                say(f"MLflow refused a part of the log of {identity[1]}: {_cause(error)}")
            entry.unlink()
            shutil.rmtree(files, ignore_errors=True)

    @contextmanager
    def _trying(self) -> Iterator[None]:
        try:
            yield
        except BadAddress:
            raise
        except STORE_ERRORS as error:
            self.is_reachable = False
            say(f"Cannot log to MLflow ({self.store_name}): {_cause(error)}.")
            say(f"Going on. The log waits in {self.unsent.parent}, and a later run sends it.")


@contextmanager
def tracked(root: Path, experiment: str, name: str, attempt: str) -> Iterator[TrackedRun]:
    """The attempt's run, found or made. It ends as finished, failed or killed."""
    run = TrackedRun(root, experiment, name, attempt)
    run.write("start")
    try:
        yield run
    except BaseException as error:
        run.write("end", "KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED", _now(), str(error))
        raise
    run.write("end", "FINISHED", _now(), None)


def _cause(error: Exception) -> str:
    text = str(error)
    if "disk is full" in text or "No space left" in text:
        return "the disk is full"
    # Such a message quotes the server's address.
    return "the server does not answer" if text.startswith("API request to") else text.partition("\n")[0]


def _now() -> int:
    return time.time_ns() // 10**6


def _flat(values: Mapping[str, Any], prefix: str = "", separator: str = ".") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}{separator}", separator)
        else:
            yield f"{prefix}{name}", value
