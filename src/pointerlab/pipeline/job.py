"""One seed of one run, and the places of its files."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import BaseModel

from pointerlab.common.errors import InputError
from pointerlab.common.files import read_json, read_text
from pointerlab.common.provenance import Provenance
from pointerlab.pipeline.code import Sources
from pointerlab.pipeline.params import Run
from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.records import RunFiles, SeedResult
from pointerlab.training.progress import Progress


def make_task(run: Run, data: Path, device: Any) -> Any:
    """Torch is imported only now, which a process that sends its training elsewhere is spared."""
    return resolve_name(f"pointerlab.{run.domain}.models.task:make_task")(run.model, data, device)


def evaluation_of(domain: str) -> Any:
    """The module that tests the domain's models."""
    return resolve_name(f"pointerlab.pipeline.evaluate_{domain}")


class TrainingSummary(BaseModel):
    """Kept beside the model's folder, whose own bytes depend on nothing but the run."""

    progress: Progress
    provenance: Provenance
    fingerprint: str = ""


@dataclass(frozen=True)
class Job:
    profile: Profile
    run: str
    seed: int
    outputs: Path
    parent: str | None = None
    """The attempt of the MLflow run that this one is nested under."""

    @classmethod
    def of(cls, profile: Profile, run: str, seed: int | str) -> "Job":
        if run not in profile.params.entries:
            raise InputError(profile.params_file, None, f"has no run {run}")
        return cls(profile, run, int(seed), profile.artifacts)

    @property
    def label(self) -> str:
        return f"{self.run} seed {self.seed}"

    @property
    def settings(self) -> Run:
        return self.profile.params.runs[self.run]

    @property
    def data_folder(self) -> Path:
        return self.profile.data_folder(self.profile.params.entries[self.run].data)

    @property
    def parameters(self) -> dict[str, Any]:
        """Those that training depends on."""
        config, later = self.profile.config(self.run), ("decoding", "label", "further_tests")
        return {name: value for name, value in config.items() if name not in later} | {"seed": self.seed}

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.profile)

    @cached_property
    def inputs(self) -> dict[str, Any]:
        code = self.sources.hash(self.sources.train(self.run))
        return {"code": code, "sha256": self.profile.data_hashes(self.run)}

    @property
    def fingerprint(self) -> str:
        """Of all that the weights depend on."""
        return hashlib.sha256(json.dumps([self.parameters, self.inputs]).encode()).hexdigest()

    @property
    def test_fingerprint(self) -> str:
        """Of all that the scores depend on."""
        config = self.profile.config(self.run) | {"label": None}
        inputs = [self.fingerprint, config, self.sources.code(self.run).evaluate]
        return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()

    def folder(self, kind: str) -> Path:
        """`kind` is models, predictions or checkpoints."""
        return self.outputs / kind / self.run / f"seed{self.seed}"

    @property
    def results(self) -> RunFiles:
        """This seed's part of what is committed."""
        names = "result.json", "details.npz", "loss.csv", "dev.csv"
        return RunFiles(*(self.folder("predictions") / name for name in names))

    def result(self) -> SeedResult | None:
        """If the seed was evaluated here, with today's parameters, data and code."""
        saved = read_json(self.results.record) if self.results.record.exists() else {}
        if saved.get("fingerprint") != self.test_fingerprint:
            return None
        # Preprocessing may have been edited since, and have given the same data again.
        return SeedResult.model_validate(saved["result"] | {"code": self.sources.code(self.run)})

    @property
    def summary_file(self) -> Path:
        return self.folder("models").with_suffix(".json")

    def summary(self) -> TrainingSummary:
        summary = TrainingSummary.model_validate_json(read_text(self.summary_file))
        if summary.fingerprint != self.fingerprint:
            cause = "was trained with other parameters, data or code; run its train stage first"
            raise InputError(self.folder("models"), None, cause)
        return summary
