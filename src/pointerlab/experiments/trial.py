"""One seed of one setting of a sweep."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pointerlab.common.errors import PointerlabError, fault_of
from pointerlab.pipeline.job import Job
from pointerlab.pipeline.params import Params
from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.records import RunFiles
from pointerlab.runner.stage import train_anywhere


@dataclass(frozen=True)
class Trial(Job):
    values: str = ""

    @property
    def label(self) -> str:
        return f"{self.values} seed {self.seed}"


def with_values(profile: Profile, run: str, values: dict[str, Any]) -> Profile:
    """A copy of the profile that has only `run`, with `values` overriding its parameters."""
    params = profile.params.model_dump(include={"profile", "root", "published", "data", "runs"})
    settings = params["runs"][run]
    for key, value in values.items():
        block, name = key.split(".")
        settings[block][name] = value
    params |= {"runs": {run: settings}, "solvers": {}}
    try:
        return Profile(profile.folder, Params.model_validate(params))
    except ValidationError as error:
        cause = fault_of(error).rpartition(": ")[2]
        raise PointerlabError(f"cannot try {describe(values)}: {cause}") from error


def describe(values: dict[str, Any]) -> str:
    shown = {key: f"{value:.4g}" if isinstance(value, float) else value for key, value in values.items()}
    return " ".join(f"{key.partition('.')[2]}={value}" for key, value in shown.items())


def trials_of(
    profile: Profile, run: str, values: dict[str, Any], seeds: list[int], folder: Path, parent: str
) -> list[Trial]:
    outputs = folder / hashlib.sha256(json.dumps(values).encode()).hexdigest()[:12]
    profile = with_values(profile, run, values)
    return [Trial(profile, run, seed, outputs, parent, describe(values)) for seed in seeds]


def main(profile: Profile, action: str, run: str, arguments: str) -> None:
    """The subprocess's entry point: train one trial, or test all seeds of one setting."""
    values, seeds, folder, parent = json.loads(arguments)
    trials = trials_of(profile, run, values, seeds, Path(folder), parent)
    if action == "train":
        train_anywhere(*trials)
        return
    from pointerlab.pipeline.evaluate import evaluate
    from pointerlab.pipeline.record import evaluated, record_without_seeds, write_run

    for trial in trials:
        evaluate(trial)
    files = RunFiles(*(Path(folder, f"best{end}") for end in (".json", ".npz", "-loss.csv", "-dev.csv")))
    write_run(files, record_without_seeds(trials[0]), evaluated(trials))
