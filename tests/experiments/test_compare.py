import csv
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from pointerlab.cli import main

ROOT = Path(__file__).parents[2]


def compare(command):
    return CliRunner().invoke(main, ["compare", *command.split()], catch_exceptions=False)


def test_files_are_compared_dialogue_by_dialogue(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gold.txt").write_text("1 a\tyes\n2 b\tyes\n\n" * 100)
    for name, right in ("a", 100), ("b1", 140), ("b2", 140):
        Path(f"{name}.txt").write_text("yes\n" * right + "no\n" * (200 - right))
    for group in "b1.txt", "b?.txt", "b1.txt,b2.txt":
        result = json.loads(compare(f"a.txt {group} --task babi --gold gold.txt --json").stdout)
        # 20 of 100 dialogues change: a binomial interval, wider than that of 40 in 200 replies.
        assert result["response_accuracy"] == pytest.approx(
            {"difference": 20, "low": 12.5, "high": 28}, abs=1.1
        )
    text = compare("a.txt b1.txt --task babi --gold gold.txt").stdout
    assert "Example 101 is better: 0.00 to 1.00\n  gold yes\n  A    no\n  B    yes" in text
    assert "worse" not in text
    assert "needs --task and --gold" in compare("a.txt b1.txt").stderr


def test_committed_runs_are_compared_with_no_predictions_at_hand(monkeypatch):
    monkeypatch.chdir(ROOT)
    rows = csv.DictReader((ROOT / "reports/paper/results.csv").read_text().splitlines())
    f1 = {row["run"]: float(row["value"] or 0) for row in rows if row["metric"] == "entity_f1"}
    result = json.loads(compare("smd-mem2seq paper/smd-glmp-k3 --profile paper --json").stdout)["entity_f1"]
    assert result["difference"] == pytest.approx(f1["smd-glmp-k3"] - f1["smd-mem2seq"], abs=1e-3)
    assert 0 < result["low"] < result["difference"] < result["high"]
    assert "Seeds: 1 and 2." in compare("smd-glmp-k3@1 smd-glmp-k3@2,3 --profile paper").stdout
    for command, message in {
        "smd-glmp-k3@9 smd-mem2seq": "has the seeds [1, 2, 3], not 9",
        "babi1-mn babi2-mn": "not tested on the same examples",
        "babi1-mn babi1-gmn --split dev": "tested on test, oov, not on dev",
        "nothing babi1-mn": "not a finished run",
    }.items():
        assert message in compare(f"{command} --profile paper").stderr


def test_a_side_may_come_from_a_revision_or_an_experiment(tmp_path, monkeypatch):
    def git(command):
        identity = "-c user.name=test -c user.email=test@localhost -c commit.gpgsign=false"
        subprocess.run(f"git {identity} {command}".split(), check=True, capture_output=True)

    def place(run):
        for folder, ending in ("runs", "json"), ("details", "npz"):
            Path("reports/core", folder).mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / f"reports/paper/{folder}/{run}.{ending}", f"reports/core/{folder}/a.{ending}")

    monkeypatch.chdir(ROOT)
    expected = compare("babi1-mn babi1-glmp-k1 --profile paper --split oov --json").stdout
    monkeypatch.chdir(tmp_path)
    git("init")
    place("babi1-mn")
    git("add .")
    git("commit -m First")
    git("update-ref refs/exps/ab/cdef/wide HEAD")
    place("babi1-glmp-k1")
    assert json.loads(expected)["response_accuracy"]["difference"] > 1
    for side in "HEAD:a", "HEAD@{0}:core/a@1", "wide:a":
        assert compare(f"{side} a --split oov --json").stdout == expected
    assert "there is no git revision or DVC experiment 'narrow'" in compare("narrow:a a").stderr
    assert "there is no reports/core/runs/b.json in HEAD" in compare("HEAD:b a").stderr
    git("update-ref refs/exps/12/3456/wide HEAD")
    assert "several experiments are named wide" in compare("wide:a a").stderr
