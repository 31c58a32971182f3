import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from pointerlab.cli import Commands
from pointerlab.cli.score import score

ENTITIES = '{"sky": ["fog", "sun"]}'


def run(*arguments):
    return CliRunner().invoke(Commands(commands=[score]), ["score", *map(str, arguments)])


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("babi.txt").write_text("1 hi\tfog\n\n1 hi\tsun\n")
    Path("smd.txt").write_text("#weather#\n1 rome ?\tfog\t['fog']\n2 oslo ?\tsun\t['sun']\n")
    Path("replies.txt").write_text("fog\n\n")
    Path("sky.json").write_text(ENTITIES)


def test_json_is_all_that_is_printed():
    result = run("babi", "babi.txt", "replies.txt", "--json")
    assert json.loads(result.output) == {"response_accuracy": 50, "dialogue_accuracy": 50}


def test_the_entity_file_beside_gold_is_used_and_its_hash_is_shown():
    Path("sky.json").rename("kvret_entities.json")
    rows = dict(line.split() for line in run("smd", "smd.txt", "replies.txt").stdout.splitlines())
    assert rows["weather_f1"] == "50.0000"
    assert rows["entity_file_sha256"] == hashlib.sha256(ENTITIES.encode()).hexdigest()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("smd smd.txt replies.txt", "name the entity file with --entities"),
        ("smd smd.txt replies.txt --entities smd.txt", "smd.txt:1: expected a number, a restaurant"),
        ("babi babi.txt smd.txt", "smd.txt: expected 2 lines, one for each turn, found 3"),
        ("babi replies.txt babi.txt", "replies.txt:1: expected a line number"),
        ("babi babi.txt absent.txt", "absent.txt: cannot be read"),
        ("babi . replies.txt", "cannot be read"),
    ],
)
def test_bad_input_gets_one_line(arguments, message):
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert message in line


def test_entities_are_refused_where_they_would_be_ignored():
    result = run("babi", "babi.txt", "replies.txt", "--entities", "sky.json")
    assert result.exit_code == 2
    assert "smd only" in result.stderr


def test_geometry_scores_are_printed_even_when_one_is_a_word():
    Path("a").write_text("0 0 1 0 1 1 0 1 output 1 2 3 4 1\n" * 2)
    Path("b").write_text("1 2 3 4\n1 3 2 4\n")
    assert run("hull", "a", "b").stdout.splitlines()[:2] == [
        "accuracy         50.0000",
        "area             FAIL",
    ]


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        ("--help", {"sacrebleu", "pydantic", "numpy", "torch"}),
        ("smd smd.txt replies.txt --entities sky.json", {"torch", "numba", "pandas"}),
    ],
)
def test_heavy_libraries_are_not_imported(arguments, unwanted):
    program = (
        "import sys; from pointerlab.cli.score import score\n"
        "score(standalone_mode=False); print(*sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, *arguments.split()], text=True)
    assert not unwanted.intersection(printed.splitlines()[-1].split())


@pytest.mark.parametrize("gold", ["test.txt", "kvret_test_public.json"])
def test_real_predictions_get_the_expected_scores_from_either_form_of_gold(mirror, fixtures, gold):
    result = run("smd", mirror / "KVR" / gold, fixtures / "smd-test-predictions.txt", "--json")
    scores = json.loads(result.stdout)
    assert (round(scores["bleu"], 2), round(scores["entity_f1"], 4)) == (14.42, 58.9707)
