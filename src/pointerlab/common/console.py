"""Progress lines, on standard error."""

import re
import sys


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def time_left(seconds: float) -> str:
    return f"{seconds:.0f} s left"


def last_time_left(log: str) -> float | None:
    """The latest estimate that `time_left` wrote into a log."""
    estimates = re.findall(r"(\d+) s left", log)
    return float(estimates[-1]) if estimates else None
