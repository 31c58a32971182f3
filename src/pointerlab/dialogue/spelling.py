"""From text as people type it to a model's tokens, and back."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from pointerlab.dialogue import kvret
from pointerlab.dialogue.conventions import Style
from pointerlab.dialogue.corpus import SILENCE

# Marks inside a word stay there, as in i'd, 7:30, 555-0199 and a@b.org. Some scripts need their vowel signs.
LETTERS = r"[\w\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e]+"
PIECE = re.compile(rf"{LETTERS}(?:['.:/@&-]{LETTERS}|(?<=\d),\d+)*|\S")
WORD = re.compile(r"[^\W_]+")


class Phrases:
    """Tokens that stand for several words, found by their first word."""

    def __init__(self) -> None:
        self.tokens: dict[str, str] = {}
        self.longest: dict[str, int] = {}

    def add(self, words: Sequence[str], token: str) -> None:
        self.tokens.setdefault("_".join(words), token)
        self.longest[words[0]] = max(self.longest.get(words[0], 0), len(words))


class Speller:
    def __init__(self, style: Style, words: Iterable[str] = ()) -> None:
        """`words` are the tokens that the model knows."""
        self.style, self.phrases = style, Phrases()
        self.known = {word.lower(): word for word in sorted(words) if " " not in word}
        for lowered, word in self.known.items():
            if "_" in lowered:
                self.phrases.add(lowered.split("_"), word)
                if style == "kvret" and lowered.endswith("_dr"):
                    self.phrases.add(f"{lowered}ive".split("_"), word)

    def pieces(self, text: str) -> list[str]:
        text = unicodedata.normalize("NFC", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        if self.style == "kvret":
            return kvret.normalise(text).split()
        if self.style == "typed":
            return PIECE.findall(text.lower())
        return [piece for chunk in text.lower().split() for piece in self._as_in_the_corpus(chunk)]

    def tokens(self, text: str, values: Phrases) -> list[str]:
        """The longest of the KB's `values`, or of the model's phrases, that starts at a word is one token."""
        pieces, tokens, start = [] if text.strip().upper() == SILENCE else self.pieces(text), [], 0
        while start < len(pieces):
            longest = max(phrases.longest.get(pieces[start], 1) for phrases in (values, self.phrases))
            for end in range(min(start + longest, len(pieces)), start, -1):
                joined = "_".join(pieces[start:end])
                if token := values.tokens.get(joined) or self.phrases.tokens.get(joined):
                    break
            tokens.append(token or joined)
            start = end
        return tokens or [SILENCE]

    def untouched(self, token: str, utterances: Iterable[str]) -> str:
        """A token as it was typed in the first utterance that has it."""
        words = re.findall(r"\d+|[^\W\d_]+", token)
        pattern = re.compile(r"(?<![^\W_])" + r"[\W_]*".join(map(re.escape, words)) + r"(?![^\W_])", re.I)
        found = next(filter(None, map(pattern.search, utterances)), None) if words else None
        # A mark at either end, as in $5, would be lost.
        return found[0] if found and token[0].isalnum() and token[-1].isalnum() else self.shown(token)

    def shown(self, token: str) -> str:
        return token if self.style == "tokenised" or token == "api_call" else token.replace("_", " ")

    def _as_in_the_corpus(self, chunk: str) -> list[str]:
        """Nothing says how the corpus was split, so its vocabulary decides."""
        pieces: list[str] = []
        for piece in [chunk] if chunk in self.known else PIECE.findall(chunk):
            front, mark, back = piece.partition("'")
            splits = [piece], [front, mark + back], [front, back], [front + back]
            known = next((parts for parts in splits if all(part in self.known for part in parts)), None)
            pieces += [self.known[part] for part in known] if known else [piece] * bool(WORD.search(piece))
        return pieces


def sentence(words: list[tuple[str, bool]]) -> str:
    """Each word with whether it was copied. A mark that the model wrote closes up to the word before."""
    return "".join(
        word if not copied and re.fullmatch(r"[.,!?;:%)]+", word) else f" {word}" for word, copied in words
    ).strip()
