"""How a model's training text was written. What it is given later must be written the same way."""

from typing import Literal

from pointerlab.common.settings import Settings
from pointerlab.dialogue.data.corpus import Dialogue, counts_kb_lines
from pointerlab.dialogue.data.kvret import COLUMNS
from pointerlab.dialogue.data.stand_ins import StandIns

CALL = "api_call"

Style = Literal["kvret", "tokenised", "typed"]


class Conventions(Settings):
    style: Style = "typed"
    """SMD's spelling and KB lines; some other corpus of tokens; or text as it was typed, with KB tables."""
    counts_kb_lines: bool = False
    """A turn's number counts the KB lines before it."""
    kb_follows_call: bool = False
    """KB lines come only in answer to an `api_call`."""
    stand_ins: StandIns = StandIns()


def conventions_of(dialogues: list[Dialogue], typed: bool = False) -> Conventions:
    is_smd = all(dialogue.domain in COLUMNS for dialogue in dialogues)
    arrivals = [
        index > 0 and dialogue.turns[index - 1].reply[:1] == [CALL]
        for dialogue in dialogues
        for index, turn in enumerate(dialogue.turns)
        if turn.facts_known > (dialogue.turns[index - 1].facts_known if index else 0)
    ]
    return Conventions(
        style="typed" if typed else "kvret" if is_smd else "tokenised",
        counts_kb_lines=any(map(counts_kb_lines, dialogues)),
        kb_follows_call=bool(arrivals) and all(arrivals),
        stand_ins=StandIns.of(dialogues if is_smd and not typed else []),
    )
