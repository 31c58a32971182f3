"""Dialogue models, by the name that `params.yaml` gives them."""

from pointerlab.dialogue.models.glmp import Glmp
from pointerlab.dialogue.models.glmp_plus import GlmpPlus
from pointerlab.dialogue.models.gmn import GatedMemoryNetwork
from pointerlab.dialogue.models.mem2seq import Mem2Seq
from pointerlab.dialogue.models.mn import MemoryNetwork
from pointerlab.dialogue.models.model import DialogueModel
from pointerlab.dialogue.models.ptr_unk import PtrUnk
from pointerlab.dialogue.models.qrn import Qrn
from pointerlab.dialogue.models.s2s import Seq2Seq
from pointerlab.dialogue.models.s2s_attention import Seq2SeqAttention

MODELS: dict[str, type[DialogueModel]] = {
    "glmp": Glmp,
    "glmp-plus": GlmpPlus,
    "s2s": Seq2Seq,
    "s2s-attn": Seq2SeqAttention,
    "ptr-unk": PtrUnk,
    "mem2seq": Mem2Seq,
    "mn": MemoryNetwork,
    "gmn": GatedMemoryNetwork,
    "qrn": Qrn,
}
