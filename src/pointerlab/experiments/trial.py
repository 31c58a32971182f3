"""One seed of one setting of a sweep. Run as a module, it trains or tests a trial."""

import hashlib
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pointerlab.common.errors import PointerlabError, fault_of
from pointerlab.common.files import write_json
from pointerlab.pipeline.job import Job
from pointerlab.pipeline.params import Params
from pointerlab.pipeline.profile import Profile
from pointerlab.runner.stage import run_stage


@dataclass(frozen=True)
class Trial(Job):
    values: str = ""

    @property
    def label(self) -> str:
        return f"{self.values} seed {self.seed}"


def changed(profile: Profile, run: str, values: dict[str, Any]) -> Profile:
    """The profile with that run alone, and these values in it."""
    params = profile.params.model_dump(include={"profile", "root", "published", "data", "runs"})
    settings = params["runs"][run]
    for key, value in values.items():
        block, name = key.split(".")
        settings[block][name] = value
    try:
        return Profile(
            profile.folder, Params.model_validate(params | {"runs": {run: settings}, "solvers": {}})
        )
    except ValidationError as error:
        raise PointerlabError(
            f"cannot try {describe(values)}: {fault_of(error).rpartition(': ')[2]}"
        ) from error


def describe(values: dict[str, Any]) -> str:
    return " ".join(
        f"{key.partition('.')[2]}={f'{v:.4g}' if isinstance(v, float) else v}" for key, v in values.items()
    )


def trials_of(
    profile: Profile, run: str, values: dict[str, Any], seeds: list[int], folder: Path, parent: str
) -> list[Trial]:
    outputs = folder / hashlib.sha256(json.dumps(values).encode()).hexdigest()[:12]
    return [
        Trial(changed(profile, run, values), run, seed, outputs, parent, describe(values)) for seed in seeds
    ]


def command_of(
    action: str, run: str, values: dict[str, Any], seeds: list[int], folder: Path, parent: str
) -> list[str]:
    return [sys.executable, "-m", __name__, action, run, json.dumps([values, seeds, str(folder), parent])]


def main(profile: Profile, action: str, run: str, arguments: str) -> None:
    values, seeds, folder, parent = json.loads(arguments)
    trials = trials_of(profile, run, values, seeds, Path(folder), parent)
    if action == "train":
        from pointerlab.pipeline.train import train

        train(*trials)
        return
    from pointerlab.pipeline.evaluate import details_of, evaluate, record_of
    from pointerlab.reporting.details import write_details

    tested = list(map(evaluate, trials))
    write_details(Path(folder, "best.npz"), details_of(tested))
    write_json(Path(folder, "best.json"), record_of(trials[0], [seed.result for seed in tested]).model_dump())


if __name__ == "__main__":
    run_stage(main)
