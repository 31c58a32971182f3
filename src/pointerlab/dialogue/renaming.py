"""A copy of a corpus whose entities no model has seen, to choose checkpoints that copy."""

from collections.abc import Iterable, Set

from pointerlab.dialogue.data.corpus import Dialogue

SUFFIX = "~unseen"


def with_renamed(dialogues: list[Dialogue], entities: Set[str]) -> list[Dialogue]:
    def renamed(words: Iterable[str]) -> list[str]:
        return [word + SUFFIX if word in entities else word for word in words]

    return [
        Dialogue(
            dialogue.domain,
            [tuple(renamed(fact)) for fact in dialogue.facts],
            [turn._replace(user=renamed(turn.user), reply=renamed(turn.reply)) for turn in dialogue.turns],
        )
        for dialogue in dialogues
    ]
