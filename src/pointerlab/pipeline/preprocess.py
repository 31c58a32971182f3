"""The preprocess stage: from downloads or a seed to a folder of examples, with the gold text of each test."""

from pathlib import Path

from pointerlab.common.datasets import DataSet
from pointerlab.pipeline.download import verified
from pointerlab.pipeline.profile import Profile


def preprocess(profile: Profile, name: str) -> None:
    data = profile.params.data[name]
    data.preprocess(files_of(profile, data), profile.data_folder(name))


def files_of(profile: Profile, data: DataSet) -> dict[str, Path]:
    return {part: verified(profile.downloads, name) for part, name in data.downloads().items()}
