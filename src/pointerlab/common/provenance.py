"""Where a result comes from."""

import platform
from importlib.metadata import PackageNotFoundError, version

from pydantic import BaseModel, Field

LIBRARIES = "pointerlab", "torch", "numba", "numpy", "sacrebleu", "shapely", "mlflow", "dvc"
UNKNOWN = "unknown"


def _version(library: str) -> str:
    try:
        return platform.python_version() if library == "python" else version(library)
    except PackageNotFoundError:  # A cluster's worker may have only what training imports.
        return "not installed"


class Provenance(BaseModel):
    commit: str
    hardware: str
    precision: str
    libraries: dict[str, str] = Field(
        default_factory=lambda: {name: _version(name) for name in ("python", *LIBRARIES)}
    )
