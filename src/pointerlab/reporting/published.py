"""The figures that the two papers print."""

import csv
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from pointerlab.reporting.cells import Cell


@cache
def published_figures() -> Mapping[Cell, str]:
    """As text, so that a figure keeps the digits that its paper gave it."""
    _, *rows = csv.reader(files(__package__).joinpath("published.csv").read_text("utf-8").splitlines())
    return {Cell(*key): figure for *key, figure in rows}


def is_quoted(cell: Cell) -> bool:
    """No run can give these: people made the ratings, and the two systems used other preprocessing."""
    return cell.model in ("rule-based", "kvr") or cell.metric.startswith("human_")
