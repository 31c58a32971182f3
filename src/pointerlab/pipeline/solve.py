"""The solve stage: a classical solver of the TSP on a data set's tests."""

import time
import uuid
from functools import partial

import torch

from pointerlab.geometry.data.generate import labelled
from pointerlab.geometry.problems.tsp import Tsp
from pointerlab.pipeline.evaluate import Tested, record_results, write_run
from pointerlab.pipeline.evaluate_geometry import test_split
from pointerlab.pipeline.params import PointData
from pointerlab.pipeline.profile import Profile
from pointerlab.pipeline.provenance import commit_of
from pointerlab.reporting.records import RunRecord, SeedResult
from pointerlab.training.session import provenance_of
from pointerlab.training.tracking import tracked


def solve(profile: Profile, name: str) -> None:
    settings = profile.params.solvers[name]
    data, problem = profile.params.data[settings.data], Tsp(settings.algorithm)
    assert isinstance(data, PointData)
    provenance, hashes = (
        provenance_of(commit_of(profile), torch.device("cpu"), "fp64"),
        profile.data_hashes(name),
    )
    test = partial(test_split, problem, lambda points: labelled(problem, points).solutions)
    with tracked(profile.workspace, profile.experiment, name, uuid.uuid4().hex) as run:
        run.describe(profile.config(name), provenance.model_dump() | {"sha256": hashes})
        started = time.process_time()
        splits = {
            f"n{n}": test(profile.data_folder(settings.data) / f"n{n}.txt")
            for n in settings.sizes or data.tested_sizes
        }
        seconds = round(time.process_time() - started, 1)
        scores = record_results(
            run, "tsp", splits, profile.artifacts / "predictions" / name / "seed0", step=0
        )
    result = SeedResult(
        seed=0, provenance=provenance, train_seconds=seconds, best_step=0, dev={}, scores=scores
    )
    record = RunRecord(
        run=name,
        task=profile.task(name),
        model=settings.algorithm,
        trained_on="",
        config=profile.config(name),
        code=profile.code_hash(name),
        data=hashes,
        seeds=[result],
    )
    write_run(profile, record, [Tested(result, splits)])
