"""One seed of one run, and the places of its files."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from pointerlab.common.errors import InputError
from pointerlab.common.files import read_text
from pointerlab.pipeline.params import DialogueData, DialogueRun, GeometryRun, PointData, Run
from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.records import Provenance
from pointerlab.training.progress import Progress

if TYPE_CHECKING:
    from pointerlab.pipeline.evaluate_dialogue import DialogueExperiment
    from pointerlab.pipeline.evaluate_geometry import GeometryExperiment


def experiment_of(
    run: Run, data: DialogueData | PointData, folder: Path
) -> "DialogueExperiment | GeometryExperiment":
    """Torch is imported only now, which a process that sends its training elsewhere is spared."""
    if isinstance(run, GeometryRun) and isinstance(data, PointData):
        from pointerlab.pipeline.evaluate_geometry import GeometryExperiment

        return GeometryExperiment(run, data, folder)
    from pointerlab.pipeline.evaluate_dialogue import DialogueExperiment

    assert isinstance(run, DialogueRun) and not isinstance(data, PointData)
    return DialogueExperiment(run, data, folder)


class TrainingSummary(BaseModel):
    """Kept beside the model's folder, whose own bytes depend on nothing but the run."""

    progress: Progress
    provenance: Provenance
    parameters: dict[str, Any]
    code: str
    data: dict[str, str]


@dataclass(frozen=True)
class Job:
    profile: Profile
    run: str
    seed: int
    outputs: Path
    parent: str | None = None
    """The MLflow run that this one is nested under."""

    @classmethod
    def of_run(cls, profile: Profile, run: str) -> list["Job"]:
        return [cls(profile, run, seed, profile.artifacts) for seed in profile.params.runs[run].seeds]

    @property
    def label(self) -> str:
        return f"{self.run} seed {self.seed}"

    @property
    def settings(self) -> Run:
        return self.profile.params.runs[self.run]

    @cached_property
    def experiment(self) -> "DialogueExperiment | GeometryExperiment":
        name = self.settings.data
        return experiment_of(self.settings, self.profile.params.data[name], self.profile.data_folder(name))

    @property
    def parameters(self) -> dict[str, Any]:
        """Those that training depends on."""
        config = self.profile.config(self.run)
        return {
            name: value
            for name, value in config.items()
            if name not in ("decoding", "label", "further_tests")
        } | {"seed": self.seed}

    @cached_property
    def inputs(self) -> dict[str, Any]:
        return {"code": self.profile.code_hash(self.run), "sha256": self.profile.data_hashes(self.run)}

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps([self.parameters, self.inputs]).encode()).hexdigest()

    def folder(self, kind: str) -> Path:
        """`kind` is models, predictions or checkpoints."""
        return self.outputs / kind / self.run / f"seed{self.seed}"

    @property
    def summary_file(self) -> Path:
        return self.folder("models").with_suffix(".json")

    def summary(self) -> TrainingSummary:
        summary = TrainingSummary.model_validate_json(read_text(self.summary_file))
        if (summary.parameters, summary.data) != (self.parameters, self.inputs["sha256"]):
            cause = f"was trained with other parameters or data; run the stage train@{self.run} first"
            raise InputError(self.folder("models"), None, cause)
        return summary
