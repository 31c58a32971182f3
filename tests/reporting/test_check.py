import json
import math

import pytest

from pointerlab.common.errors import PointerlabError
from pointerlab.reporting.baseline import read_baseline, record_baseline
from pointerlab.reporting.check import check
from pointerlab.reporting.plan import PlannedRun
from pointerlab.reporting.report import write_report

BLEU = "smd/test/glmp-k3/bleu"


@pytest.fixture
def settled(profile):
    smd = profile.add("smd", "smd", "glmp-k3", bleu=14.5, entity_f1=56)
    tsp = profile.add("tsp", "tsp", "ptrnet", "10", splits=["n10"], tour_length=2.8, gap=0.3)
    record_baseline(profile.folder, [smd, tsp])
    write_report(profile.plan)
    return profile


def test_a_settled_profile_passes_though_it_is_short_of_the_paper(settled):
    assert json.loads(json.dumps(check(settled.plan).as_dict())) == {
        "passed": True,
        "failures": [],
        "notes": [
            "claim 3: the baseline against the papers, in cells: matches 1, beats 1, short 1, new 1",
            "claim 3: short: smd/test/glmp-k3/entity_f1 is 56.0000, published 59.97",
            "claim 3: beats: tsp/n10/ptrnet/10/tour_length is 2.8000, published 2.88",
            f"claim 3: matches: {BLEU} is 14.5000, published 14.79",
        ],
    }


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("results.csv", "14.5000", "14.5001", f"csv:2: {BLEU} has value 14.5001 instead of 14.5000"),
        ("results.csv", "short", "matches", "entity_f1 has verdict matches instead of short"),
        ("results.csv", "task,", "job,", "csv:1: the header should be"),
        ("results.csv", "\n", "\n\n", "csv:2: differs"),
        ("results.csv", "\n", "\nsmd,test,mine\n", "csv:2: smd/test/mine is repeated, or no metric file"),
        ("tables.md", "14.50", "15.50", "tables.md:"),
        ("metrics.json", "14.5", "15.5", "metrics.json:4: differs"),
    ],
)
def test_an_edited_table_fails_claim_1_alone(settled, name, old, new, message):
    settled.edit(name, old, new)
    (failure,) = check(settled.plan).failures
    assert failure.startswith("claim 1") and message in failure
    assert not check(settled.plan, (2, 3)).failures


def test_a_dropped_row_is_named(settled):
    settled.edit("results.csv", settled.read("results.csv").splitlines(keepends=True)[1], "")
    assert check(settled.plan).failures == [f"claim 1: {settled.folder / 'results.csv'}: {BLEU} is missing"]


@pytest.mark.parametrize(
    "name", ["results.csv", "tables.md", "metrics.json", "baseline.json", "runs/smd.json"]
)
@pytest.mark.parametrize("content", [None, b"", b"\xff"])
def test_a_missing_or_broken_file_is_named(settled, name, content):
    path = settled.folder / name
    path.unlink()
    if content is not None:
        path.write_bytes(content)
    assert any(str(path) in failure for failure in check(settled.plan).failures)
    assert not check(settled.plan, (3,)).failures


def test_a_missing_baseline_says_how_to_record_one(profile):
    profile.add("smd", "smd", "glmp-k3", bleu=14)
    assert "`make baseline PROFILE=core` records one" in check(profile.plan, (2,)).failures[0]
    assert not (profile.folder / "baseline.json").exists()


def test_a_failed_run_breaks_claim_2_but_not_claim_1(settled):
    settled.plan.metric_file("smd").unlink()
    write_report(settled.plan)
    findings = check(settled.plan, (1,))
    assert not findings.failures and "run smd has no metric file" in findings.notes[0]
    assert any(BLEU in failure for failure in check(settled.plan, (2,)).failures)


@pytest.mark.parametrize(
    ("metric", "recorded", "passing", "failing"),
    [
        ("accuracy", [80], [77, 83], [76.99, 83.01]),
        ("accuracy", [70, 90], [77, 83], [76.99, 83.01]),
        ("accuracy", [80, 80, 80], [78.5, 81.5], [78.49, 81.51]),
        ("accuracy", [78, 80, 82], [74, 86], [73.99, 86.01]),
        ("tour_length", [4], [3.96, 4.04], [3.959, 4.041]),
        ("gap", [0, 0, 0], [0.5], [0.51]),
        ("area", ["FAIL"], ["FAIL"], [99]),
        ("area", [99], [98], ["FAIL"]),
        ("area", [99, "FAIL", 99], ["FAIL", 98], [97.9]),
    ],
)
def test_tolerance(profile, metric, recorded, passing, failing):
    record_baseline(profile.folder, [profile.add("run", "hull", "ptrnet", **{metric: recorded})])
    for value in passing + failing:
        profile.add("run", "hull", "ptrnet", **{metric: value})
        failures = check(profile.plan, (2,)).failures
        assert [f"hull/test/ptrnet/{metric}" in failure for failure in failures] == [True] * (
            value in failing
        )


@pytest.mark.parametrize("name", ["runs/smd.json", "baseline.json"])
def test_nan_never_passes(settled, name):
    settled.edit(name, "14.5", "NaN")
    assert f"{BLEU} is nan" in check(settled.plan, (2,)).failures[0]


def test_a_cell_missing_on_either_side_is_named(settled):
    settled.add("smd", "smd", "glmp-k3", entity_f1=56, weather_f1=60)
    settled.add("added", "smd", "glmp-k1", bleu=13)
    assert check(settled.plan, (2,)).failures == [
        "claim 2: run added has no baseline; `make baseline PROFILE=core` records one",
        "claim 2: smd/test/glmp-k1/bleu (run added) is missing from the baseline",
        f"claim 2: {BLEU} (run smd) is in the baseline but missing from the results",
        "claim 2: smd/test/glmp-k3/weather_f1 (run smd) is missing from the baseline",
    ]


@pytest.mark.parametrize(("bleu", "kind"), [(14.5, "notes"), (9, "failures")])
def test_another_config_than_the_baselines_is_pointed_out(settled, bleu, kind):
    settled.add("smd", "smd", "glmp-k3", config={"network": {"width": 4}}, bleu=bleu, entity_f1=56)
    message = check(settled.plan, (2,)).as_dict()[kind][-1]
    assert message.endswith("another config than its baseline: config.network.width 8 -> 4")


def test_a_result_stays_valid_when_the_plan_moves_on(settled):
    settled.plan.runs["smd"] = PlannedRun({"network": {"width": 16}}, "new", [0, 1])
    findings = check(settled.plan, (1, 2))
    assert not findings.failures
    config, code = findings.notes
    assert config.endswith("config.network.width 8 -> 16, seeds [0] -> [0, 1]")
    assert code == "the code has changed since these runs were made: smd"


def test_a_newer_parameter_is_a_change_only_once_it_leaves_its_default(settled):
    config = {"network": {"width": 8, "depth": 2}}
    for stated, notes in ({}, 0), ({"network": {"depth": 2}}, 1):
        settled.plan.runs["smd"] = PlannedRun(config, "c0de", [0], stated)
        assert len(check(settled.plan, (1,)).notes) == notes


def test_a_tuple_in_a_config_is_no_change(profile):
    profile.add("smd", "smd", "glmp-k3", config={"sizes": (5, 50)}, bleu=14)
    assert check(profile.plan, (1,)).notes == []


def test_a_removed_run_is_only_noted(settled):
    del settled.plan.runs["tsp"]
    write_report(settled.plan)
    findings = check(settled.plan)
    assert not findings.failures
    assert [note for note in findings.notes if "tsp" in note] == [
        "the baseline has runs that are no longer planned: tsp"
    ]


def test_recording_replaces_only_the_given_runs(settled):
    before = read_baseline(settled.folder)
    record = settled.add("smd", "smd", "glmp-k3", bleu=[1, 2, 3])
    record_baseline(settled.folder, [record])
    after = read_baseline(settled.folder)
    assert after["tsp"] == before["tsp"]
    assert (after["smd"].scores, after["smd"].train_seconds) == ({"test": {"bleu": [1, 2, 3]}}, [60, 61, 62])
    record.seeds[0].scores["test"]["bleu"] = math.nan
    with pytest.raises(PointerlabError, match="bleu is nan"):
        record_baseline(settled.folder, [record])
    assert read_baseline(settled.folder) == after


@pytest.mark.parametrize("claims", [(), (4,)])
def test_checking_nothing_is_not_a_pass(settled, claims):
    with pytest.raises(PointerlabError, match="choose among claims"):
        check(settled.plan, claims)
