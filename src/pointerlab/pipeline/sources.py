"""Which downloads each data set is made from."""

from pointerlab.common.files import write_lines
from pointerlab.pipeline.download import fetch
from pointerlab.pipeline.params import BabiData, DialogueData, PointData, SmdData
from pointerlab.pipeline.profile import Profile

BABI = "dialog-bAbI-tasks"
BABI_SPLITS = {"train": "trn", "dev": "dev", "test": "tst", "oov": "tst-OOV"}
AUTHORS_TESTS = {
    ("hull", 5): "ptrnet/convex_hull_5_test.txt",
    ("tsp", 5): "ptrnet/tsp5_test.txt",
    ("tsp", 10): "ptrnet/tsp_10_test_exact.txt",
}


def sources(data: DialogueData | PointData) -> dict[str, str]:
    """Names in `sources.csv`, by the split or the part that each gives."""
    if isinstance(data, BabiData):
        splits = {
            split: f"{BABI}/dialog-babi-task{data.task}{ending}.txt" for split, ending in BABI_SPLITS.items()
        }
        others = {
            "entities": "dialog-babi-kb-all",
            "candidates": "dialog-babi-candidates",
            "licence": "LICENSE",
        }
        return splits | {part: f"{BABI}/{name}.txt" for part, name in others.items()}
    if isinstance(data, SmdData):
        splits = {split: f"KVR/kvret_{split}_public.json" for split in ("train", "dev", "test")}
        return splits | {"entities": "KVR/kvret_entities.json"}
    if isinstance(data, PointData):
        sizes = [n for n in data.tested_sizes if data.authors_tests and (data.problem, n) in AUTHORS_TESTS]
        files = [name + ending for name in data.tsplib for ending in (".tsp", ".opt.tour")]
        return {f"n{n}": AUTHORS_TESTS[data.problem, n] for n in sizes} | {
            file: f"tsplib/{file}" for file in files
        }
    return {}


def download(profile: Profile) -> None:
    names = sorted({name for data in profile.params.data.values() for name in sources(data).values()})
    fetch(names, profile.downloads)
    write_lines(profile.downloads / "files.txt", names)
