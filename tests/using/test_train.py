import json
import os
import random
from pathlib import Path

import pytest
from mlflow import MlflowClient

from pointerlab.api import load_responder, load_solver
from pointerlab.dialogue.data.readers.training_data import read_own_corpus
from pointerlab.dialogue.models.config import MODELS as DIALOGUE_MODELS
from pointerlab.dialogue.scoring.metrics import SCORERS
from pointerlab.experiments.recipe import recipe_of
from pointerlab.geometry.data.files import labelled_lines
from pointerlab.geometry.data.generate import generate
from pointerlab.geometry.models.config import MODELS as GEOMETRY_MODELS
from pointerlab.geometry.problems import PROBLEMS


def write_corpus(count=60):
    draw, lines = random.Random(0).randrange, []
    for number in range(count):
        kb = [
            {"name": f"Dr. Who{draw(999)}", "field": field, "room": f"Room {draw(999)}"}
            for field in ("Eyes", "Bones")
        ]
        wanted = kb[number % 2]
        room = wanted["room"] if number % 6 else "Room 1000"
        said = {"user": f"Who sees to {wanted['field']}?", "assistant": f"Ask {wanted['name']}, in {room}."}
        lines.append({"kb": kb, "messages": [{"role": role, "content": text} for role, text in said.items()]})
    lines[0]["kb"][1]["room"] = "Room 1000"
    Path("talk.jsonl").write_text("\n".join(map(json.dumps, lines)))


def test_glmp_learns_a_users_corpus_and_never_overwrites_unasked(run, refusal):
    write_corpus()
    command = "train glmp talk.jsonl --out models/m --set width=32"
    said = run(command).stderr
    assert "54 dialogues of 54 turns" in said and "108 entities. 9 (8.3%) cannot be copied" in said
    kb = [
        {"name": "Prof. Ü. New", "field": "Bones", "room": "Annex B"},
        {"name": "X", "field": "Eyes", "room": "Y"},
    ]
    assert (
        load_responder("models/m").chat(kb).say("WHO sees to bones").text == "ask Prof. Ü. New, in Annex B."
    )
    Path("replies.txt").write_text(run("respond --model models/m talk.jsonl").stdout)
    assert json.loads(run("score smd talk.jsonl replies.txt --json").stdout)["entity_f1"] > 85
    client = MlflowClient(f"sqlite:///{Path('mlflow.db').absolute()}")
    [tracked] = client.search_runs([client.get_experiment_by_name("train").experiment_id])
    assert (tracked.info.status, tracked.data.params["model.width"]) == ("FINISHED", "32")

    assert "holds a model already; --force" in refusal(command)
    assert "other things than a model" in refusal("train glmp talk.jsonl --out models --force")
    for name in sorted(DIALOGUE_MODELS.keys() - {"glmp"}):
        run(f"train {name} talk.jsonl --dev talk.jsonl --out models/m --force --set epochs=1 --set width=8")
        assert load_responder("models/m").model.config.name == name
        load_responder("models/m").chat(kb).say("Who sees to eyes?")
    assert [path.name for path in Path("models").iterdir()] == ["m"]


def test_geometry_trains_on_a_file_of_any_scale_or_on_generated_points(run):
    small = "--set width=32 --set attention=32 --set epochs=6 --set learning_rate=0.03 --set evaluations=1"
    instances = generate(PROBLEMS["hull"], 5, 3000, "train", 0)
    lines = labelled_lines(instances.points * 900 - 50, instances.solutions, PROBLEMS["hull"])
    Path("hulls.txt").write_text("\n".join(lines))
    assert "2,700 hull instances of 5 to 5" in run(f"train ptrnet hulls.txt --out a {small}").stderr
    assert load_solver("a").solve([[0, 0], [9, 0], [4, 3], [9, 9], [0, 9]]) == [1, 2, 4, 5]
    run(f"train lstm tsp:5 --out b --set instances=50 {small}")
    assert "serves 5 points only" in str(load_solver("b").solve_all([instances.points[0, :4]])[0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gpt talk.jsonl", "there is no model 'gpt'; choose from glmp"),
        ("glmp talk.jsonl --set hopps=2", "model.hopps: unknown parameter"),
        ("glmp talk.jsonl --set epochs=many", "training.epochs: Input should be a valid number"),
        ("glmp talk.jsonl --set epochs", "a setting is KEY=VALUE"),
        ("glmp talk.jsonl", "too few to hold some out; give --dev"),
        ("glmp missing.txt", "missing.txt: cannot be read"),
        ("ptrnet talk.jsonl", "talk.jsonl:1: expected coordinates"),
        ("ptrnet tsp:5-99", "at most 60"),
    ],
)
def test_a_bad_request_gets_one_line_and_writes_nothing(refusal, arguments, message):
    write_corpus(3)
    assert message in refusal(f"train {arguments} --out m")
    assert [path.name for path in Path().iterdir()] == ["talk.jsonl"]


def test_every_model_has_defaults_and_the_tables_names_work():
    for name in *DIALOGUE_MODELS, *GEOMETRY_MODELS:
        assert recipe_of(name, {}).model.name == name
    assert recipe_of("GLMP-k6-no-g", {}).model.label == "glmp-k6-no-g"


def test_force_replaces_nothing_but_a_model(refusal):
    Path("app").mkdir()
    Path("app/config.json").write_text("{}")
    os.mkfifo("pipe")
    for out in "app", "pipe":
        assert "other things than a model" in refusal(f"train glmp talk.jsonl --out {out} --force")


def test_a_corpus_may_come_from_standard_input(refusal):
    assert "standard input: has under 10 dialogues" in refusal("train glmp - --out m", "1 hi\thello\n")


def test_typed_dev_text_is_spelled_as_the_training_text():
    Path("train.txt").write_text("#navigate#\n0 roma poi_type diner\n1 where s food\tit s roma\t['roma']\n")
    messages = [{"role": "user", "content": "Where's food?"}, {"role": "assistant", "content": "It's Roma."}]
    Path("dev.jsonl").write_text(
        json.dumps({"messages": messages, "kb": [{"name": "Roma", "type": "diner"}]})
    )
    gold = read_own_corpus(Path("train.txt"), Path("dev.jsonl"), None, copies=True).dev[""].gold
    assert SCORERS["smd"].score(gold, ["it s roma"], {})["response_accuracy"] == 100
