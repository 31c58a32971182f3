"""Tokenisation of raw text for a model, and detokenisation of its replies."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import product

from pointerlab.dialogue.data import kvret
from pointerlab.dialogue.data.conventions import CALL, Style
from pointerlab.dialogue.data.corpus import SILENCE

# Punctuation in a word is kept, as in i'd, 7:30, 555-0199 and a@b.org. Some scripts need their vowel signs.
LETTERS = r"[\w\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e]+"
PIECE = re.compile(rf"{LETTERS}(?:['.:/@&-]{LETTERS}|(?<=\d),\d+)*|\S")
WORD = re.compile(r"[^\W_]+")
CLOSING = re.compile(r"[.,!?;:%)]+")
RUN = re.compile(r"\d+|[^\W\d_]+")


class Phrases:
    """Tokens that stand for several words, found by their first word."""

    def __init__(self) -> None:
        self.tokens: dict[str, str] = {}
        self.lengths: dict[str, set[int]] = {}

    def add(self, words: Sequence[str], token: str, *, replacing: bool = False) -> None:
        if replacing or "_".join(words) not in self.tokens:
            self.tokens["_".join(words)] = token
        self.lengths.setdefault(words[0], set()).add(len(words))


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
        pieces = [] if text.strip().upper() == SILENCE else self.pieces(text)
        tokens, start = [], 0
        while start < len(pieces):
            first = pieces[start]
            lengths = {1, *values.lengths.get(first, ()), *self.phrases.lengths.get(first, ())}
            for length in sorted(lengths, reverse=True):
                joined = "_".join(pieces[start : start + length])
                if token := values.tokens.get(joined) or self.phrases.tokens.get(joined):
                    break
            tokens.append(token or joined)
            start += length
        return tokens or [SILENCE]

    def untouched(self, token: str, utterances: Sequence[str]) -> str:
        """A token as it was typed in the first utterance that has it."""
        patterns = [re.escape(token)]
        # Punctuation at either end, as in $5, would be lost.
        if token[0].isalnum() and token[-1].isalnum():
            # 7pm may have been typed as 7 PM, but 1.5 not as 15.
            words = (r"[\W_]*".join(RUN.findall(word)) for word in WORD.findall(token))
            patterns.append(r"[\W_]+".join(words))
        for pattern, utterance in product(patterns, utterances):
            composed = unicodedata.normalize("NFC", utterance)
            if found := re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", composed, re.IGNORECASE):
                return " ".join(found[0].split())
        return self.shown(token)

    def shown(self, token: str) -> str:
        if self.style == "tokenised" or token == CALL:
            return token
        return sentence([(word, False) for word in token.split("_") if word])

    def _as_in_the_corpus(self, chunk: str) -> list[str]:
        """The corpus's tokeniser is unknown, so choose the split whose parts are in its vocabulary."""
        pieces: list[str] = []
        for piece in [chunk] if chunk in self.known else PIECE.findall(chunk):
            front, mark, back = piece.partition("'")
            splits = [piece], [front, mark + back], [front, back], [front + back]
            if known := next((parts for parts in splits if all(part in self.known for part in parts)), None):
                pieces += [self.known[part] for part in known]
            elif WORD.search(piece):
                pieces.append(piece)
        return pieces


def sentence(words: list[tuple[str, bool]]) -> str:
    """Each word with whether it was copied. Generated punctuation gets no space before it."""
    spaced = (word if not copied and CLOSING.fullmatch(word) else f" {word}" for word, copied in words)
    return "".join(spaced).strip()
