"""A profile: a folder with `dvc.yaml` and `params.yaml`, and the places where its stages write."""

import math
import os
import subprocess
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from pointerlab.common.datasets import DataSet
from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.common.files import sha256_of
from pointerlab.common.provenance import UNKNOWN
from pointerlab.pipeline.params import Params, read_params
from pointerlab.reporting.plan import Plan, PlannedRun

DEFAULT_PROFILE = "core"
RUNS_A_TURN = 4
DVC_EXPERIMENT = "DVC_EXP_NAME"


def in_rotation(runs: list[str], turn: int) -> list[str]:
    """A few runs from all over the list. Consecutive turns cover every run."""
    turns = max(math.ceil(len(runs) / RUNS_A_TURN), 1)
    return runs[turn % turns :: turns]


@dataclass(frozen=True)
class Profile:
    folder: Path
    params: Params

    @classmethod
    def at(cls, folder: Path) -> "Profile":
        return cls(folder.absolute(), read_params(folder / "params.yaml"))

    @classmethod
    def named(cls, name: str) -> "Profile":
        """From the project's folder."""
        others = {path.parent.name: path.parent for path in sorted(Path().glob("profiles/*/params.yaml"))}
        folders = {DEFAULT_PROFILE: Path()} | others
        if not Path("dvc.yaml").exists():
            raise PointerlabError("there is no dvc.yaml here; run this in the project's folder")
        if name not in folders:
            raise PointerlabError(f"there is no profile {name!r}; choose from {', '.join(folders)}")
        return cls.at(folders[name])

    def __post_init__(self) -> None:
        # A copied params.yaml that kept its name would overwrite the original's results.
        expected = DEFAULT_PROFILE if self.root == self.folder.resolve() else self.folder.name
        if self.name != expected:
            raise InputError(self.params_file, None, f"profile: must be {expected}, not {self.name}")

    @property
    def params_file(self) -> Path:
        return self.folder / "params.yaml"

    @property
    def name(self) -> str:
        return self.params.profile

    @property
    def root(self) -> Path:
        return (self.folder / self.params.root).resolve()

    @property
    def workspace(self) -> Path:
        """Where the MLflow store is. Under `dvc exp run --temp`, `root` is only a copy of it."""
        return Path(os.environ.get("DVC_ROOT", self.root))

    @property
    def experiment(self) -> str:
        """Its name in MLflow."""
        return os.environ.get(DVC_EXPERIMENT) or self.name

    @property
    def artifacts(self) -> Path:
        return self.root / "artifacts" / self.name

    @property
    def reports(self) -> Path:
        return self.root / "reports" / self.name

    @property
    def downloads(self) -> Path:
        return self.artifacts / "downloads"

    @property
    def error_browser(self) -> Path:
        return self.artifacts / "errors"

    @property
    def unchecked(self) -> Path:
        """It has a folder for each run recorded since the last check stage, with the result it replaced."""
        return self.artifacts / "unchecked"

    def data_folder(self, data: str) -> Path:
        return self.artifacts / "data" / data

    def runs_matching(self, pattern: str | None) -> list[str]:
        """A run's name, a pattern with wildcards, or else a part of some names. Commas separate several."""
        names, parts = self.params.entries, (pattern or "*").split(",")
        globs = [part if part in names or set(part) & set("*?[") else f"*{part}*" for part in parts]
        runs = [run for run in names if any(fnmatchcase(run, glob) for glob in globs)]
        if not runs:
            raise PointerlabError(f"no run matches {pattern!r}; {self.name} has {', '.join(names)}")
        return runs

    def config(self, run: str, *, defaults: bool = True) -> dict[str, Any]:
        """All that defines a run but its seeds."""
        settings = self.params.entries[run]
        data = self.params.data[settings.data].model_dump(exclude_defaults=not defaults)
        return settings.model_dump(exclude={"seeds"}, exclude_defaults=not defaults) | {"data": data}

    def data_hashes(self, run: str) -> dict[str, str]:
        folder = self.data_folder(self.params.entries[run].data)
        hashes = {file.name: sha256_of(file) for file in sorted(folder.glob("[!.]*"))}
        if not hashes:
            raise InputError(folder, None, "is missing; run the preprocess stage first")
        return hashes

    def data_of(self, run: str) -> DataSet:
        return self.params.data[self.params.entries[run].data]

    def commit(self) -> str:
        """With `-dirty` when the source or the parameters differ from it."""
        commit = self._git("rev-parse", "--verify", "--quiet", "HEAD").strip()
        changes = self._git("status", "--porcelain", "src", "stages", str(self.params_file))
        return f"{commit}{'-dirty' if changes else ''}" if commit else UNKNOWN

    def _git(self, *arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True).stdout

    def plan(self) -> Plan:
        params = self.params
        runs = {
            name: PlannedRun(self.config(name), run.seeds, self.config(name, defaults=False))
            for name, run in params.entries.items()
        }
        return Plan(
            self.name, self.reports, params.published, runs, params.causes, params.outdated, params.headlines
        )
