import json

import pytest

from pointerlab.common.errors import InputError
from pointerlab.dialogue.data.entities import read_babi_entities, read_kvret_entities


def test_the_first_list_names_the_type_and_a_places_details_come_last(tmp_path):
    places = [
        {"address": "1 Elm Way", "poi": "Blue  Door", "type": "tea room"},
        {"address": "2 Oak Way", "poi": "2 Oak Way", "type": "house"},
        {"poi": "Chess"},
    ]
    path = tmp_path / "entities.json"
    path.write_text(json.dumps({"event": ["chess"], "poi": places, "shelter": ["house"], "distance": [3]}))
    assert read_kvret_entities(path) == {
        "chess": "event",
        "blue_door": "poi",
        "2_oak_way": "poi",
        "house": "shelter",
        "3": "distance",
        "1_elm_way": "address",
        "tea_room": "poi_type",
    }


def test_babi_entities_take_their_relation_as_their_type(tmp_path):
    path = tmp_path / "kb.txt"
    path.write_bytes(b"1 inn R_cuisine\tthai\r\n\r\n1 inn R_location oslo \r\n")
    assert read_babi_entities(path) == {"inn": "R_restaurant", "thai": "R_cuisine", "oslo": "R_location"}


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_kvret_entities, '{\n"time": ["1pm"', ":2: not valid JSON"),
        (read_kvret_entities, "[]", "expected a JSON object"),
        (read_kvret_entities, '{"time": []}', "lists no entity"),
        (read_kvret_entities, '{"time": "1pm"}', "'time' must be a list"),
        (read_kvret_entities, '{"time": ["1pm", null]}', "value 2 of 'time'"),
        (read_kvret_entities, '{"poi": [{"poi": " "}]}', "value 1 of 'poi'"),
        (read_babi_entities, "1 inn R_cuisine thai\n1 inn R_loc", ":2: expected a number"),
        (read_babi_entities, "\n", "lists no entity"),
    ],
)
def test_a_malformed_file_is_refused_with_the_cause(tmp_path, read, text, message):
    (tmp_path / "entities").write_text(text)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "entities")


def test_every_real_entity_has_the_type_that_the_authors_would_tag(mirror):
    path = mirror / "KVR/kvret_entities.json"
    listed = json.loads(path.read_text())
    places = listed["poi"]
    listed["poi"] = [place["poi"] for place in places]
    listed["address"] = [place["address"] for place in places]
    expected = {
        value.lower().replace(" ", "_"): kind for kind, values in reversed(listed.items()) for value in values
    }
    assert read_kvret_entities(path) == expected
