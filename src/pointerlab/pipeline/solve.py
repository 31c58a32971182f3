"""The solve stage: a classical solver of tours on a data set's tests."""

import time
from functools import partial
from pathlib import Path

import torch

from pointerlab.common.arrays import Array
from pointerlab.common.provenance import Provenance
from pointerlab.geometry.data.generate import labelled
from pointerlab.geometry.data.instances import Solution
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.problems.base import Problem
from pointerlab.pipeline.evaluate import save_results
from pointerlab.pipeline.evaluate_geometry import solved_sample, test_split
from pointerlab.pipeline.job import Job
from pointerlab.pipeline.profile import Profile
from pointerlab.pipeline.split_result import DevSample
from pointerlab.training.machine import hardware
from pointerlab.training.progress import Progress
from pointerlab.training.tracking import tracked


def solve(profile: Profile, name: str) -> None:
    job, settings, table = Job.of(profile, name, 0), profile.params.solvers[name], profile.data_of(name).table
    provenance = Provenance(commit=profile.commit(), hardware=hardware(torch.device("cpu")), precision="fp64")
    problem, progress = PROBLEMS[table.scorer], Progress()
    with tracked(profile.workspace, profile.experiment, name, progress.attempt) as run:
        run.describe(profile.config(name), provenance.model_dump() | {"sha256": profile.data_hashes(name)})
        started, tours = time.process_time(), partial(_tours, settings.algorithm, problem)
        tests = [f"n{n}" for n in settings.sizes] or table.tests
        splits = {test: test_split(problem, tours, job.data_folder / f"{test}.txt") for test in tests}
        progress.cpu_seconds = time.process_time() - started
        save_results(job, run, splits, progress, provenance)


def dev_sample(algorithm: str, folder: Path) -> DevSample:
    return solved_sample(folder, partial(_tours, algorithm))


def _tours(algorithm: str, problem: Problem, points: Array) -> list[Solution]:
    return labelled(problem.taught_by(algorithm), points).solutions
