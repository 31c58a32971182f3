"""A user's corpus as data to train on."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from pointerlab.common.console import say
from pointerlab.common.errors import InputError
from pointerlab.dialogue.data.conventions import conventions_of
from pointerlab.dialogue.data.corpus import Dialogue
from pointerlab.dialogue.data.examples import Examples, build_examples
from pointerlab.dialogue.data.prepared import Manifest, Split, TrainingData
from pointerlab.dialogue.data.readers.formats import Corpus, Source, is_archive, read_dialogues
from pointerlab.dialogue.data.readers.spelling import Speller
from pointerlab.dialogue.data.vocabulary import TAG_PREFIX

HELD_OUT = 10
FEWEST_DIALOGUES_OF_AN_ENTITY = 4


def read_own_corpus(train: Path, dev: Path | None, entities: Path | None, copies: bool) -> TrainingData:
    """`copies` says whether the model can copy a word that it has no embedding for."""
    corpus = read_dialogues(Source(train, entities, "train"))
    dev = dev or (train if is_archive(train) else None)
    conventions = conventions_of(corpus.answered(), corpus.typed)
    if dev:
        # Typed dev text must be read as the trained model will read it.
        speller = Speller(conventions.style, corpus.types if corpus.typed else _words(corpus.dialogues))
        other = read_dialogues(Source(dev, entities, "dev"), speller, conventions)
        held_out = replace(other, types=other.types | corpus.types)
    else:
        corpus, held_out = _split(corpus, train)
    dialogues, gold = corpus.answered(), held_out.with_gold_entities()
    if not (dialogues and gold):
        raise InputError(dev if dialogues and dev else train, None, "has no turn with a reply to learn from")
    examples = build_examples(dialogues, corpus.types)
    _describe(len(dialogues), examples, sum(len(dialogue.turns) for dialogue in gold))
    words = examples.words
    if copies:
        # Rare values get no embedding, so that the model learns to copy them and does not memorise them.
        seen = Counter(word for dialogue in corpus.dialogues for word in _words([dialogue]))
        rare = {entity for entity in corpus.types if seen[entity] < FEWEST_DIALOGUES_OF_AN_ENTITY}
        words = [word for word in words if word not in rare]
    selection = ["bleu", "response_accuracy"]
    if any(turn.entities for dialogue in gold for turn in dialogue.turns):
        selection.append("entity_f1")
    manifest = Manifest(
        scorer="smd",
        selection=tuple(selection),
        types=held_out.types,
        candidates=list(dict.fromkeys(" ".join(turn.reply) for d in dialogues for turn in d.turns)),
        conventions=conventions.model_dump(),
    )
    dev_split = Split(gold, build_examples(gold, {}, words))
    return TrainingData(manifest, words, build_examples(dialogues, corpus.types, words), {"": dev_split})


def _words(dialogues: list[Dialogue]) -> set[str]:
    facts = (fact for dialogue in dialogues for fact in dialogue.facts)
    said = (turn.user + turn.reply for dialogue in dialogues for turn in dialogue.turns)
    return set(chain(*facts, *said))


def _split(corpus: Corpus, path: Path) -> tuple[Corpus, Corpus]:
    if len(corpus.dialogues) < HELD_OUT:
        raise InputError(path, None, f"has under {HELD_OUT} dialogues, too few to hold some out; give --dev")
    kept = [dialogue for number, dialogue in enumerate(corpus.dialogues, 1) if number % HELD_OUT]
    say("With no --dev, every tenth dialogue is held out to choose the checkpoint.")
    held_out = corpus.dialogues[HELD_OUT - 1 :: HELD_OUT]
    return replace(corpus, dialogues=kept), replace(corpus, dialogues=held_out)


def _describe(dialogues: int, examples: Examples, dev_turns: int) -> None:
    is_tag = np.array([word.startswith(TAG_PREFIX) for word in examples.words])[examples.sketch]
    null_slot = np.repeat(examples.slot_count - 1, examples.sketch_length)
    lost = int((is_tag & (examples.local_label == null_slot)).sum())
    say(
        f"Training on {dialogues:,} dialogues of {len(examples):,} turns, with {len(examples.words):,} "
        f"words and {examples.fact_count.mean():,.1f} KB lines a turn. Dev has {dev_turns:,} turns."
    )
    if entities := int(is_tag.sum()):
        say(
            f"The replies name {entities:,} entities. {lost:,} ({lost / entities:.1%}) cannot be copied, "
            "since they are in neither the KB nor the dialogue so far."
        )
    else:
        say("No reply names an entity, so GLMP will learn to copy nothing. Give a KB, or --entities.")
