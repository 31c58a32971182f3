import pytest

from pointerlab.common.errors import InputError
from pointerlab.dialogue.data.corpus import Dialogue, Turn, corpus_lines, read_corpus, read_replies

PLAIN = "1 hi\thello\n2 inn R_phone 555\n3 table #4 ?\tcall # 555\n\n1 bye\tso long\n\n"
PLAIN_DIALOGUES = [
    Dialogue(
        "",
        [("inn", "R_phone", "555")],
        [Turn(1, ["hi"], ["hello"], 0), Turn(3, ["table", "#4", "?"], ["call", "#", "555"], 1)],
    ),
    Dialogue("", [], [Turn(1, ["bye"], ["so", "long"], 0)]),
]
HEADED = (
    "#weather#\n0 rome monday fog\n1 #rome#\tfog\t['fog']\n2 ok\tbye\t[]\n\n#schedule#\n1 hi\tyes\t[]\n\n"
)
HEADED_DIALOGUES = [
    Dialogue(
        "weather",
        [("rome", "monday", "fog")],
        [Turn(1, ["#rome#"], ["fog"], 1, ["fog"]), Turn(2, ["ok"], ["bye"], 1, [])],
    ),
    Dialogue("schedule", [], [Turn(1, ["hi"], ["yes"], 0, [])]),
]
SAMPLES = pytest.mark.parametrize(
    ("text", "dialogues"), [(PLAIN, PLAIN_DIALOGUES), (HEADED, HEADED_DIALOGUES)], ids=["babi", "smd"]
)
SAVED_FORMS = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no last newline": str.rstrip,
    "no empty lines": lambda text: text.replace("\n\n", "\n"),
    "more empty lines": lambda text: "\n" + text.replace("\n\n", "\n\n \n\n"),
    "padded with tabs": lambda text: text.replace("\n", "\t\t\n"),
    "extra spaces": lambda text: text.replace(" ", "  ").replace("\t", " \t ").replace("\n", " \n "),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "loose header": lambda text: text.replace("#weather#", "# Weather #\n"),
    "double quotes": lambda text: text.replace("'", '"'),
}


@pytest.fixture
def save(tmp_path):
    def write(text):
        (tmp_path / "file.txt").write_bytes(text.encode())
        return tmp_path / "file.txt"

    return write


@SAMPLES
@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_file_reads_the_same_however_it_was_saved(save, text, dialogues, form):
    assert read_corpus(save(SAVED_FORMS[form](text))) == dialogues


@SAMPLES
def test_dialogues_are_written_as_they_were_read(text, dialogues):
    assert list(corpus_lines(dialogues)) == text.splitlines()


def test_a_headed_dialogue_with_no_turn_is_skipped(save):
    unanswered = "#weather#\n0 oslo monday fog\n\n"
    assert read_corpus(save(unanswered + HEADED + unanswered)) == HEADED_DIALOGUES


def test_kb_lines_numbered_zero_need_no_header(save):
    dialogues = read_corpus(save("0 a b\n\n1 hi\tyes\n\n0 c d\n1 hi\tno\n"))
    assert [dialogue.facts for dialogue in dialogues] == [[("a", "b")], [("c", "d")]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no turn"),
        ("hi\thello\n", ":1: expected a line number"),
        ("1 \thello\n", ":1: the user's utterance is empty"),
        ("1 a\tb\n2 hi there\t\n3 c\td\n", ":2: the reply is empty"),
        ("1 a b c d e f g\n", ":1: a KB line has 2 to 6"),
        ("1 a\tb\n2", ":2: a KB line has 2 to 6"),
        ("1 a\tb\n2 inn R_phone", ":2: .* cut off"),
        (HEADED + "#weather#\n0 oslo monday fog\n", ":10: .* cut off"),
        ("1 a\tb\n2 hi hello\n\n1 a\tb\n", ":4: .* ends in a KB line"),
        ("1 a\tb\n\n2 c\td\n", ":3: number 2 follows an empty line"),
        ("1 a\tb\n2 c\td\n2 c\td\n", ":3: number 2 follows 2"),
        ("#weather#\n1 hi hello []\n", ":2: a turn needs a tab"),
        (HEADED + "1 a\tb\t[]\n", ":9: .* no domain header"),
        ("1 a\tb\n\n#weather#\n", ":3: .* those before it have none"),
        ("1 a\tb\t[]\n2 c\td", ":2: some turns list gold entities"),
        ("1 a\tb\t['new york']\n", ":1: .* must be one token"),
        *[
            (f"1 a\tb\t{listed}\n", ":1: expected gold entities")
            for listed in ["['fo", "[fog]", "'fog'", "[1]", "{[]}", "[]\tmore", "[" * 500]
        ],
    ],
)
def test_a_fault_is_named_with_its_line(save, text, message):
    with pytest.raises(InputError, match=message):
        read_corpus(save(text))


@pytest.mark.parametrize(
    ("text", "replies"),
    [
        ("a\nb\nc", ["a", "b", "c"]),
        ("a\r\n\r\nc\r\n\r\n", ["a", "", "c"]),
        ("a\nb\n\n", ["a", "b", ""]),
        ("a\u2028b\n\n\n", ["a\u2028b", "", ""]),
    ],
)
def test_replies_are_read_a_line_each(save, text, replies):
    assert read_replies(save(text), PLAIN_DIALOGUES) == replies


@pytest.mark.parametrize(("text", "found"), [("", "0$"), ("a\nb\n", "2$"), ("a\nb\n\nc\n", r"4 \(1 empty")])
def test_a_wrong_number_of_replies_is_refused(save, text, found):
    with pytest.raises(InputError, match=f"expected 3 lines, one for each turn, found {found}"):
        read_replies(save(text), PLAIN_DIALOGUES)


@pytest.mark.parametrize(
    ("name", "turns"),
    [
        ("KVR/test.txt", 807),
        ("dialog-bAbI-tasks/dialog-babi-task4tst.txt", 3498),
        ("dialog-bAbI-tasks/dialog-babi-task5trn.txt", 18340),
    ],
)
def test_real_files_are_read_whole(mirror, name, turns):
    dialogues = read_corpus(mirror / name)
    assert sum(len(dialogue.turns) for dialogue in dialogues) == turns
    assert list(corpus_lines(dialogues)) == (mirror / name).read_text().splitlines()
