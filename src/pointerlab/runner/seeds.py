"""The list of further seeds in `dvc.yaml`, which gives each of them a train and an evaluate stage."""

import io
import subprocess
import sys
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.common.files import read_text, write_atomically
from pointerlab.pipeline.code import write_listings
from pointerlab.pipeline.profile import Profile

DVC = [sys.executable, "-m", "dvc", "--wait-for-lock"]


def stages_of(profile: Profile, run: str, seed: int) -> tuple[str, str]:
    """The names of one seed's train and evaluate stages."""
    ending = f"@{run}" if seed == profile.params.runs[run].seeds[0] else f"-seed@{run}-{seed}"
    return f"train{ending}", f"evaluate{ending}"


def list_seeds(profile: Profile) -> tuple[dict[str, Any], dict[str, Any]]:
    """Make the list follow the parameters. Gives it as it was, and as it is now."""
    path, yaml, text = profile.folder / "dvc.yaml", YAML(), io.StringIO()
    wanted = {
        f"{name}-{seed}": {"run": name, "seed": seed, "data": run.data}
        for name, run in profile.params.runs.items()
        for seed in run.seeds[1:]
    }
    yaml.width, yaml.sequence_indent, yaml.sequence_dash_offset, yaml.default_flow_style = 200, 4, 2, None
    try:
        stages = yaml.load(read_text(path))
        listed = stages["vars"][0]["further_seeds"]
    except (LookupError, TypeError, YAMLError) as error:
        cause = "has no list `further_seeds`; CHANGELOG.md says how to upgrade it"
        raise InputError(path, None, cause) from error
    if listed != wanted:
        stages["vars"][0]["further_seeds"] = wanted
        yaml.dump(stages, text)
        if path.is_symlink():  # It leads to another profile's file.
            path.unlink()
        write_atomically(path, text.getvalue())
    return listed, wanted


def seeds_stage(profile: Profile) -> None:
    """The DVC that runs this has read the list already, so another DVC runs the seeds that are new in it."""
    listed, wanted = list_seeds(profile)
    write_atomically(profile.artifacts / "seeds.txt", "dvc.yaml lists every seed.\n")
    data_of = {name: run.data for name, run in profile.params.runs.items()}
    if any(data_of.get(job["run"]) != job["data"] for job in listed.values()):
        raise PointerlabError("dvc.yaml had seeds of a run that has gone. It is mended now; run this again")
    if new := [job for name, job in wanted.items() if name not in listed]:
        write_listings(profile)  # Not as the stage `code`, which must wait for this one.
        stages = ["download", *dict.fromkeys(f"preprocess@{job['data']}" for job in new)]
        stages += [stage for job in new for stage in stages_of(profile, job["run"], job["seed"])]
        if subprocess.run([*DVC, "repro", "--single-item", *stages]).returncode:
            raise PointerlabError("the stages of a new seed failed")
