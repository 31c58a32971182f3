"""What the dialogue data sets share: from their splits to a preprocessed folder."""

from abc import abstractmethod
from collections.abc import Iterable, Set
from pathlib import Path
from typing import ClassVar

from pointerlab.common.datasets import MANIFEST, DataSet
from pointerlab.common.files import write_atomically, write_lines
from pointerlab.dialogue.data.conventions import conventions_of
from pointerlab.dialogue.data.corpus import Dialogue, EntityTypes, corpus_lines, read_candidates
from pointerlab.dialogue.data.examples import build_examples, save_examples
from pointerlab.dialogue.data.prepared import Manifest

RENAMED_DEV_DIALOGUES = 300
SUFFIX = "~unseen"


class DialogueData(DataSet):
    domain = "dialogue"
    selection: ClassVar[tuple[str, ...]] = ("response_accuracy",)
    """The dev metrics whose mean chooses the checkpoint."""
    unseen_types: ClassVar[tuple[str, ...]] = ()
    """The types of entity that an OOV test replaces. A second dev set then has them renamed."""

    @abstractmethod
    def read(self, files: dict[str, Path]) -> tuple[dict[str, list[Dialogue]], EntityTypes]:
        """The splits `train`, `dev` and those of `table.tests`, and the entities."""

    def preprocess(self, files: dict[str, Path], folder: Path) -> None:
        splits, types = self.read(files)
        if self.unseen_types:
            unseen = {entity for entity, kind in types.items() if kind in self.unseen_types}
            splits["dev_oov"] = with_renamed(splits["dev"][:RENAMED_DEV_DIALOGUES], unseen)
        train = build_examples(splits["train"], types)
        for split, dialogues in splits.items():
            examples = train if split == "train" else build_examples(dialogues, types, train.words)
            save_examples(folder / f"{split}.safetensors", examples)
            write_lines(folder / f"{split}.txt", corpus_lines(dialogues))
        if "entities" in files:  # `pointerlab score` looks for it beside the gold text.
            write_atomically(folder / files["entities"].name, files["entities"].read_bytes())
        listed = read_candidates(files["candidates"]) if "candidates" in files else []
        said = [" ".join(turn.reply) for dialogue in splits["train"] for turn in dialogue.turns]
        manifest = Manifest(
            scorer=self.table.scorer,
            selection=self.selection,
            tests=self.table.tests,
            types=types,
            candidates=list(dict.fromkeys(listed + said)),
            conventions=conventions_of([d for d in splits["train"] if d.turns]).model_dump(),
        )
        write_atomically(folder / MANIFEST, manifest.model_dump_json())


def with_renamed(dialogues: list[Dialogue], entities: Set[str]) -> list[Dialogue]:
    """No model has seen these entities, so a checkpoint that does well on them copies."""

    def renamed(words: Iterable[str]) -> list[str]:
        return [word + SUFFIX if word in entities else word for word in words]

    return [
        Dialogue(
            dialogue.domain,
            [tuple(renamed(fact)) for fact in dialogue.facts],
            [turn._replace(user=renamed(turn.user), reply=renamed(turn.reply)) for turn in dialogue.turns],
        )
        for dialogue in dialogues
    ]
