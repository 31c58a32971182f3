"""JSON Lines: a dialogue a line, with its `messages` (role, content) and its `kb`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from pointerlab.common.errors import InputError, located_at
from pointerlab.common.files import json_records
from pointerlab.dialogue.data.conventions import Conventions
from pointerlab.dialogue.data.corpus import Dialogue
from pointerlab.dialogue.data.readers.conversation import Conversation
from pointerlab.dialogue.data.readers.kb import entries_of
from pointerlab.dialogue.data.readers.spelling import Speller

USERS, ASSISTANTS = ("user", "human", "customer", "driver"), ("assistant", "bot", "agent", "model")


class Part(BaseModel):
    text: str


class Message(BaseModel, coerce_numbers_to_str=True):
    role: str
    content: str | list[Part]
    kb: Any = None
    """KB rows that are added before this message."""
    entities: list[str] | None = None

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else " ".join(part.text for part in self.content)


class Record(BaseModel):
    messages: list[Message]
    kb: Any = None
    domain: str | None = None
    tokenised: bool = False


def stream_conversations(path: Path, speller: Speller, conventions: Conventions) -> Iterator[Conversation]:
    """A last message of the user's is a turn with no reply yet."""
    for line, value in json_records(path, fractions=str):
        if value == []:
            raise InputError(path, line, "holds no dialogue")
        for position, record in enumerate(value if isinstance(value, list) else [value], 1):
            place = f"dialogue {position}: " if isinstance(value, list) else ""
            with located_at(path, line, place):
                yield _conversation(Record.model_validate(record), speller, conventions)


def _conversation(record: Record, speller: Speller, conventions: Conventions) -> Conversation:
    domain = "_".join(re.findall(r"\w+", (record.domain or "").lower()))
    conversation = Conversation(speller, conventions, domain, tokenised=record.tokenised)
    conversation.extend_kb(entries_of(record.kb))
    roles, asked = [message.role.strip().lower() for message in record.messages], list[str]()
    # "system" is an instruction where there is an assistant, and the assistant itself where there is none.
    system_replies = set(roles).isdisjoint(ASSISTANTS)
    for role, message in zip(roles, record.messages, strict=True):
        conversation.extend_kb(entries_of(message.kb))
        if role in USERS:
            asked.append(message.text)
        elif role in ASSISTANTS or (role == "system" and system_replies and (asked or conversation.turns)):
            conversation.add_turn(" ".join(asked), message.text, message.entities)
            asked = []
        elif role not in ("system", "developer"):
            raise ValueError(f"a role is user, assistant or system, not {message.role[:40]!r}")
    if asked:
        conversation.add_turn(" ".join(asked))
    if not conversation.turns:
        raise ValueError("the dialogue has no message of a user or an assistant")
    return conversation


def json_line(dialogue: Dialogue) -> str:
    messages: list[dict[str, Any]] = []
    known = dialogue.turns[0].facts_known
    record = {"messages": messages, "kb": dialogue.facts[:known], "tokenised": True}
    for turn in dialogue.turns:
        arriving, known = dialogue.facts[known : turn.facts_known], turn.facts_known
        kb = {"kb": arriving} if arriving else {}
        messages.append({"role": "user", "content": " ".join(turn.user)} | kb)
        if turn.reply:
            gold = {} if turn.entities is None else {"entities": turn.entities}
            messages.append({"role": "assistant", "content": " ".join(turn.reply)} | gold)
    return json.dumps(record | ({"domain": dialogue.domain} if dialogue.domain else {}), ensure_ascii=False)
