"""`reports/<profile>/curves/`: a run's training losses or dev scores, by seed and step."""

from pathlib import Path

import pandas as pd

from pointerlab.common.errors import InputError
from pointerlab.common.files import write_atomically

KEYS = ["seed", "step"]


def curve_of(seed: int, points: dict[int, dict[str, float]]) -> pd.DataFrame:
    rows = [{"seed": seed, "step": step} | values for step, values in points.items()]
    return pd.DataFrame(rows, columns=None if rows else KEYS)


def write_curve(path: Path, curve: pd.DataFrame) -> None:
    """A solver has no curves, and so no file."""
    if len(curve):
        write_atomically(path, curve.to_csv(index=False, float_format="%.5g", lineterminator="\n"))


def read_curve(path: Path) -> pd.DataFrame:
    if not path.exists():
        return curve_of(0, {})
    try:
        return pd.read_csv(path, dtype=float).astype(dict.fromkeys(KEYS, int))
    except (KeyError, ValueError) as error:
        raise InputError(path, None, "expected a seed, a step and a number for each column") from error
