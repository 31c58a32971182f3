"""The words that a model has embeddings for."""

from collections.abc import Iterable

UNKNOWN, START, STOP, NULL = range(4)
# Each holds a space, so no word of a corpus can be mistaken for one.
RESERVED = ["<unknown word>", "<start of reply>", "<end of reply>", "<null slot>"]
TAG_PREFIX = "@ "


class Vocabulary(dict[str, int]):
    """Words and their numbers. Looking up a new word gives it the next number."""

    def __init__(self, words: Iterable[str] = RESERVED) -> None:
        super().__init__((word, number) for number, word in enumerate(words))

    def __missing__(self, word: str) -> int:
        self[word] = len(self)
        return len(self) - 1


def shown(word: str) -> str:
    """A sketch's word as the paper prints it."""
    return word.replace(TAG_PREFIX, "@")
