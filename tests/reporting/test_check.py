import dataclasses
import math

import pytest

from pointerlab.common.errors import PointerlabError
from pointerlab.reporting.baseline import read_baseline, record_baseline
from pointerlab.reporting.check import check, headlines
from pointerlab.reporting.plan import PlannedRun
from pointerlab.reporting.report import write_report

pytestmark = pytest.mark.usefixtures("without_details")

BLEU = "smd/test/glmp-k3/bleu"


@pytest.fixture
def settled(profile):
    smd = profile.add("smd", "smd", "glmp-k3", bleu=14.5, entity_f1=56)
    tsp = profile.add("tsp", "tsp", "ptrnet", "10", splits=["n10"], tour_length=2.8, gap=0.3)
    record_baseline(profile.folder, [smd, tsp], profile.plan.runs)
    write_report(profile.plan)
    return profile


def test_a_settled_profile_passes_though_it_is_short_of_the_paper(settled):
    findings = check(settled.plan)
    assert (findings.failures, findings.notes + findings.standing) == (
        [],
        [
            "claim 3: the baseline against the papers, in cells: matches 1, beats 1, short 1, new 1",
            "claim 3: short: smd/test/glmp-k3/entity_f1 is 56.0000, published 59.97",
            "claim 3: beats: tsp/n10/ptrnet/10/tour_length is 2.8000, published 2.88",
            f"claim 3: matches: {BLEU} is 14.5000, published 14.79",
        ],
    )


def test_the_summary_has_each_runs_figure_the_baselines_and_the_papers(settled):
    settled.add("smd", "smd", "glmp-k3", bleu=14.5, entity_f1=57.25)
    lines = headlines(settled.plan, check(settled.plan).outcomes).splitlines()
    assert [line.split() for line in lines] == [
        ["run", "test", "metric", "figure", "baseline", "paper"],
        ["smd", "test", "entity_f1", "57.25", "56.00", "59.97"],
        ["tsp", "n10", "tour_length", "2.800", "2.800", "2.88"],
    ]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("results.csv", "14.5000", "14.5001", f"csv:2: {BLEU} has value 14.5001 instead of 14.5000"),
        ("results.csv", "short", "matches", "entity_f1 has verdict matches instead of short"),
        ("results.csv", "task,", "job,", "csv:1: differs"),
        ("results.csv", "\n", "\n\n", "csv:2: differs"),
        ("results.csv", "\n", "\nsmd,test,mine\n", "csv:2: smd/test/mine is repeated, or no metric file"),
        ("tables.md", "14.50", "15.50", "tables.md:"),
        ("metrics.json", "56", "57", "metrics.json:4: differs"),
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
    assert "`pointerlab baseline --profile core` records one" in check(profile.plan, (2,)).failures[0]
    assert not (profile.folder / "baseline.json").exists()


def test_a_failed_run_breaks_claim_2_but_not_claim_1(settled):
    settled.plan.files("smd").record.unlink()
    write_report(settled.plan)
    findings = check(settled.plan, (1,))
    assert not findings.failures and findings.notes == ["these runs have no metric file: smd"]
    assert "run smd has no metric file" in check(settled.plan, (2,)).failures[0]
    assert not check(settled.plan, partial=True).failures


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
    record_baseline(profile.folder, [profile.add("run", "hull", "ptrnet", **{metric: recorded})], ["run"])
    for value in passing + failing:
        profile.add("run", "hull", "ptrnet", **{metric: value})
        failures = check(profile.plan, (2,)).failures
        assert len(failures) == (1 if value in failing else 0)
        assert all(f"hull/test/ptrnet/{metric}" in failure for failure in failures)


@pytest.mark.parametrize("name", ["runs/smd.json", "baseline.json"])
def test_nan_never_passes(settled, name):
    settled.edit(name, "14.5", "NaN")
    assert f"{BLEU} is nan" in check(settled.plan, (2,)).failures[0]


def test_a_cell_missing_on_either_side_is_named(settled):
    settled.add("smd", "smd", "glmp-k3", entity_f1=56, weather_f1=60)
    settled.add("added", "smd", "glmp-k1", bleu=13)
    assert check(settled.plan, (2,)).failures == [
        "claim 2: run added has no baseline; `pointerlab baseline --profile core` records one",
        f"claim 2: {BLEU} (run smd) is in the baseline but missing from the results",
        "claim 2: smd/test/glmp-k3/weather_f1 (run smd) is missing from the baseline",
    ]


@pytest.mark.parametrize(("bleu", "kind"), [(14.5, "notes"), (9, "failures")])
def test_another_config_than_the_baselines_is_pointed_out(settled, bleu, kind):
    settled.add("smd", "smd", "glmp-k3", config={"network": {"width": 4}}, bleu=bleu, entity_f1=56)
    message = getattr(check(settled.plan, (2,)), kind)[-1]
    assert message.endswith("another config than its baseline: config.network.width 8 -> 4")


def test_a_result_must_follow_its_parameters_unless_it_is_outdated(settled):
    settled.plan.runs["smd"] = PlannedRun({"network": {"width": 16}}, [0, 1])
    [failure] = check(settled.plan, (1,)).failures
    assert failure.endswith("config.network.width 8 -> 16, seeds [0] -> [0, 1]; run it again")
    excused = dataclasses.replace(settled.plan, outdated=["smd"])
    write_report(excused)
    assert not check(excused).failures


def test_a_newer_parameter_is_a_change_only_once_it_leaves_its_default(settled):
    config = {"network": {"width": 8, "depth": 2}}
    for stated, failures in ({}, 0), ({"network": {"depth": 2}}, 1):
        settled.plan.runs["smd"] = PlannedRun(config, [0], stated)
        assert len(check(settled.plan, (1,)).failures) == failures


def test_a_tuple_in_a_config_is_no_change(profile):
    profile.add("smd", "smd", "glmp-k3", config={"sizes": (5, 50)}, bleu=14)
    write_report(profile.plan)
    assert check(profile.plan, (1,)).failures == []


def test_a_dropped_run_fails_until_its_result_and_its_baseline_are_gone(settled):
    del settled.plan.runs["tsp"]
    write_report(settled.plan)
    result, baseline = check(settled.plan).failures
    assert "tsp.json is of a run that params.yaml no longer has" in result
    assert "run tsp is in the baseline but not in params.yaml" in baseline
    settled.plan.files("tsp").record.unlink()
    record_baseline(settled.folder, [], settled.plan.runs)
    assert not check(settled.plan).failures


def test_recording_replaces_only_the_given_runs(settled):
    before = read_baseline(settled.folder)
    record = settled.add("smd", "smd", "glmp-k3", bleu=[1, 2, 3])
    record_baseline(settled.folder, [record], settled.plan.runs)
    after = read_baseline(settled.folder)
    assert after["tsp"] == before["tsp"]
    assert (after["smd"].scores, after["smd"].train_seconds) == ({"test": {"bleu": [1, 2, 3]}}, [60, 61, 62])
    record.seeds[0].scores["test"]["bleu"] = math.nan
    with pytest.raises(PointerlabError, match="bleu is nan"):
        record_baseline(settled.folder, [record], settled.plan.runs)
    assert read_baseline(settled.folder) == after


@pytest.mark.parametrize("claims", [(), (4,)])
def test_checking_nothing_is_not_a_pass(settled, claims):
    with pytest.raises(PointerlabError, match="choose among claims"):
        check(settled.plan, claims)
