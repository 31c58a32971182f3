"""NumPy arrays, and files of them."""

from pathlib import Path
from typing import Any

import safetensors.numpy
from numpy.typing import NDArray

from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import replacing

Array = NDArray[Any]


def save_arrays(path: Path, arrays: dict[str, Array]) -> None:
    """Straight to the disk, with no second copy in memory."""
    with replacing(path) as partial:
        try:
            safetensors.numpy.save_file(arrays, partial)
        except safetensors.SafetensorError as error:
            raise PointerlabError(f"cannot write {path}: {error}") from error
