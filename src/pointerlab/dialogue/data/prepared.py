"""A corpus that is ready to train on, and the folder that preprocessing leaves it in."""

from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from pointerlab.common.datasets import MANIFEST
from pointerlab.common.files import read_text
from pointerlab.dialogue.data.corpus import Dialogue, EntityTypes, read_corpus
from pointerlab.dialogue.data.examples import Examples, load_examples


class Manifest(BaseModel):
    scorer: str
    selection: tuple[str, ...]
    """The dev metrics whose mean chooses the checkpoint."""
    tests: tuple[str, ...] = ()
    types: EntityTypes
    """For scoring only."""
    candidates: list[str]
    conventions: dict[str, Any]
    """Saved with the model, for `chat` and `respond`."""


class Split(NamedTuple):
    gold: list[Dialogue]
    examples: Examples


class TrainingData(NamedTuple):
    manifest: Manifest
    vocabulary: list[str]
    train: Examples
    dev: dict[str, Split]
    """By the suffix of its metrics' names."""


def read_manifest(folder: Path) -> Manifest:
    return Manifest.model_validate_json(read_text(folder / MANIFEST))


def read_split(folder: Path, name: str) -> Split:
    return Split(read_corpus(folder / f"{name}.txt"), load_examples(folder / f"{name}.safetensors"))


def read_training_data(folder: Path) -> TrainingData:
    train, names = load_examples(folder / "train.safetensors"), sorted(folder.glob("dev*.txt"))
    dev = {file.stem.removeprefix("dev"): read_split(folder, file.stem) for file in names}
    return TrainingData(read_manifest(folder), train.words, train, dev)
