"""What a data set provides. Its fields are the parameters under `data.NAME`."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

from pointerlab.common.settings import Settings

MANIFEST = "dataset.json"
"""In a preprocessed folder: all that training and evaluation need to know of the data set."""


class Table(NamedTuple):
    """The report table that holds a data set's results."""

    task: str
    title: str
    scorer: str
    """The set of metrics, as `pointerlab score` names it."""
    trained_on: str = ""
    tests: tuple[str, ...] = ("test",)


class DataSet(Settings, ABC):
    source: str
    domain: ClassVar[str]

    @property
    @abstractmethod
    def table(self) -> Table: ...

    def downloads(self) -> dict[str, str]:
        """Names in `sources.csv`, by the split or the part that each gives."""
        return {}

    @abstractmethod
    def preprocess(self, files: dict[str, Path], folder: Path) -> None:
        """Fill `folder` from the downloaded `files`."""

    def sample(self) -> Self:
        """The same data set, small enough to preprocess in seconds."""
        return self
