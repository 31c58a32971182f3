"""Reading users' dialogues and KBs, and converting between formats."""

import json
import os
import zipfile
from pathlib import Path

import pytest

from pointerlab.common.errors import InputError
from pointerlab.dialogue.data.conventions import Conventions, conventions_of
from pointerlab.dialogue.data.corpus import corpus_lines, read_corpus
from pointerlab.dialogue.data.readers import formats
from pointerlab.dialogue.data.readers.conversation import Conversation
from pointerlab.dialogue.data.readers.formats import Source, read_dialogues
from pointerlab.dialogue.data.readers.kb import read_kb
from pointerlab.dialogue.data.readers.spelling import Speller
from pointerlab.dialogue.data.sets.simulator import simulate

ROWS = [{"Name": "Café #1", "Phone": "555 0199"}, {"Name": "Roma, Inc.", "Phone": "555 0100"}]


def written(content, name="file"):
    Path(name).write_bytes(content.encode())
    return Path(name)


def chat_line(*said, **more):
    messages = [{"role": role, "content": text} for role, text in zip(said[::2], said[1::2], strict=True)]
    return json.dumps({"messages": messages} | more) + "\n"


@pytest.mark.parametrize(
    "content",
    [
        'Name,Phone\nCafé #1,555 0199\n"Roma, Inc.",555 0100\n',
        "\ufeffOur places\r\n\r\nName;Phone;\r\nCafé #1; 555  0199;\r\n;;\r\nRoma, Inc.;555 0100;\r\n",
        "\tName\tPhone\n0\tCafé #1\t555 0199\n1\tRoma, Inc.\t555 0100",
        'Places, May\n\nName,Phone\nCafé #1,555 0199\n"Roma, Inc.",555 0100\n',
        json.dumps(ROWS),
        json.dumps({"places": ROWS}),
        json.dumps({"items": ROWS}, indent=1),
        "\n".join(map(json.dumps, ROWS)),
    ],
)
def test_every_form_gives_the_same_kb(content):
    assert read_kb(written(content)) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,phone\na,1\nb,2\nRoma, Inc.,3\n", ":4: has 3 values for 2 columns"),
        ("name,Name\na,b\n", ":1: the column 'name' occurs twice"),
        ("name,phone\na,1,x\nb,2,y\n", ":2: has 3 values for 2 columns"),
        ('name,note\na,"two\n\nlines"\nb,c,d\n', ":5: has 3 values for 2 columns"),
        ("Places, May\nname,phone\na,1\n", ":2: this line or the one above may be the header"),
        ("Lido,pool,3 km\nOdeon,cinema,1 km\n", ":1: '3 km' looks like a value"),
        ("Tea;$2.50\n", ":1: '.2.50' looks like a value"),
        ("Ann,ann@example.org\nBo,bo@example.org\n", ":1: 'ann@example.org' looks like a value"),
        ("Lido,north\nOdeon,south\nRitz,north\n", ":1: 'north' looks like a value"),
        ("just words\n", "expected a CSV table"),
        ('[{"name": {"first": "a"}}]', "KB row 1: a value is text or a number, not a dict"),
        ('[["only"]]', "KB row 1: expected an object, or a list of 2 to 6"),
        ('[{"name": "\\ud800"}]', "not valid Unicode"),
        ("a,b\n" + "1,2\n" * 200_000, "limit of 100,000 KB rows"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_faulty_kb_is_named(content, message):
    with pytest.raises(InputError, match=message):
        read_kb(written(content))


@pytest.mark.parametrize(
    "cell", ['"tea; cake"', "tea; cake", '"tea | cake"', '"tea,\ncake"', '5" nail', "NA", "007"]
)
def test_a_value_is_kept_whatever_marks_it_holds(cell):
    rows = read_kb(written("shop,sells\n" + f"Lido,{cell}\n" * 5))
    assert rows == [{"shop": "Lido", "sells": cell.strip('"').replace("\n", " ")}] * 5


@pytest.mark.parametrize("first", ["Name", "event"])
def test_a_heading_may_be_a_number_beside_a_naming_column(first):
    assert read_kb(written(f"{first},2024\nfair,May\n")) == [{first: "fair", "2024": "May"}]


def test_typed_text_becomes_tokens_with_each_value_whole():
    first = chat_line(
        "system",
        "Be brief.",
        "User",
        "Hi!",
        "user",
        "I'd like CAFÉ #1's twin, roma inc?",
        "assistant",
        "Call 555 0100.",
        kb=ROWS,
    )
    second = chat_line("user", "Is it 555  0199?", "system", "No.", "user", "")
    corpus = read_dialogues(Source(written(f"\ufeff{first}\r\n{second}")))
    one, two = corpus.dialogues
    assert one.facts[:2] == [("555_0199", "name", "café_#_1"), ("café_#_1", "phone", "555_0199")]
    assert (one.turns[0].user[:4], one.turns[0].user[-2:]) == (
        ["hi", "!", "i'd", "like"],
        ["roma_,_inc_.", "?"],
    )
    assert one.turns[0].reply == ["call", "555_0100", "."]
    assert [(turn.user, turn.reply) for turn in two.turns] == [
        (["is", "it", "555_0199", "?"], ["no", "."]),
        (["<SILENCE>"], []),
    ]
    assert corpus.types == {
        "café_#_1": "name",
        "roma_,_inc_.": "name",
        "555_0199": "phone",
        "555_0100": "phone",
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (chat_line("user", "a") + chat_line("user", "b")[:-9], ":2: not valid JSON.*cut off"),
        (chat_line("user", "a") + '{"turns": []}', ":2: messages: Field required"),
        (chat_line("tool", "a"), ":1: a role is user, assistant or system, not 'tool'"),
        (chat_line("user", "a " * 2001), ":1: an utterance has more than the limit of 2,000 words"),
        (chat_line("user", "a", kb=7), ":1: a KB is a list of rows"),
        ("1 " + "a " * 2001 + "\tb", ":1: an utterance has more than the limit"),
        ("[]", "holds no dialogue"),
        ("PK\x03\x04 and no more", "cannot be unpacked"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_faulty_corpus_is_named(content, message):
    with pytest.raises(InputError, match=message):
        read_dialogues(Source(written(content)))


def test_an_archive_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(formats, "MAX_UNPACKED_BYTES", 1 << 20)
    with zipfile.ZipFile("big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../kvret_test_public.json", " " * (2 << 20))
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MiB"):
        read_dialogues(Source(Path("big.zip")))


def test_babi_text_survives_a_trip_through_the_other_formats(run, refusal):
    original = written("\n".join(corpus_lines(simulate(5, seed=0))) + "\n", "a.txt").read_text()
    for step in "a.txt b.jsonl", "b.jsonl c.txt", "c.txt d.txt --to babi":
        run(f"convert {step}")
    assert Path("d.txt").read_text() == original
    assert "\n0 " in Path("c.txt").read_text() and "\t['" in Path("c.txt").read_text()
    assert "exists; --force" in refusal("convert a.txt b.jsonl")
    assert "is an input" in refusal("convert a.txt a.txt --force")
    assert "KVRET holds only" in refusal("convert a.txt e.json") and not Path("e.json").exists()


def test_smd_survives_a_trip_through_the_other_formats(run, mirror):
    entities = f"--entities {mirror}/KVR/kvret_entities.json"
    for step in f"{mirror}/KVR/dev.txt a.jsonl", "a.jsonl b.txt", "b.txt c.json", f"c.json d.txt {entities}":
        run(f"convert {step}")
    original = read_corpus(mirror / "KVR/dev.txt")
    assert read_corpus(Path("b.txt")) == original
    assert [d.facts for d in read_corpus(Path("d.txt"))] == [d.facts for d in original]


def test_stanfords_zip_is_read_as_it_is(fixtures):
    corpus = read_dialogues(Source(fixtures / "kvret_dataset_public.zip", split="dev"))
    assert sum(len(dialogue.turns) for dialogue in corpus.dialogues) == 777
    assert corpus.types["chevron"] == "poi" and conventions_of(corpus.dialogues).style == "kvret"


def test_without_an_entity_file_types_come_from_the_relations(mirror):
    corpus = read_dialogues(Source(mirror / "dialog-bAbI-tasks/dialog-babi-task5dev.txt"))
    assert (corpus.types["paris"], corpus.types["resto_paris_cheap_spanish_7stars"]) == ("R_location", "name")
    assert conventions_of(corpus.dialogues) == Conventions(
        style="tokenised", counts_kb_lines=True, kb_follows_call=True
    )


def test_a_kb_may_be_empty_or_have_its_names_under_no_header():
    assert read_kb(written("\ufeff\r\n")) == []
    assert read_kb(written(",phone\nRoma,555\n")) == [{"column 1": "Roma", "phone": "555"}]


def conversation_over(kb, style="typed"):
    conversation = Conversation(Speller(style), Conventions())
    conversation.extend_kb(kb)
    return conversation


def test_values_that_look_alike_stay_apart():
    conversation = conversation_over([("a", "low", "-5 C"), ("a", "high", "5 C"), ("a", "stars", "4.0")])
    conversation.add_turn("Is it 5 C, 4.0 or 4? 15 or 1.5, Zoe\u0308?")
    assert conversation.turns[0].user[2:7] == ["5_c", ",", "4", "or", "4"]
    assert [conversation.as_written(token) for token in ("1.5", "4", "zoë")] == ["1.5", "4.0", "Zoë"]


def test_no_column_is_lost_to_smds_names_for_them():
    row = {"name": "Roma", "type": "Pizza", "category": "Food", "location": "Rome", "monday": "Shut"}
    lines = conversation_over([row], "kvret").lines
    assert {line.value for line in lines} == set(row.values())


def test_a_kb_past_the_limit_leaves_the_earlier_one(monkeypatch):
    conversation = conversation_over([("a", "b")])
    monkeypatch.setattr("pointerlab.dialogue.data.readers.conversation.MAX_KB_LINES", 1)
    with pytest.raises(ValueError, match="limit"):
        conversation.replace_kb(ROWS)
    assert [line.fact for line in conversation.lines] == [("a", "b")]


def test_what_convert_writes_can_be_read(run):
    messages = [
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": "Hello", "entities": [""]},
        {"role": "user", "content": "Roma?", "kb": ROWS},
    ]
    run(f"convert {written(json.dumps({'messages': messages, 'domain': 'Eating out'}))} a.txt")
    assert Path("a.txt").read_text() == "#eating_out#\n1 hi\thello\t[]\n\n"


def test_typed_places_keep_their_columns_in_kvret(run, refusal):
    row = {"name": "Roma", "type": "diner", "distance": "2 miles", "traffic": "none", "address": "1 Elm St"}
    said = "user", "Where?", "assistant", "Roma."
    run(f"convert {written(chat_line(*said, kb=[row], domain='navigate'))} a.json")
    assert ("roma", "address", "1_elm_st") in read_dialogues(Source(Path("a.json"))).dialogues[0].facts
    assert "no column for" in refusal(
        f"convert {written(chat_line(*said, kb=ROWS, domain='navigate'))} b.json"
    )


def test_convert_writes_no_empty_file_and_replaces_only_files(refusal):
    written(chat_line("user", "Hi"))
    os.mkfifo("pipe")
    assert "no turn has a reply" in refusal("convert file a.txt")
    for target in "-", "pipe":
        assert "is not a file" in refusal(f"convert file {target} --to jsonl --force")


def test_listed_entities_count_in_typed_replies(run):
    written(chat_line("user", "Who?", "assistant", "Ann"))
    written('{"name": ["Ann", "Dr. Lee"]}', "names.json")
    written("Ann or Dr. Lee", "replies.txt")
    scores = json.loads(run("score smd file replies.txt --entities names.json --json").stdout)
    assert scores["entity_f1"] == pytest.approx(200 / 3)


def test_a_json_number_keeps_its_spelling():
    assert read_kb(written('[{"name": "Tea", "price": 4.50}]')) == [{"name": "Tea", "price": "4.50"}]


def test_a_link_is_written_through_and_a_pipe_is_left_alone(run, refusal):
    written("1 hi\tho\n", "a.txt")
    Path("link.jsonl").symlink_to(written("", "real.jsonl"))
    run("convert a.txt link.jsonl --force")
    assert Path("link.jsonl").is_symlink() and '"ho"' in Path("real.jsonl").read_text()
    os.mkfifo("pipe.jsonl")
    assert "not a file" in refusal("convert a.txt pipe.jsonl --force") and Path("pipe.jsonl").is_fifo()
