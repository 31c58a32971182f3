"""The README and the committed report against the committed runs."""

import csv
import re
from collections import Counter
from pathlib import Path

from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.evidence import Evidence
from pointerlab.reporting.figures import figures_of

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text()
RESULTS, BEYOND = (
    list(csv.DictReader((ROOT / "reports" / profile / "results.csv").read_text().splitlines()))
    for profile in ("paper", "beyond")
)
HEADLINE_ROW = re.compile(r"^\| `(\w+)` (\w+) \| `(\S+)`(?: on (\S+))? \| `(\w+)` \| (.+) \|$", re.MULTILINE)
OWN_ROW = re.compile(r"^\| `(\w+)` (\w+) \| `(\w+)` \| ([^`]+) \|$", re.MULTILINE)


def test_the_headline_table_is_what_the_results_say():
    results, rows = {tuple(row.values())[:5]: row for row in RESULTS}, HEADLINE_ROW.findall(README)
    assert len(rows) >= 7
    for *cell, shown in rows:
        row = results[tuple(cell)]
        decimals = 2 if row["metric"] == "tour_length" else 1
        ours, seconds = f"{float(row['value']):.{decimals}f}", f"{float(row['train_seconds']):,.0f}"
        assert shown == f"{ours} | {row['published']} | {row['verdict']} | {seconds}", cell


def test_the_table_of_our_own_models_is_what_the_results_say():
    rows = OWN_ROW.findall(README)
    assert len(rows) >= 7
    for task, split, metric, shown in rows:
        same = [
            row
            for row in RESULTS + BEYOND
            if (row["task"], row["split"], row["metric"]) == (task, split, metric)
        ]
        [own] = [row for row in same if row["model"] in ("glmp-plus", "ptrnet-plus")]
        theirs = [
            r["published"] for r in same if r["published"] and r["model"].startswith(("glmp", "ptrnet"))
        ]
        best = (min if task == "tsp" else max)(theirs, key=float, default="none")
        assert shown == f"{float(own['value']):.2f} | {best} | {float(own['train_seconds']):,.0f}", own


def test_the_picture_is_what_the_results_draw():
    plan = Profile.at(ROOT / "profiles/paper").plan()
    evidence = Evidence(plan, {run: plan.read_outcome(run) for run in plan.runs})
    assert evidence.details.keys() == plan.runs.keys()
    [shown] = re.findall(r"!\[.*\]\(reports/paper/(.*)\)", README)
    [figure] = [figure for figure in figures_of(evidence) if figure.file == shown]
    assert (plan.folder / shown).read_text() == figure.svg()


def test_every_cell_is_filled_and_each_short_one_has_its_cause():
    verdicts = Counter(row["verdict"] for row in RESULTS)
    good = verdicts["matches"] + verdicts["beats"]
    assert (good + verdicts["short"], verdicts["quoted"]) == (280, 16)
    assert f"\n{good} of the 280 published figures" in README
    assert [row for row in RESULTS if row["verdict"] == "short" and not row["cause"]] == []
    assert sum(file.stat().st_size for file in (ROOT / "reports").rglob("*")) < 15e6


def test_every_link_leads_to_a_file():
    for page in ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("reports/*/*.md"):
        for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page, target)
