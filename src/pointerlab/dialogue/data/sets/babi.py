"""bAbI dialog, tasks 1 to 5 (Bordes, Boureau and Weston 2017)."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from pointerlab.common.datasets import Table
from pointerlab.dialogue.data.corpus import Dialogue, EntityTypes, read_corpus
from pointerlab.dialogue.data.entities import read_babi_entities
from pointerlab.dialogue.data.sets.base import DialogueData

SPLITS = {"train": "trn", "dev": "dev", "test": "tst", "oov": "tst-OOV"}
OTHER_FILES = {"entities": "dialog-babi-kb-all", "candidates": "dialog-babi-candidates", "licence": "LICENSE"}


class BabiData(DialogueData):
    task: Annotated[int, Field(ge=1, le=5)]

    unseen_types = "R_restaurant", "R_cuisine", "R_location", "R_phone", "R_address"

    @property
    def table(self) -> Table:
        return Table(f"babi{self.task}", f"bAbI {self.task}", "babi", tests=("test", "oov"))

    def downloads(self) -> dict[str, str]:
        names = {split: f"dialog-babi-task{self.task}{ending}" for split, ending in SPLITS.items()}
        return {part: f"dialog-bAbI-tasks/{name}.txt" for part, name in (names | OTHER_FILES).items()}

    def read(self, files: dict[str, Path]) -> tuple[dict[str, list[Dialogue]], EntityTypes]:
        return {split: read_corpus(files[split]) for split in SPLITS}, read_babi_entities(files["entities"])


DATA_SET = BabiData
