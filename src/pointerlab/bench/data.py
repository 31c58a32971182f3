"""Real data for the cases, downloaded once to the user's cache."""

from pathlib import Path

import pooch

from pointerlab.pipeline.download import fetch
from pointerlab.pipeline.params import BabiData, DialogueData, PointData, SmdData
from pointerlab.pipeline.sources import sources


def corpus_named(name: str) -> DialogueData:
    return (
        SmdData(source="smd")
        if name == "smd"
        else BabiData(source="babi", task=int(name.removeprefix("babi")))
    )


def downloaded(data: DialogueData | PointData) -> dict[str, Path]:
    cache, names = Path(pooch.os_cache("pointerlab")), sources(data)
    fetch(list(names.values()), cache)
    return {part: cache / name for part, name in names.items()}
