import pytest

from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import write_lines
from pointerlab.dialogue.data.corpus import corpus_lines, read_corpus
from pointerlab.dialogue.data.sets.simulator import FEATURES, entity_types, simulate

TYPES = entity_types()
SLOTS = ["R_cuisine", "R_town", "R_feature"]


def words_of(dialogues):
    return {word for line in corpus_lines(dialogues) for word in line.split()}


def utterances(dialogues):
    return [(turn.user, turn.reply) for dialogue in dialogues for turn in dialogue.turns]


def test_the_seed_decides_the_dialogues():
    assert simulate(20, 1) == simulate(20, 1)
    assert simulate(20, 1) != simulate(20, 2)


def test_unseen_dialogues_differ_in_their_entities_alone():
    seen, unseen = words_of(simulate(300, 1)), words_of(simulate(300, 2, unseen=True))
    assert seen & unseen & TYPES.keys() == set(FEATURES)
    assert seen - TYPES.keys() == unseen - TYPES.keys()


@pytest.mark.parametrize("unseen", [False, True])
@pytest.mark.parametrize("restaurants", [1, 3, 30, 300])
def test_each_entity_in_a_reply_follows_from_the_user_and_the_kb(unseen, restaurants):
    for dialogue in simulate(30, 5, unseen, restaurants):
        assert 6 <= len(dialogue.turns) <= 9
        assert len({fact[2] for fact in dialogue.facts if fact[1] == "R_offered_by"}) == restaurants
        known = {}
        for turn in dialogue.turns:
            known |= {TYPES[word]: word for word in turn.user if word in TYPES}
            if facts := dialogue.facts[: turn.facts_known]:
                [name] = [value for subject, _, value in facts if subject == known["R_feature"]]
                listed = {relation: value for subject, relation, value in facts if subject == name}
                assert listed.items() >= {slot: known[slot] for slot in SLOTS[:2]}.items()
                known |= listed | {"R_restaurant": name}
            assert all(known[TYPES[word]] == word for word in turn.reply if word in TYPES)


def test_the_wording_of_a_reply_follows_from_the_history():
    replies = {}
    for dialogue in simulate(500, 3):
        stated = set()
        for turn in dialogue.turns:
            stated |= {TYPES[word] for word in turn.user if word in TYPES}
            state = (frozenset(stated), *(TYPES.get(word, word) for word in turn.user))
            sketch = [TYPES.get(word, word) for word in turn.reply]
            assert replies.setdefault(state, sketch) == sketch


def test_a_larger_kb_leaves_the_utterances_alone():
    assert utterances(simulate(5, 1, restaurants=1000)) == utterances(simulate(5, 1))


def test_lines_are_numbered_in_sequence_and_read_back(tmp_path):
    dialogues = simulate(10, 4)
    numbers = [int(line.split()[0]) for line in corpus_lines(dialogues[:1]) if line]
    assert numbers == list(range(1, len(dialogues[0].turns) + 15 + 1))
    write_lines(tmp_path / "corpus.txt", corpus_lines(dialogues))
    assert read_corpus(tmp_path / "corpus.txt") == dialogues


@pytest.mark.parametrize("restaurants", [0, 1001])
def test_an_impossible_kb_size_is_refused(restaurants):
    with pytest.raises(PointerlabError, match="1 to 1000 restaurants"):
        simulate(1, 0, restaurants=restaurants)
