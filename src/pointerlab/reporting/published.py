"""The figures that the two papers print."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import pandas as pd

from pointerlab.reporting.cells import Cell


@cache
def published_figures() -> Mapping[Cell, str]:
    """As text, so that a figure keeps the digits that its paper gave it."""
    table = pd.read_csv(Path(__file__).with_name("published.csv"), dtype=str, keep_default_na=False)
    return {Cell(*key): figure for *key, figure in table.itertuples(index=False)}


def is_quoted(cell: Cell) -> bool:
    """No run can give these: people made the ratings, and the two systems used other preprocessing."""
    return cell.model in ("rule-based", "kvr") or cell.metric.startswith("human_")
