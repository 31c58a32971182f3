import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pointerlab.api import PointerlabError, Responder, load_responder, read_kb
from pointerlab.bench.data import places
from pointerlab.dialogue.data.conventions import conventions_of
from pointerlab.dialogue.data.corpus import Dialogue, Turn, read_corpus
from pointerlab.dialogue.data.examples import build_examples
from pointerlab.dialogue.data.readers.conversation import Conversation
from pointerlab.dialogue.data.readers.kb import entries_of
from pointerlab.dialogue.models.base import Lexicon, Reply
from pointerlab.dialogue.models.glmp import GlmpConfig
from pointerlab.dialogue.models.glmp.model import Glmp

PLACES = (
    "Name,Type,Distance,Traffic,Address\n"
    "Zoë's Fuel & Go,Gas Station,4 miles,no traffic,17 Rue d'Été\n"
    "Teavana,coffee or tea place,2 miles,heavy traffic,145 Amherst St\n"
)
REPORTS = Path(__file__).parents[2] / "reports" / "beyond"


def test_unseen_values_come_out_as_they_were_written(run):
    Path("kb.csv").write_text(PLACES)
    lines = run(
        "chat --model smd --kb kb.csv --explain", "Where's the nearest Gas Station?\nWhat is the address?\n"
    ).stdout
    first, second = (line for line in lines.splitlines() if not line.startswith(" "))
    assert "Zoë's Fuel & Go" in first and "17 Rue d'Été" in second
    assert re.search(r"sketch: .*@poi", lines)
    assert "  17 Rue d'Été <- KB row 1: Zoë's Fuel & Go | Gas Station | 4 miles" in lines


def test_the_kb_may_be_edited_between_turns():
    command = [sys.executable, "-m", "pointerlab", "chat", "--model", "smd", "--kb", "kb.csv"]
    Path("kb.csv").write_text(PLACES)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, **pipes, encoding="utf-8", bufsize=1) as chat:

        def say(text):
            chat.stdin.write(f"{text}\n")
            return chat.stdout.readline()

        assert "Zoë" in say("Where is the nearest gas station?")
        Path("kb.csv").write_text(PLACES + '"unclosed')
        assert "kb.csv:4: not valid CSV" in say("What is the address?")
        Path("kb.csv").write_text(PLACES.replace("17 Rue d'Été", "9 New Road"))
        assert "9 New Road" in say("What is the address?")


def test_babi5_searches_the_kb_after_its_call():
    kb = [
        {"name": name, "cuisine": cuisine, "location": "Paris", "number": "two", "price": "cheap"}
        | {"rating": rating, "phone": f"+33 {rating}00", "address": f"{rating} Rue Haute"}
        for name, cuisine, rating in (
            ("Chez Luc", "French", 8),
            ("Da Pino", "Italian", 3),
            ("La Nonna", "Italian", 7),
        )
    ]
    chat = load_responder("babi5").chat(kb)
    said = "Hello!", "Can you book a table with Italian food, in Paris, for two?", "", "Cheap, please.", ""
    assert [chat.say(text).text for text in said][-1] == "api_call Italian Paris two cheap"
    assert chat.say("").text == "what do you think of this option: La Nonna"


@pytest.mark.parametrize("model", ["smd", "babi5"])
@pytest.mark.parametrize("kb", [[], [{"a": ""}], [["x", "y"]]])
def test_no_marker_ever_reaches_the_user(model, kb):
    chat = load_responder(model).chat(kb)
    for text in (
        "",
        "???",
        "where is the nearest hospital",
        "",
        "weather in Zzyzx on Friday",
        "点心 #1",
        "",
        "",
    ):
        answer = chat.say(text)
        assert not re.search(r"[@<>]|\bUNK\b|null", answer.text), answer


def test_a_turn_past_the_limit_is_refused_and_the_chat_goes_on():
    chat = load_responder("smd").chat()
    with pytest.raises(PointerlabError, match="limit of 2,000 words"):
        chat.say("word " * 100_000)
    assert "7 PM" in chat.say("Remind me to take my pills on Friday at 7 PM").text
    assert len(chat.conversation.turns) == 1


def test_typed_text_is_read_as_smd_was(mirror):
    responder, same = load_responder("smd"), []
    records = json.loads((mirror / "KVR/kvret_dev_public.json").read_text())
    records = [record for record in records if len(record["dialogue"]) > 1]
    for record, dialogue in zip(records, read_corpus(mirror / "KVR/dev.txt"), strict=True):
        conversation = Conversation(responder.speller, responder.conventions)
        conversation.extend_kb(entries_of(record["scenario"]["kb"]))
        conversation.add_turn(record["dialogue"][0]["data"]["utterance"])
        assert [line.fact for line in conversation.lines] == dialogue.facts
        same.append(conversation.turns[0].user == dialogue.turns[0].user)
    # The corpus also joins values inside other words, such as "gas_stationss".
    assert sum(same) / len(same) > 0.95


def test_the_bundled_model_gives_its_runs_score_at_any_batch_size(run, mirror):
    replies = run(f"respond --model smd {mirror}/KVR/test.txt").stdout
    Path("replies.txt").write_text(replies)
    scores = json.loads(run(f"score smd {mirror}/KVR/test.txt replies.txt --json").stdout)
    recorded = json.loads((REPORTS / "runs/smd-glmp-plus.json").read_text())["seeds"][0]["scores"]["test"]
    del recorded["ungrounded_rate"]
    assert scores == pytest.approx(recorded, abs=0.3)
    some = (mirror / "KVR/test.txt").read_text().split("\n\n")[:12]
    assert replies.startswith(run("respond --model smd - --batch-size 1", "\n\n".join(some)).stdout)


def test_respond_answers_json_lines_in_the_users_words_and_finds_a_fault_first(run, refusal):
    Path("kb.csv").write_text(PLACES)
    kb = read_kb(Path("kb.csv"))
    line = json.dumps(
        {"messages": [{"role": "user", "content": "Where's the nearest Gas Station?"}], "kb": kb}
    )
    assert [
        "Zoë's Fuel" in reply for reply in run("respond --model smd -", f"{line}\n" * 2).stdout.splitlines()
    ] == [True] * 2
    assert "standard input:2: not valid JSON" in refusal("respond --model smd -", f"{line}\n{line[:30]}")


def test_the_kb_may_be_emptied_and_a_wrong_name_is_no_end(run, refusal):
    Path("my kb.csv").write_text(PLACES)
    Path("empty.csv").touch()
    said = run("chat --model smd --kb empty.csv", '/kb "my kb.csv"\nWhere is the nearest gas station?\n')
    assert "empty.csv has no rows" in said.stderr and "Zoë's Fuel" in said.stdout
    assert "cannot be read" in refusal("chat --model smd", "/kb ~no-such-user/kb.csv\n")
    assert "1 to 256 drafts, not 0" in refusal("respond --model smd - --drafts 0", "1 hi\tho\n")
    assert "holds no dialogue" in refusal("respond --model smd -", "[]")


@pytest.mark.parametrize("rows", [8, 2000])
def test_a_row_is_found_by_an_unseen_name_among_many(rows):
    kb = places(rows)
    kb[5] |= {"poi": "Quux Clinic", "address": "9 Odd Lane"}
    assert "9 Odd Lane" in load_responder("smd").chat(kb).say("What is the address of Quux Clinic?").text


def test_glmp_reads_unseen_names_as_known_ones_of_their_kind():
    met = {"valero": ("gas_station", "1_main_st"), "mercy": ("hospital", "2_main_st")}
    facts = [
        (name, *pair) for name, own in met.items() for pair in zip(("poi_type", "address"), own, strict=True)
    ]
    corpus = [
        Dialogue(
            "navigate",
            [*facts, *((name, "distance", "4_miles") for name in met)],
            [Turn(1, ["hi"], ["hi"], 6)],
        )
    ]
    conventions, lexicon = conventions_of(corpus), Lexicon(build_examples(corpus, {}).words)
    responder = Responder(Glmp(GlmpConfig(name="glmp", width=8), lexicon), conventions)

    def reading(names):
        rows = zip(names[:2], ("hospital", "gas station"), names[2:], strict=True)
        kb = [{"name": n, "type": t, "distance": "4 miles", "address": a} for n, t, a in rows]
        conversation = responder.chat(kb).conversation
        conversation.add_turn(f"Take me to {names[1]}.")
        return responder.reading(conversation)

    known = ["mercy", "valero", "2_main_st", "1_main_st"]
    unseen = reading(["St. Ode's", "Zap", "1 Aa Rd", "2 Bb Rd"])
    assert unseen.dialogue == reading(known).dialogue
    assert unseen.tokens(Reply(f"{known[1]} at {known[3]}", "", [])) == ["zap", "at", "2_bb_rd"]
