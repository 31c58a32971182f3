"""The Stanford multi-domain dialogues, SMD or KVRET (Eric et al. 2017)."""

from pathlib import Path

from pointerlab.common.datasets import Table
from pointerlab.dialogue.data.corpus import Dialogue, EntityTypes
from pointerlab.dialogue.data.entities import read_kvret_entities
from pointerlab.dialogue.data.kvret import read_kvret
from pointerlab.dialogue.data.sets.base import DialogueData

SPLITS = "train", "dev", "test"


class SmdData(DialogueData):
    selection = "bleu", "entity_f1"

    @property
    def table(self) -> Table:
        return Table("smd", "SMD", "smd")

    def downloads(self) -> dict[str, str]:
        names = {split: f"{split}_public" for split in SPLITS} | {"entities": "entities"}
        return {part: f"KVR/kvret_{name}.json" for part, name in names.items()}

    def read(self, files: dict[str, Path]) -> tuple[dict[str, list[Dialogue]], EntityTypes]:
        splits = {split: read_kvret(files[split], files["entities"]) for split in SPLITS}
        return splits, read_kvret_entities(files["entities"])


DATA_SET = SmdData
