"""The key of one figure, and the order in which figures are listed."""

import re
from typing import NamedTuple

from pointerlab.reporting.metrics import METRICS

BABI_TASKS = tuple(f"babi{number}" for number in range(1, 6))
PAPER_TASKS = (*BABI_TASKS, "smd", "hull", "delaunay", "tsp")
ABLATIONS = ("glmp-k1-no-h", "glmp-k1-no-g")
OUR_OWN = ("glmp-plus", "ptrnet-plus")
"""A label that begins with one of these and goes on is an ablation of it."""
FURTHER_SPLITS = ("greedy", "shuffled", "tenfold")
POINT_SPLITS = ("n", "greedy", "gaussian", "clustered", "stretched")
"""Each is followed by its n."""

LISTED_FIRST = {
    "task": (*PAPER_TASKS, "sim-restaurants", "sim-hull", "sim-delaunay", "sim-tsp"),
    "split": ("test", "oov", *FURTHER_SPLITS),
    "model": (
        *("rule-based", "kvr", "qrn", "mn", "gmn", "s2s", "s2s-attn", "ptr-unk", "mem2seq"),
        *("glmp", "glmp-k1", "glmp-k3", "glmp-k6", *ABLATIONS, "glmp-plus", "human"),
        *("optimal", "a1", "a2", "a3", "lstm", "lstm-attn", "ptrnet", "ptrnet-plus"),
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

    @property
    def size(self) -> int | None:
        """The n of a test on uniform points, as in the paper."""
        return int(self.split[1:]) if re.fullmatch(r"n\d+", self.split) else None


def is_our_ablation(model: str) -> bool:
    return model.startswith(OUR_OWN) and model not in OUR_OWN


def in_order(values: tuple[str, ...], fields: tuple[str, ...] = Cell._fields) -> list[tuple[int, str, str]]:
    """A sort key: the papers' order, then other names with their numbers by size, so n5 precedes n10."""
    key = []
    for field, value in zip(fields, values, strict=True):
        listed = LISTED_FIRST[field]
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(12), value)
        rank = listed.index(value) if value in listed else len(listed)
        if field == "split" and value not in listed:
            kind = value.rstrip("0123456789")
            rank += POINT_SPLITS.index(kind) if kind in POINT_SPLITS else len(POINT_SPLITS)
        key.append((rank, padded, value))
    return key
