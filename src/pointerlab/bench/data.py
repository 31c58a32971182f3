"""Real data for the cases, downloaded once to the user's cache."""

from pathlib import Path

import platformdirs

from pointerlab.common.datasets import DataSet
from pointerlab.dialogue.data.sets.babi import BabiData
from pointerlab.dialogue.data.sets.smd import SmdData
from pointerlab.pipeline.download import fetch


def corpus_named(name: str) -> DataSet:
    return SmdData(source="smd") if name == "smd" else BabiData(source="babi", task=int(name[-1]))


def downloaded(data: DataSet) -> dict[str, Path]:
    cache, names = platformdirs.user_cache_path("pointerlab"), data.downloads()
    fetch(list(names.values()), cache)
    return {part: cache / name for part, name in names.items()}
