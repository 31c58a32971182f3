"""The key of one figure, and the order in which figures are listed."""

import re
from typing import NamedTuple

from pointerlab.reporting.metrics import METRICS

BABI_TASKS = tuple(f"babi{number}" for number in range(1, 6))
PAPER_TASKS = (*BABI_TASKS, "smd", "hull", "delaunay", "tsp")
ABLATIONS = ("glmp-k1-no-h", "glmp-k1-no-g")

LISTED_FIRST = {
    "task": (*PAPER_TASKS, "sim-restaurants", "sim-hull", "sim-delaunay", "sim-tsp"),
    "split": ("test", "oov"),
    "model": (
        *("rule-based", "kvr", "qrn", "mn", "gmn", "s2s", "s2s-attn", "ptr-unk", "mem2seq"),
        *("glmp", "glmp-k1", "glmp-k3", "glmp-k6", *ABLATIONS, "human"),
        *("optimal", "a1", "a2", "a3", "lstm", "lstm-attn", "ptrnet"),
    ),
    "trained_on": (),
    "metric": tuple(METRICS),
}


class Cell(NamedTuple):
    task: str
    split: str
    model: str
    trained_on: str
    metric: str

    def __str__(self) -> str:
        return "/".join(part for part in self if part)


def in_order(values: tuple[str, ...], fields: tuple[str, ...] = Cell._fields) -> list[tuple[int, str, str]]:
    """A sort key: the papers' order, then other names with their numbers by size, so n5 precedes n10."""
    key = []
    for field, value in zip(fields, values, strict=True):
        listed = LISTED_FIRST[field]
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(12), value)
        key.append((listed.index(value) if value in listed else len(listed), padded, value))
    return key
