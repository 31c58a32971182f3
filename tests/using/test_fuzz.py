"""Whatever is done to a valid file, a reader gives sound data or one clear line."""

import io
import json
import os
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings, strategies

from pointerlab.common.errors import PointerlabError
from pointerlab.dialogue.data.corpus import read_corpus
from pointerlab.dialogue.data.entities import read_entities
from pointerlab.dialogue.data.examples import build_examples
from pointerlab.dialogue.data.readers.formats import Source, read_dialogues, write_dialogues
from pointerlab.dialogue.data.readers.kb import read_kb
from pointerlab.geometry.data.readers.formats import stream_instances
from pointerlab.geometry.problems import PROBLEMS

TOKENS = [
    *b"""\n \t , ; " # : - . [ ] { } null nan 1e999 0 -1 7 x _ [] {} "" output EOF \xff \xc3\xa9 \0""".split(
        b" "
    ),
    b" ",
    b"",
]
EDITS = strategies.lists(
    strategies.tuples(
        strategies.integers(0, 997),
        strategies.sampled_from([0, 0, 1, 1, 2, 3, 8, 999]),
        strategies.sampled_from(TOKENS),
    ),
    min_size=1,
    max_size=4,
)
MESSAGES = [{"role": "user", "content": "Hi, a b?"}, {"role": "assistant", "content": "c", "entities": ["c"]}]
KVRET = {
    "dialogue": [{"data": {"utterance": "a"}}] * 2,
    "scenario": {
        "task": {"intent": "schedule"},
        "kb": {"items": [dict.fromkeys(["event", "time", "date", "party", "room", "agenda"], "b")]},
    },
}
np.save(NPY := io.BytesIO(), np.eye(3, 2))


def points(path):
    for instance in stream_instances(path, PROBLEMS["tsp"]):
        assert instance.points.shape[1:] == (2,) and np.isfinite(instance.points).all()
        assert instance.names is None or len(instance.names) == len(instance.points)


def dialogues(path):
    corpus = read_dialogues(Source(path))
    assert len(build_examples(corpus.dialogues, corpus.types)) > 0
    if corpus.answered():
        write_dialogues(Path("out"), corpus, "glmp")
        assert [d.turns for d in read_corpus(Path("out"))] == [d.turns for d in corpus.with_gold_entities()]


def kb(path):
    assert all(isinstance(value, str) for entry in read_kb(path) for value in entry)


@pytest.mark.parametrize(
    ("read", "sample"),
    [
        (points, "Title\nid;x;y\na;1,5;2\nb;3;4\nc;5;6,25\n"),
        (points, "1,0.5,2\n2,3,4\n"),
        (points, '{"points": [[1, 2], {"x": 3, "y": 4, "id": 1}]}'),
        (points, "0 0 1 0 0 1 output 1 2 3 1\n"),
        (points, "DIMENSION: 2\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 1.5 2\n2 3 4\nEOF\n"),
        (points, NPY.getvalue()),
        (dialogues, "1 a R_b c\n2 hi\tc\n\n1 hi\tho\n"),
        (dialogues, "#weather#\n0 today monday\n1 hi\tho\t['ho']\n"),
        (dialogues, json.dumps({"messages": MESSAGES, "kb": [{"n": "a b", "r": "c"}, ["a", "b"]]})),
        (dialogues, json.dumps([KVRET])),
        (kb, 'name,b\n"c, d",e\nf,g\n'),
        (kb, '{"a": {"b": 1}}'),
        (read_entities, '{"a": ["b", 1], "poi": [{"poi": "c", "type": "d"}]}'),
    ],
    ids=lambda value: getattr(value, "__name__", None) or repr(value[:12]),
)
@settings(
    max_examples=int(os.environ.get("POINTERLAB_FUZZ_EXAMPLES", 60)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(edits=EDITS)
def test_no_edit_crashes_a_reader(read, sample, edits):
    content = sample.encode() if isinstance(sample, str) else sample
    for where, removed, inserted in edits:
        place = where % (len(content) + 1)
        content = content[:place] + inserted + content[place + removed :]
    Path("file").write_bytes(content)
    with suppress(PointerlabError):
        read(Path("file"))
