import dataclasses
import json
import re
import subprocess
import sys
from collections import Counter

import pytest

from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.reporting.plan import PlannedRun
from pointerlab.reporting.report import write_report

FILES = ("results.csv", "tables.md", "metrics.json", "tables.tex", "README.md", "index.html")


def test_our_cells_stand_beside_the_published_ones(profile):
    profile.add("smd", "smd", "glmp-k3", bleu=[14, 15, 16], response_accuracy=[12, 12, 12])
    profile.add("hull", "hull", "ptrnet", "10", splits=["n10"], accuracy=[86, 88], area=[99.9, "FAIL"])
    write_report(profile.plan)
    assert [line.rsplit(",", 4)[0] for line in profile.read("results.csv").splitlines()] == [
        "task,split,model,trained_on,metric,value,std,seeds,published,verdict,train_seconds,run",
        "smd,test,glmp-k3,,bleu,15.0000,1.0000,3,14.79,matches,61.0,smd",
        "smd,test,glmp-k3,,response_accuracy,12.0000,0.0000,3,,new,61.0,smd",
        "hull,n10,ptrnet,10,accuracy,87.0000,1.4142,2,,new,60.5,hull",
        "hull,n10,ptrnet,10,area,FAIL,,2,,new,60.5,hull",
    ]
    tables = profile.read("tables.md")
    assert "| BLEU | **15.00 ± 1.00**<br>paper 14.79<br>matches |" in tables and "| Cost | 61 s |" in tables
    assert re.findall(r"^## (\w+)", tables, re.MULTILINE) == ["Stanford", "Convex", "Bands", "Cost"]
    headlines = {"smd": {"test": {"response_accuracy": 12}}, "hull": {"n10": {"accuracy": 87}}}
    assert json.loads(profile.read("metrics.json")) == headlines


def test_the_full_report_has_every_published_cell(profile):
    profile.showing("all")
    profile.add("tsp", "tsp", "ptrnet", "5", splits=["n5"], tour_length=2.2, gap=3.6)
    write_report(profile.plan)
    verdicts = Counter(row["verdict"] for row in profile.rows())
    assert verdicts == {"quoted": 16, "not_run": 279, "short": 1, "new": 1}
    tables = profile.read("tables.md")
    assert re.search(
        r"n = 5 \| `5` \| not run<br>paper 2.12 .*\*\*2.200 \(3.60\)\*\*<br>paper 2.12<br>short, 60 s", tables
    )
    assert "Other results" not in tables


def test_babi_pairs_its_accuracies_and_an_ablation_shows_its_change(profile):
    profile.add("full", "babi5", "glmp-k1", splits=["oov"], response_accuracy=92.5, dialogue_accuracy=10)
    write_report(profile.plan)
    assert "**92.50 (10.00)**<br>paper 92.0 (21.7)<br>matches (short), 60 s" in profile.read("tables.md")
    assert "ablations" not in profile.read("tables.md")
    profile.add("no-h", "babi5", "glmp-k1-no-h", splits=["oov"], response_accuracy=88, dialogue_accuracy=3)
    write_report(profile.plan)
    assert "**88.00 (−4.50)**<br>paper 86.2 (−5.80)<br>beats" in profile.read("tables.md")
    assert "**3.00**" in profile.read("tables.md").split("## Other results")[1]


def test_a_short_cell_has_its_cause_beside_it(profile):
    profile.plan.causes.update({"smd/*/bleu": "Too *few* <b>epochs</b>.", "*": "Never shown."})
    profile.add("smd", "smd", "glmp-k3", bleu=9, entity_f1=60)
    write_report(profile.plan)
    assert [row["cause"] for row in profile.rows()] == ["Too *few* <b>epochs</b>.", ""]
    page = profile.read("index.html")
    assert "short</span> [1]" in page and "<p>[1] Too *few* &lt;b&gt;epochs&lt;/b&gt;.</p>" in page
    assert "Never shown" not in page


def test_offline_never_shows_a_papers_name(profile):
    profile.showing("none", "offline")
    profile.add("talk", "sim-restaurants", "glmp-k1", splits=["test", "oov"], response_accuracy=99)
    for task, metric in (("hull", "accuracy"), ("delaunay", "accuracy"), ("tsp", "tour_length")):
        profile.add(task, f"sim-{task}", "ptrnet", "5", splits=["n5"], **{metric: 2})
    write_report(profile.plan)
    assert {(row["published"], row["verdict"]) for row in profile.rows()} == {("", "new")}
    for name in FILES:
        assert not re.search(r"babi|smd|stanford|vinyals|et al|\bpaper", profile.read(name), re.IGNORECASE)
    profile.add("real", "babi1", "glmp-k1", response_accuracy=99)
    with pytest.raises(InputError, match="may not report under a paper's task name, babi1"):
        write_report(profile.plan)


def test_only_planned_runs_count_and_an_unfinished_one_is_named(profile):
    profile.add("kept", "smd", "glmp-k3", bleu=14)
    profile.add("removed", "smd", "glmp-k1", bleu=13)
    del profile.plan.runs["removed"]
    profile.plan.runs["crashed"] = PlannedRun({}, [0])
    write_report(profile.plan)
    assert [row["run"] for row in profile.rows()] == ["kept"]
    assert "no results: `crashed`" in profile.read("tables.md")


def test_two_runs_may_not_give_one_cell(profile):
    profile.add("first", "smd", "glmp-k3", bleu=14)
    profile.add("second", "smd", "glmp-k3", bleu=15)
    with pytest.raises(PointerlabError, match="first and second both give smd/test/glmp-k3/bleu"):
        write_report(profile.plan)
    assert not any((profile.folder / name).exists() for name in FILES)


def test_the_bytes_do_not_depend_on_the_order_of_anything(profile):
    reports = []
    for step in (1, -1):
        profile.plan.runs.clear()
        for run in ["a", "b"][::step]:
            metrics = dict([("area", [99.1, 99.7][::step]), ("accuracy", [0.1, 0.7][::step])][::step])
            profile.add(run, "hull", run, "5", splits=["n10", "n5"][::step], **metrics)
        write_report(profile.plan)
        reports.append([profile.read(name) for name in FILES])
    assert reports[0] == reports[1]
    assert profile.rows()[0]["split"] == "n5"


def test_names_stay_text(profile):
    profile.add("@run", "hull", "=1+1|<b>`x`\n# y", "-5", accuracy=-0.00001)
    write_report(profile.plan)
    (row,) = profile.rows()
    assert (row["run"], row["model"], row["trained_on"]) == ("'@run", "'=1+1|<b>`x` # y", "'-5")
    assert row["value"] == "0.0000"
    assert r"| `` =1+1\|<b>`x` # y `` | `-5` |" in profile.read("tables.md")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format":2', '"format":3', "unknown metric file format 3"),
        ('"format":2,', "", "not a metric file"),
        ('"task"', "\n,", ":2: not valid JSON"),
        ('"task":"smd",', "", "task: Field required"),
        ("14.0", '"14"', "seeds.0.scores.test.bleu"),
        ("14.0", "NaN", "smd/test/glmp-k3/bleu is nan"),
        ("14.0", '"FAIL"', "bleu is FAIL"),
        ('"bleu"', '"rouge"', "rouge has no tolerance band"),
        ('"bleu":15.0', "", "bleu has 1 values for 2 seeds"),
        ('"seed":1', '"seed":0', "a seed occurs twice"),
        ('"run":"smd"', '"run":"other"', "holds the run other"),
    ],
)
def test_a_faulty_metric_file_is_refused_with_its_cause(profile, old, new, message):
    profile.add("smd", "smd", "glmp-k3", bleu=[14, 15])
    profile.edit("runs/smd.json", old, new)
    with pytest.raises(InputError, match=rf"smd\.json.*{message}"):
        write_report(profile.plan)


def test_reporting_needs_no_heavy_library():
    probe = "import sys, pointerlab.reporting.check; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True)
    assert not {"torch", "dvc", "mlflow", "matplotlib", "pointerlab.pipeline"} & set(loaded.stdout.split())


def test_an_outdated_run_is_marked_beside_its_figures(profile):
    profile.add("old", "smd", "glmp-k1", bleu=14)
    profile.add("new", "smd", "glmp-k3", bleu=15)
    profile.plan = dataclasses.replace(profile.plan, outdated=["old"])
    write_report(profile.plan)
    assert {row["run"]: row["outdated"] for row in profile.rows()} == {"old": "yes", "new": ""}
    assert "**14.00†**" in profile.read("tables.md") and "**15.00**" in profile.read("tables.md")
    assert "outdated run (1 of 2)" in profile.read("index.html")
    assert r"14.00\dag{}" in profile.read("tables.tex")


def test_a_report_of_our_own_models_says_where_the_papers_systems_are(profile):
    profile.add("ours", "smd", "glmp-plus", bleu=14)
    write_report(profile.plan)
    assert "report of the `paper` profile" in profile.read("README.md")


def test_a_figure_names_the_commit_that_trained_it_and_the_one_that_scored_it(profile):
    profile.add("run", "smd", "glmp-k1", bleu=14)
    write_report(profile.plan)
    [row] = profile.rows()
    assert (row["commit"], row["scored_commit"]) == ("0123abcd" * 5, "4567cdef" * 5)
    assert "| `0123abcd` | `4567cdef` |" in profile.read("tables.md")


def test_a_data_set_of_no_paper_has_a_table_of_its_own(profile):
    profile.add("run", "clinic", "glmp-k1", response_accuracy=70)
    write_report(profile.plan)
    assert re.findall(r"^## (\w+)", profile.read("tables.md"), re.MULTILINE) == ["clinic", "Cost"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("published", ["none", "beside"])
def test_a_profile_with_no_results_has_an_empty_report(profile, published):
    profile.showing(published)
    write_report(profile.plan)
    assert profile.rows() == [] and "##" not in profile.read("tables.md")
