"""The parameters of dialogue models and of their decoding."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from pointerlab.common.settings import Settings

MOST_DRAFTS = 256

Rate = Annotated[float, Field(ge=0, lt=1)]


class ModelConfig(Settings):
    name: str
    width: PositiveInt = 128

    @property
    def label(self) -> str:
        """The model's name in the tables."""
        return self.name


class GlmpConfig(ModelConfig):
    name: Literal["glmp"]
    hops: PositiveInt = 3
    """K"""
    write_states: bool = True
    """H: add the encoder's states to the history's slots."""
    global_pointer: bool = True
    """G: scale each slot by the global pointer."""
    alpha: NonNegativeFloat = 1.0
    """The weight of the global pointer's loss."""
    beta: NonNegativeFloat = 1.0
    """The weight of the sketch's loss."""
    gamma: NonNegativeFloat = 1.0
    """The weight of the local pointer's loss."""
    dropout: Rate = 0.2
    unknown_rate: Rate = 0.2
    """The share of slots whose object is masked in training."""
    teacher_forcing: Annotated[float, Field(ge=0, le=1)] = 1.0
    """The share of batches whose decoder is fed the gold sketch, and not its own."""
    embedding_scale: PositiveFloat = 1.0
    """The standard deviation at which the shared table starts."""

    @property
    def label(self) -> str:
        return (
            f"glmp-k{self.hops}{'' if self.write_states else '-no-h'}{'' if self.global_pointer else '-no-g'}"
        )


class GlmpPlusConfig(ModelConfig):
    name: Literal["glmp-plus"]
    rounds: NonNegativeInt = 2
    """How often words and the slots that mention them exchange their states."""
    hops: PositiveInt = 2
    match_flags: bool = True
    """A word knows who said it, how lately, and whether the KB has it."""
    reply_flags: bool = True
    """The pointer knows which words the reply has copied so far."""
    copy_feedback: bool = True
    """The decoder is fed the word that it copied, and not only its tag."""
    global_pointer: bool = False
    """Each word's chance of being copied at all is learned, and weighs on the pointer."""
    dropout: Rate = 0.2
    word_dropout: Rate = 0.05
    """The share of a turn's distinct words that are hidden in training."""
    unknown_rate: Rate = 0.2
    """The share of the turns in which most values are hidden in training."""
    label_smoothing: Rate = 0.0


class Seq2SeqConfig(ModelConfig):
    name: Literal["s2s", "s2s-attn", "ptr-unk"]
    dropout: Rate = 0.1
    unknown_rate: Rate = 0.0
    """The share of the words read that are masked in training."""
    embedding_scale: PositiveFloat = 1.0


class Mem2SeqConfig(ModelConfig):
    name: Literal["mem2seq"]
    hops: PositiveInt = 3
    unknown_rate: Rate = 0.2
    """The share of slots whose object is masked in training."""


class MemoryNetworkConfig(ModelConfig):
    name: Literal["mn", "gmn"]
    hops: PositiveInt = 3
    unknown_rate: Rate = 0.0


class QrnConfig(ModelConfig):
    name: Literal["qrn"]
    layers: PositiveInt = 2
    vector_gates: bool = True
    """A gate for each dimension, and not one for the whole state."""
    unknown_rate: Rate = 0.0


AnyModelConfig = Annotated[
    GlmpConfig | GlmpPlusConfig | Seq2SeqConfig | Mem2SeqConfig | MemoryNetworkConfig | QrnConfig,
    Field(discriminator="name"),
]


class DecodingConfig(Settings):
    record: bool = False
    """R: copy no slot twice in a reply."""
    match_relations: bool = False
    """Not in the paper: where KB lines have a tag's type as their relation, GLMP copies from no other."""
    drafts: Annotated[int, Field(ge=1, le=MOST_DRAFTS)] = 1
    """Above 1, `glmp-plus` samples this many replies and gives the one most like the others."""
    longest_reply: PositiveInt = 100
