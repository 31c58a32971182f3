"""`reports/<profile>/details/<run>.npz`: each seed's scores example by example, and what the figures show."""

import io
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.common.errors import InputError
from pointerlab.common.files import write_atomically
from pointerlab.common.tally import Tally

FORMAT = 1
STORED_TYPES = {"f": np.float32, "i": np.int16}
"""By the kind of dtype."""


@dataclass
class Details:
    tallies: dict[str, dict[int, Tally]] = field(default_factory=dict)
    """By split, then by seed."""
    pictures: dict[str, dict[str, Array]] = field(default_factory=dict)
    """By split, from the first seed."""


def write_details(path: Path, details: Details) -> None:
    groups = {f"picture/{split}": picture for split, picture in details.pictures.items()}
    for split, by_seed in details.tallies.items():
        groups |= {f"tally/{split}/{seed}": tally for seed, tally in by_seed.items()}
    arrays = {
        f"{group}/{name}": values.astype(STORED_TYPES.get(values.dtype.kind, values.dtype))
        for group, columns in groups.items()
        for name, values in columns.items()
    }
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, format=FORMAT, **arrays)
    write_atomically(path, content.getvalue())


def read_details(path: Path) -> Details:
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged"
        raise InputError(path, None, f"cannot be read: {cause}") from error
    if not np.array_equal(arrays.pop("format", None), FORMAT):
        raise InputError(path, None, f"not a file of details of format {FORMAT}, which this version reads")
    details = Details()
    for key, values in arrays.items():
        match key.split("/"):
            case ["tally", split, seed, name]:
                details.tallies.setdefault(split, {}).setdefault(int(seed), {})[name] = values
            case ["picture", split, name]:
                details.pictures.setdefault(split, {})[name] = values
    return details
