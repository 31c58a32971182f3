"""The preprocess stage: from downloads or a seed to a folder of examples, with the gold text of each test."""

import math
from pathlib import Path

from pointerlab.common.files import write_atomically, write_lines
from pointerlab.dialogue.data.corpus import Dialogue, corpus_lines, read_candidates, read_corpus
from pointerlab.dialogue.data.entities import EntityTypes, read_babi_entities, read_kvret_entities
from pointerlab.dialogue.data.examples import build_examples, save_examples
from pointerlab.dialogue.data.kvret import read_kvret
from pointerlab.dialogue.data.sets import simulator
from pointerlab.dialogue.renaming import with_renamed
from pointerlab.geometry.models.config import LARGEST_EXACT_TSP
from pointerlab.pipeline.download import verified
from pointerlab.pipeline.params import BabiData, DialogueData, PointData, SimulatedData
from pointerlab.pipeline.profile import Profile
from pointerlab.pipeline.sources import BABI_SPLITS, sources

# The kinds of entity that the OOV tests replace. Prices, party sizes and the simulator's features stay.
REPLACED_IN_OOV = {"R_restaurant", "R_cuisine", "R_location", "R_town", "R_phone", "R_address"}
RENAMED_DEV_DIALOGUES = 300


def preprocess(profile: Profile, name: str) -> None:
    data = profile.params.data[name]
    files = {part: verified(profile.downloads, source) for part, source in sources(data).items()}
    if isinstance(data, PointData):
        prepare_points(data, files, profile.data_folder(name))
    else:
        prepare_dialogues(data, files, profile.data_folder(name))


def prepare_dialogues(data: DialogueData, files: dict[str, Path], folder: Path) -> None:
    splits, types = _corpus(data, files)
    if "oov" in splits:
        replaced = {entity for entity, kind in types.items() if kind in REPLACED_IN_OOV}
        splits["dev_oov"] = with_renamed(splits["dev"][:RENAMED_DEV_DIALOGUES], replaced)
    train = build_examples(splits["train"], types)
    for split, dialogues in splits.items():
        examples = train if split == "train" else build_examples(dialogues, types, train.words)
        save_examples(folder / f"{split}.safetensors", examples)
        write_lines(folder / f"{split}.txt", corpus_lines(dialogues))
    listed = read_candidates(files["candidates"]) if "candidates" in files else []
    said = [" ".join(turn.reply) for dialogue in splits["train"] for turn in dialogue.turns]
    write_lines(folder / "candidates.txt", (f"1 {reply}" for reply in dict.fromkeys(listed + said)))
    if "entities" in files:
        write_atomically(folder / files["entities"].name, files["entities"].read_bytes())


def _corpus(data: DialogueData, files: dict[str, Path]) -> tuple[dict[str, list[Dialogue]], EntityTypes]:
    if isinstance(data, BabiData):
        return {split: read_corpus(files[split]) for split in BABI_SPLITS}, read_babi_entities(
            files["entities"]
        )
    if isinstance(data, SimulatedData):
        return {split: data.dialogues(split) for split in BABI_SPLITS}, simulator.entity_types()
    splits = {split: read_kvret(files[split], files["entities"]) for split in ("train", "dev", "test")}
    return splits, read_kvret_entities(files["entities"])


def prepare_points(data: PointData, files: dict[str, Path], folder: Path) -> None:
    # Numba takes longer to import than a dialogue corpus does to prepare.
    from pointerlab.geometry.data.files import Labelled, labelled_lines
    from pointerlab.geometry.data.generate import Split, generate
    from pointerlab.geometry.data.instances import save_instances
    from pointerlab.geometry.problems import PROBLEMS
    from pointerlab.geometry.problems.tsp import Tsp

    problem = PROBLEMS[data.problem]
    teacher = Tsp(data.teacher) if data.problem == "tsp" else problem
    counts: dict[Split, int] = {"train": data.train, "dev": data.dev}
    for split, count in counts.items():
        groups = [
            generate(teacher, n, math.ceil(count / len(data.sizes)), split, data.seed, varied=data.varied)
            for n in data.sizes
        ]
        save_instances(folder / f"{split}.safetensors", groups)
    for name, (n, count, shape) in data.generated_tests.items():
        if name not in files:
            judge = (
                Tsp("best-known") if data.problem == "tsp" and (shape or n > LARGEST_EXACT_TSP) else problem
            )
            test = generate(judge, n, count, "test", data.seed, shape)
            write_lines(
                folder / f"{name}.txt", labelled_lines(Labelled(list(test.points), test.solutions), problem)
            )
    for name, file in files.items():
        write_atomically(folder / (name if "." in name else f"{name}.txt"), file.read_bytes())
