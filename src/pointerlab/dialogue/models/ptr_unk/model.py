"""The pointer softmax (Gulcehre et al. 2016, section 4): a switch chooses between the vocabulary and a place.

The attention is the distribution over places. An entity that was read is pointed to, at its last mention.
"""

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.dialogue.models.base import GENERATED, Lexicon
from pointerlab.dialogue.models.batches import Replies
from pointerlab.dialogue.models.greedy import likeliest
from pointerlab.dialogue.models.s2s import Seq2SeqConfig
from pointerlab.dialogue.models.s2s.model import Encoded
from pointerlab.dialogue.models.s2s_attn.model import Seq2SeqAttention
from pointerlab.kernels.linear import Linear
from pointerlab.kernels.segments import Segments


class PtrUnk(Seq2SeqAttention):
    def __init__(self, config: Seq2SeqConfig, lexicon: Lexicon) -> None:
        super().__init__(config, lexicon)
        self.switch = nn.Sequential(Linear(config.width, config.width), nn.Tanh(), Linear(config.width, 1))

    def joint(self, encoded: Encoded, states: Tensor, asking: Segments) -> tuple[Tensor, Tensor]:
        """log p(word, z = 1) as (T, vocabulary), and log p(place, z = 0) as (T, most words read)."""
        places, attended = self.attention(encoded, states, asking)
        words, generating = self.output(self.dropout(attended)), self.switch(attended)
        words = words.log_softmax(1) + functional.logsigmoid(generating)
        return words, places.log_softmax(1) + functional.logsigmoid(-generating)

    def output_losses(self, encoded: Encoded, states: Tensor, replies: Replies) -> dict[str, Tensor]:
        words, places = self.joint(encoded, states, replies.words)
        mention = replies.last_mention(encoded.transcript.objects, encoded.transcript.words)
        pointed = replies.words.tensor(replies.is_entity & (mention >= 0))
        of_place = places.gather(1, replies.words.tensor(mention.clip(0))[:, None])[:, 0]
        return {"loss": -of_place.where(pointed, words.gather(1, replies.tokens[:, None])[:, 0]).mean()}

    def choose(self, encoded: Encoded, states: Tensor, asking: Segments) -> tuple[Array, Array]:
        (words, places), transcript = self.joint(encoded, states, asking), encoded.transcript
        words = words + self.unsayable
        copying = (places.amax(1) > words.amax(1)).cpu().numpy()
        place = transcript.words.offsets[:-1] + likeliest(places)
        chosen = np.where(copying, transcript.objects[place], likeliest(words))
        return chosen, np.where(copying, transcript.rows[place], GENERATED)
