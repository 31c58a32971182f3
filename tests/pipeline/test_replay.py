"""`pointerlab replay` on a project whose source is then edited."""

import json

import pytest

from pointerlab.dialogue.models.glmp_plus import decoding
from pointerlab.pipeline import trace
from pointerlab.pipeline.profile import Profile


def replay(project, run, fails, options=""):
    return json.loads(project.run(f"pointerlab replay --only {run} --json {options}", fails).splitlines()[-1])


@pytest.mark.parametrize(
    ("run", "file", "old", "new", "message"),
    [
        (
            "talk",
            "dialogue/models/glmp/model.py",
            "config.gamma * local",
            "0.99 * config.gamma * local",
            "loss at step 1 ",
        ),
        ("tour", "training/muon.py", "0.95, 0.95", "0.9, 0.95", "loss at step"),
        ("talk", "dialogue/data/examples.py", "max(slots, default", "min(slots, default", "at step"),
        (
            "greedy",
            "geometry/data/generate.py",
            "[seed, SPLITS",
            "[seed + 1, SPLITS",
            "preprocessing gives another n6.txt",
        ),
        (
            "tour",
            "geometry/models/beam.py",
            "likelihood[..., None] + following",
            "following",
            "dev predictions differ",
        ),
        ("greedy", "geometry/problems/tsp.py", "found / best - 1", "1 - best / found", "gap is"),
    ],
    ids=["loss", "optimiser", "labels", "test set", "decoder", "scorer"],
)
def test_a_change_of_behaviour_fails(project, run, file, old, new, message):
    project.edit(file, old, new)
    found = replay(project, run, True, "--changed")
    assert found["failed"] == [run] and message in found["differences"][run][0]


def test_a_run_that_replays_keeps_its_result_though_its_code_has_changed(project):
    assert project.run("pointerlab replay --changed").startswith("No run's code has changed")
    project.edit("dialogue/models/glmp/model.py", "class Glmp(", "# Edited.\nclass Glmp(")
    assert project.run("pointerlab replay --changed").endswith("1 of 1 runs replay.\n")
    assert project.run("pointerlab check").endswith("The check passed.\n")


def test_a_run_with_no_trace_fails_unless_it_is_outdated(project):
    path = project.folder / "reports/core/runs/greedy.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"trace": None}))
    assert replay(project, "greedy", True)["differences"] == {"greedy": ["its metric file has no trace"]}
    project.set("outdated", ["greedy"])
    assert replay(project, "greedy", False, "--changed")["differences"] == {}
    assert "outdated greedy: its metric file has no trace" in project.run("pointerlab replay --only greedy")


def test_a_changed_sampler_fails(project, monkeypatch):
    project.set("runs.talk.model", {"name": "glmp-plus", "width": 16})
    project.set("runs.talk.decoding", {"drafts": 96})
    profile = Profile.at(project.folder)
    monkeypatch.setattr(trace, "LENGTHS", [2])
    recorded = trace.trace_of(profile, "talk")
    monkeypatch.setattr(decoding, "TEMPERATURE", 1.0)
    [difference] = trace.differences(recorded, trace.trace_of(profile, "talk", recorded))
    assert difference.endswith("dev samples differ")
