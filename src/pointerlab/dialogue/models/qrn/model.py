"""The query-reduction network (Seo, Min, Farhadi and Hajishirzi 2017, section 2), with no match features.

The user's last line is the query, and the lines before it are the story. Every layer but the last runs both
ways and has reset gates. All layers share their weights. Each place of the reply has a softmax of its own,
over the words that a candidate has there, given the last state and the word before.

Shapes: B turns, L lines and T reply words in all, P pairs of a place and a word.
"""

from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.vocabulary import STOP
from pointerlab.dialogue.models.base import GENERATED, Decoder, DialogueModel, Lexicon, Reply
from pointerlab.dialogue.models.batches import Batcher, Transcript
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.greedy import likeliest, write
from pointerlab.dialogue.models.qrn import QrnConfig
from pointerlab.kernels.embedding import embedding_sum
from pointerlab.kernels.linear import Linear
from pointerlab.kernels.scan import scan

FORGET_BIAS = 2.5


class Qrn(DialogueModel):
    config: QrnConfig
    pair_places: Tensor

    def __init__(self, config: QrnConfig, lexicon: Lexicon) -> None:
        super().__init__(config, lexicon)
        size, width = len(lexicon.words), config.width
        self.embedding, self.previous_word = (nn.Parameter(0.3 * torch.randn(size, width)) for _ in range(2))
        self.gates = Linear(width, 3 * (width if config.vector_gates else 1))
        self.reduce = Linear(2 * width, width)
        number = {word: index for index, word in enumerate(lexicon.words)}
        replies = [[*(number.get(word) for word in reply.split()), STOP] for reply in lexicon.candidates]
        pairs = sorted({(t, word) for reply in replies for t, word in enumerate(reply) if word is not None})
        self.pairs = np.array(pairs)
        self.pair_numbers = {pair: index for index, pair in enumerate(pairs)}
        self.output = Linear(2 * width, len(self.pairs))
        self.register_buffer("pair_places", torch.tensor(self.pairs[:, 0]), persistent=False)

    def sentences(self, text: Transcript) -> Tensor:
        """(L, width): position encoding, which weighs word j of J by (1 − j/J) − (k/d)(1 − 2j/J)."""
        at, width = text.sentences, self.config.width
        words = embedding_sum(self.embedding, self.mask_objects(text.tokens[:, None]))
        along = at.tensor((at.places + 1) / np.repeat(at.lengths, at.lengths)).to(words)[:, None]
        across = torch.arange(1, width + 1, device=words.device).to(words) / width
        weights = torch.addcmul(1 - along, across, 2 * along - 1)
        return words.new_zeros(len(at), width).index_add(0, at.owners, words * weights)

    def encode(self, text: Transcript) -> Tensor:
        """(B, width): the last layer's last reduced query."""
        lines, story = text.lines, self.sentences(text)
        query = story.index_select(0, lines.last_rows).index_select(0, lines.owners)
        for layer in range(1, self.config.layers + 1):
            update, reset_forward, reset_backward = self.gates(story * query).chunk(3, 1)
            update = (update - FORGET_BIAS).sigmoid().index_fill(0, lines.last_rows, 0)  # z_t
            added = update * self.reduce(torch.cat([story, query], 1)).tanh()  # z_t ρ(x_t, q_t)
            if layer < self.config.layers:
                forward = scan(1 - update, reset_forward.sigmoid() * added, lines)
                mirror = partial(torch.index_select, dim=0, index=lines.mirrored_rows)
                backward = mirror(scan(mirror(1 - update), mirror(reset_backward.sigmoid() * added), lines))
                query = forward + backward
        return scan(1 - update, added, lines).index_select(0, lines.last_rows)

    def pair_scores(self, answers: Tensor, previous: Tensor, places: Tensor) -> Tensor:
        """(T, P): −∞ for the pairs of other places."""
        before = embedding_sum(self.previous_word, previous[:, None])
        scores: Tensor = self.output(torch.cat([answers, before], 1))
        return scores.masked_fill(self.pair_places != places[:, None], -torch.inf)

    def losses(self, batcher: Batcher, turns: Array) -> dict[str, Tensor]:
        replies = batcher.replies(turns)
        answers, at = self.encode(batcher.transcript(turns)), replies.words
        scores = self.pair_scores(answers[at.owners], replies.previous, at.tensor(at.places))
        pairs = zip(at.places.tolist(), replies.said.tolist(), strict=True)
        gold = np.array([self.pair_numbers[pair] for pair in pairs])
        return {"loss": functional.cross_entropy(scores, at.tensor(gold))}

    def decoder(self, batcher: Batcher, config: DecodingConfig) -> Decoder:
        def reply(turns: Array) -> list[Reply]:
            answers, places = self.encode(batcher.transcript(turns)), iter(self.pair_places.unique())

            def step(previous: Tensor) -> tuple[Array, int]:
                scores = self.pair_scores(answers, previous, next(places)[None])
                return self.pairs[likeliest(scores), 1], GENERATED

            # The last place has no word but `STOP`.
            return write(step, batcher, len(turns), min(config.longest_reply, self.pairs[-1, 0]))

        return reply
