"""A corpus in any of its formats. The format is detected from the content, not the file name."""

import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.common.files import begins_with, first_line, json_records, write_lines
from pointerlab.dialogue.data.conventions import Conventions
from pointerlab.dialogue.data.corpus import Dialogue, EntityTypes, corpus_lines, renumbered, stream_corpus
from pointerlab.dialogue.data.entities import read_entities, types_from_kbs
from pointerlab.dialogue.data.kvret import COLUMNS, read_kvret, record_of
from pointerlab.dialogue.data.readers.conversation import Conversation
from pointerlab.dialogue.data.readers.jsonl import json_line, stream_conversations
from pointerlab.dialogue.data.readers.spelling import Speller

ENTITY_FILE_NAME = "kvret_entities.json"
MAX_UNPACKED_BYTES = 200 << 20

Format = Literal["babi", "glmp", "jsonl", "kvret"]
Contents = tuple[Iterable[Dialogue | Conversation], EntityTypes]
"""The dialogues and, for KVRET, the entities that they were read with."""


@dataclass(frozen=True)
class Source:
    path: Path
    entities: Path | None = None
    split: str = "test"
    """Which one to take from Stanford's archive."""

    def read(self, speller: Speller, conventions: Conventions) -> Contents:
        """Text and JSON Lines are read a dialogue at a time."""
        if is_archive(self.path):
            return self._from_archive()
        if first_line(self.path)[:1] not in ("[", "{"):
            return stream_corpus(self.path), {}
        if self._is_kvret():
            return _read_kvret(self.path, self.entity_file())
        return stream_conversations(self.path, speller, conventions), {}

    def entity_file(self) -> Path | None:
        beside = self.path.with_name(ENTITY_FILE_NAME)
        return self.entities or (beside if beside.is_file() else None)

    def _is_kvret(self) -> bool:
        _, first = next(json_records(self.path))
        record = first[0] if isinstance(first, list) and first else None
        return isinstance(record, dict) and "scenario" in record and "messages" not in record

    def _from_archive(self) -> Contents:
        with tempfile.TemporaryDirectory() as folder:
            corpus = _unpack(self.path, Path(folder, f"kvret_{self.split}_public.json"))
            entities = self.entities or _unpack(self.path, Path(folder, ENTITY_FILE_NAME))
            try:
                return _read_kvret(corpus, entities)
            except InputError as error:
                path, line, cause = error.where
                if path.is_relative_to(folder):
                    path = self.path / path.name
                raise InputError(path, line, cause) from error


@dataclass(frozen=True)
class Corpus:
    dialogues: list[Dialogue]
    types: EntityTypes
    """From the entity file, then from the KBs' relations."""
    listed: EntityTypes
    """From the entity file alone."""
    conversations: list[Conversation]
    """One for each dialogue, if the corpus is JSON Lines."""

    @property
    def typed(self) -> bool:
        return any(not conversation.tokenised for conversation in self.conversations)

    def answered(self) -> list[Dialogue]:
        """Without the turns that have no reply, or the KB lines that only those see."""
        dialogues = []
        for dialogue in self.dialogues:
            if turns := [turn for turn in dialogue.turns if turn.reply]:
                kept = Dialogue(dialogue.domain, dialogue.facts[: turns[-1].facts_known], turns)
                dialogues.append(renumbered(kept, False))
        return dialogues

    def with_gold_entities(self) -> list[Dialogue]:
        """A turn that lists none gets the words of its reply that have a type."""
        dialogues = self.answered()
        for dialogue in dialogues:
            for index, turn in enumerate(dialogue.turns):
                if turn.entities is None:
                    dialogue.turns[index] = turn._replace(entities=sorted(self.types.keys() & turn.reply))
        return dialogues


def read_dialogues(
    source: Source, speller: Speller | None = None, conventions: Conventions | None = None
) -> Corpus:
    """With no `speller`, typed text is split so that every value of the corpus is one token throughout."""
    splitter = speller or Speller("typed")
    stream, listed = source.read(splitter, conventions or Conventions())
    if source.entities and not listed:
        listed = read_entities(source.entities)
    items = list(stream)
    conversations = [item for item in items if isinstance(item, Conversation)]
    dialogues = [item.as_read()[0] if isinstance(item, Conversation) else item for item in items]
    if any(not conversation.tokenised for conversation in conversations):
        listed = {"_".join(splitter.pieces(word.replace("_", " "))): kind for word, kind in listed.items()}
    corpus = Corpus(dialogues, types_from_kbs(dialogues) | listed, listed, conversations)
    return read_dialogues(source, Speller("typed", corpus.types)) if corpus.typed and not speller else corpus


def write_dialogues(path: Path, corpus: Corpus, kind: Format) -> None:
    try:
        write_lines(path, _lines(corpus, kind))
    except ValueError as error:
        raise PointerlabError(f"cannot write {path}: {error}") from error


def _lines(corpus: Corpus, kind: Format) -> Iterable[str]:
    if kind == "jsonl":
        return map(json_line, corpus.dialogues)
    if not (dialogues := corpus.answered()):
        raise ValueError("no turn has a reply, and only jsonl can hold such turns")
    if kind == "kvret":
        return [json.dumps(list(map(_kvret_record, dialogues)), indent=1)]
    if kind == "babi":
        bare = (Dialogue("", d.facts, [turn._replace(entities=None) for turn in d.turns]) for d in dialogues)
        return corpus_lines(renumbered(dialogue, True) for dialogue in bare)
    # GLMP's format has headers for all dialogues or for none.
    other = "other" if any(dialogue.domain for dialogue in dialogues) else ""
    return corpus_lines(replace(d, domain=d.domain or other) for d in corpus.with_gold_entities())


def _kvret_record(dialogue: Dialogue) -> dict[str, Any]:
    record = record_of(dialogue)
    for fact in dialogue.facts:
        in_a_column = len(fact) in (3, 4) and fact[1] in COLUMNS[dialogue.domain][1:]
        if not (in_a_column or fact[-2] in ("poi", "today")):
            raise ValueError(f"KVRET has no column for the KB line {' '.join(fact)!r}")
    return record


def is_archive(path: Path) -> bool:
    """By its first bytes, so that one which is cut off counts too."""
    return begins_with(path, b"PK\x03\x04")


def _read_kvret(path: Path, entities: Path | None) -> Contents:
    dialogues = [dialogue for dialogue in read_kvret(path, entities) if dialogue.turns]
    return dialogues, read_entities(entities) if entities else {}


def _unpack(archive: Path, target: Path) -> Path:
    try:
        with zipfile.ZipFile(archive) as packed:
            members = [info for info in packed.infolist() if Path(info.filename).name == target.name]
            if not members:
                cause = f"holds no {target.name}; only Stanford's KVRET archive is read"
                raise InputError(archive, None, cause)
            if members[0].file_size > MAX_UNPACKED_BYTES:
                limit = f"the limit of {MAX_UNPACKED_BYTES >> 20} MiB"
                raise InputError(archive, None, f"{target.name} unpacks to more than {limit}")
            with packed.open(members[0]) as content, target.open("wb") as file:
                shutil.copyfileobj(content, file)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(archive, None, f"cannot be unpacked ({error}); is it cut off?") from error
    return target
