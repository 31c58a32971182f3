"""Dialogues as running text, for the models that read words or sentences and not memory slots."""

import numpy as np

from pointerlab.dialogue.data.corpus import object_first
from pointerlab.dialogue.data.examples import NO_TOKEN, Examples

KB, USER, SYSTEM = SPEAKERS = range(3)


class Transcripts:
    """Each dialogue's lines once, in the order of the corpus. A turn names a range of words and of lines."""

    def __init__(self, examples: Examples) -> None:
        slots, number = examples.slots.tolist(), {word: index for index, word in enumerate(examples.words)}
        tokens, rows, lines, turns = list[int](), list[int](), list[tuple[int, int]](), []

        def add_utterance(speaker: int, start: int, end: int) -> None:
            tokens.extend(slot[0] for slot in slots[start:end])
            rows.extend(range(start, end))
            lines.append((speaker, end - start))

        dialogue = next_fact = next_word = word_start = line_start = -1
        columns = examples.fact_start, examples.fact_count, examples.history_start, examples.history_count
        for fact_start, facts, start, said, reply in np.array([*columns, examples.sketch_length]).T.tolist():
            if start != dialogue:
                dialogue, next_fact, next_word = start, fact_start, start
                word_start, line_start = len(tokens), len(lines)
            for row in range(next_fact, fact_start + facts):
                # Reversing a line again restores it.
                fact = object_first(tuple(examples.words[token] for token in slots[row] if token != NO_TOKEN))
                tokens.extend(map(number.__getitem__, fact))
                rows.extend([row] * len(fact))
                lines.append((KB, len(fact)))
            add_utterance(USER, next_word, start + said)
            turns.append((word_start, len(tokens) - word_start, line_start, len(lines) - line_start))
            next_fact, next_word = fact_start + facts, start + said + reply - 1
            add_utterance(SYSTEM, start + said, next_word)

        self.tokens, self.rows = np.array(tokens), np.array(rows)
        self.speakers, self.line_lengths = np.array(lines).T
        self.word_start, self.word_count, self.line_start, self.line_count = np.array(turns).T
