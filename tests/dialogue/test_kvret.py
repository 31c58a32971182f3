import ast
import json
import zipfile

import pytest

from pointerlab.common.errors import InputError
from pointerlab.dialogue.data.corpus import corpus_lines
from pointerlab.dialogue.data.kvret import read_kvret

ENTITIES = {"time": ["3pm"], "location": ["Port Elm"], "poi": [{"poi": "Blue Door", "address": "9 Elm Dr"}]}
PLACE = {
    "poi": "Blue Door",
    "distance": "2 miles",
    "traffic_info": "calm",
    "poi_type": "inn",
    "address": "9 Elm Dr",
}
EVENT = {"event": "chess club", "time": "3 pm", "date": "friday", "party": "-", "room": "-", "agenda": "-"}
DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
TOWN = {"location": "Port Elm", "today": "monday"} | dict.fromkeys(DAYS, "thin fog, low of 20F, high of 30F")


def record(intent, items, *utterances):
    return {
        "dialogue": [{"data": {"utterance": utterance}} for utterance in utterances],
        "scenario": {"kb": {"items": items}, "task": {"intent": intent}},
    }


@pytest.fixture
def convert(tmp_path):
    def lines_of(records):
        (tmp_path / "raw.json").write_text(json.dumps(records))
        (tmp_path / "entities.json").write_text(json.dumps(ENTITIES))
        return list(corpus_lines(read_kvret(tmp_path / "raw.json", tmp_path / "entities.json")))

    return lines_of


def test_navigation_joins_kb_values_and_counts_places_as_entities(convert):
    assert convert([record("navigate", [PLACE], "Any inn?", "Blue Door's at 9 Elm Drive.", "Thanks")]) == [
        "#navigate#",
        "0 2_miles calm inn poi blue_door",
        "0 blue_door distance 2_miles",
        "0 blue_door traffic_info calm",
        "0 blue_door poi_type inn",
        "0 blue_door address 9_elm_dr",
        "1 any inn ?\tblue_door s at 9_elm_dr\t['9_elm_dr', 'blue_door']",
        "",
    ]


def test_schedule_skips_blank_cells_and_turns_with_an_empty_side(convert):
    assert convert([record("schedule", [EVENT], "Hi", "...", "Chess club?", "You're due at 3 PM")]) == [
        "#schedule#",
        "0 chess_club time 3pm",
        "0 chess_club date friday",
        "1 chess_club ?\tyou are due at 3pm\t['3pm']",
        "",
    ]


def test_weather_has_three_lines_a_day_and_ranges_in_fahrenheit(convert):
    lines = convert([record("weather", [TOWN], "Cold?", "20-30 in Port Elm")])
    assert lines[1:5] == [
        "0 today monday",
        "0 port_elm monday thin_fog",
        "0 port_elm monday low 20f",
        "0 port_elm monday high 30f",
    ]
    assert lines[23:] == ["1 cold ?\t20f - 30f in port_elm\t['port_elm']", ""]


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ({}, "expected a JSON list"),
        ([], "holds no utterance"),
        (["hi"], "dialogue 1: expected a JSON object"),
        ([record("schedule", None), {"dialogue": []}], "dialogue 2: scenario: Field required"),
        ([record("schedule", None, None)], r"dialogue 1: dialogue\.0\.data\.utterance: .* string"),
        ([record("music", None)], "intent: .*'navigate', 'schedule' or 'weather'"),
        ([record("navigate", [EVENT])], "dialogue 1: a KB item has no 'poi'"),
        ([record("weather", [TOWN | {"friday": "wet"}])], "expected a forecast .* found 'wet'"),
    ],
)
def test_malformed_json_is_refused_with_the_place_and_the_cause(convert, records, message):
    with pytest.raises(InputError, match=message):
        convert(records)


def with_sorted_entities(line):
    turn, tab, listed = line.rpartition("\t")
    return f"{turn}\t{sorted(ast.literal_eval(listed))}" if tab else line


def converted(mirror, split):
    raw = mirror / f"KVR/kvret_{split}_public.json"
    return list(corpus_lines(read_kvret(raw, mirror / "KVR/kvret_entities.json")))


@pytest.mark.parametrize("split", ["dev", "test"])
def test_conversion_gives_the_authors_files(mirror, split):
    released = (mirror / f"KVR/{split}.txt").read_text().splitlines()
    assert converted(mirror, split) == [with_sorted_entities(line) for line in released]


def test_conversion_gives_the_expected_training_split(mirror, fixtures):
    assert converted(mirror, "train") == (fixtures / "smd-train.txt").read_text().splitlines()


def test_stanfords_own_release_converts(fixtures, tmp_path):
    with zipfile.ZipFile(fixtures / "kvret_dataset_public.zip") as archive:
        archive.extractall(tmp_path, ["kvret_test_public.json", "kvret_entities.json"])
    dialogues = read_kvret(tmp_path / "kvret_test_public.json", tmp_path / "kvret_entities.json")
    assert sum(len(dialogue.turns) for dialogue in dialogues) == 807
