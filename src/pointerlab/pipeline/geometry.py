"""A geometry run: its model, its training task and its tests."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from pointerlab.files import write_lines
from pointerlab.geometry.beam import beam_search
from pointerlab.geometry.files import read_labelled
from pointerlab.geometry.instances import load_instances
from pointerlab.geometry.models import MODELS
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.task import GeometryTask
from pointerlab.pipeline.params import GeometryRun, PointData
from pointerlab.reporting.records import Score
from pointerlab.training.weights import load_weights


@dataclass(frozen=True)
class GeometryExperiment:
    run: GeometryRun
    data: PointData
    folder: Path

    @property
    def task_name(self) -> str:
        return self.data.problem

    @property
    def trained_on(self) -> str:
        sizes = self.data.sizes
        return f"{sizes[0]}-{sizes[-1]}" if len(sizes) > 1 else str(sizes[0])

    def task(self, device: torch.device) -> tuple[GeometryTask, dict[str, Any]]:
        """A new model in its task, and the description to save it with."""
        model = MODELS[self.run.model.name](self.run.model).to(device)
        train, dev = (load_instances(self.folder / f"{split}.safetensors") for split in ("train", "dev"))
        task = GeometryTask(model, PROBLEMS[self.data.problem], train, dev)
        return task, {"model": self.run.model.model_dump(), "problem": self.data.problem}

    def evaluate(
        self, model_folder: Path, predictions: Path, device: torch.device
    ) -> dict[str, dict[str, Score]]:
        model, problem = MODELS[self.run.model.name](self.run.model).to(device), PROBLEMS[self.data.problem]
        load_weights(model_folder, model)
        scores = {}
        for split in (f"n{n}" for n in self.data.tested_sizes):
            points, truths = read_labelled(self.folder / f"{split}.txt", problem)
            solutions = beam_search(model, problem, np.stack(points), self.run.decoding.beam)
            write_lines(predictions / f"{split}.txt", map(problem.text, solutions))
            scores[split] = problem.score(points, truths, solutions)
        return scores
