import csv
import dataclasses

import numpy as np
import pytest

from pointerlab.common.provenance import Provenance
from pointerlab.common.tally import UNITS, totals
from pointerlab.reporting.details import Details, write_details
from pointerlab.reporting.plan import Plan, PlannedRun
from pointerlab.reporting.records import Code, RunRecord, SeedResult, scorer_of
from pointerlab.reporting.scorers import summariser

PROVENANCE = Provenance(commit="0123abcd" * 5, hardware="Test CPU", precision="float32", libraries={})


class Profile:
    """A report folder and its plan, filled run by run."""

    def __init__(self, folder):
        self.plan = Plan("core", folder, "beside", {})
        self.folder = folder

    def showing(self, published, profile="core"):
        self.plan = dataclasses.replace(self.plan, published=published, profile=profile)

    def add(self, run, task, model, trained_on="", *, splits=("test",), config=None, **metrics):
        """Each metric is one value, or a list with a value for each seed."""
        columns = {name: value if isinstance(value, list) else [value] for name, value in metrics.items()}
        seeds = [
            SeedResult(
                seed=seed,
                provenance=PROVENANCE,
                scored_commit="4567cdef" * 5,
                code=Code(train="c0de", evaluate="c0de"),
                train_seconds=60 + seed,
                best_step=1,
                dev={},
                scores={split: dict(zip(columns, values, strict=True)) for split in splits},
            )
            for seed, values in enumerate(zip(*columns.values(), strict=True))
        ]
        config = config or {"network": {"width": 8}}
        names = {"run": run, "task": task, "model": model, "trained_on": trained_on}
        record = RunRecord(**names, title=task, scorer=scorer_of(task), config=config, data={}, seeds=seeds)
        self.plan.runs[run] = PlannedRun(config, [result.seed for result in seeds])
        self.plan.files(run).record.parent.mkdir(parents=True, exist_ok=True)
        self.plan.files(run).record.write_text(record.model_dump_json())
        return record

    def add_hulls(self, run, model, right):
        """With the score of each instance, and a picture."""
        ones = np.ones(len(right), bool)
        tally = {UNITS: ones, "right": np.array(right), "simple": ones, "covered": ones * 0.9}
        self.add(run, "hull", model, "50", splits=["n50"], **summariser("hull")(totals(tally)))
        picture = {"points0": np.eye(3, 2), "truth0": np.array([1, 2, 3, 1]), "prediction0": np.array([1, 2])}
        write_details(self.plan.files(run).details, Details({"n50": {0: tally}}, {"n50": picture}))

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        (self.folder / name).write_text(self.read(name).replace(old, new, 1), encoding="utf-8")

    def rows(self):
        return list(csv.DictReader(self.read("results.csv").splitlines()))


@pytest.fixture
def profile(tmp_path):
    return Profile(tmp_path)


@pytest.fixture
def without_details(monkeypatch):
    """For tests whose figures are made up, with no examples behind them."""
    monkeypatch.setattr("pointerlab.reporting.consistency._sum_faults", lambda evidence: [])
