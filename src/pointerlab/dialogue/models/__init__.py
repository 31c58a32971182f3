"""Dialogue models, by the name that `params.yaml` gives them."""

from pointerlab.dialogue.models.base import DialogueModel
from pointerlab.dialogue.models.glmp.model import Glmp
from pointerlab.dialogue.models.glmp_plus.model import GlmpPlus
from pointerlab.dialogue.models.gmn.model import GatedMemoryNetwork
from pointerlab.dialogue.models.mem2seq.model import Mem2Seq
from pointerlab.dialogue.models.mn.model import MemoryNetwork
from pointerlab.dialogue.models.ptr_unk.model import PtrUnk
from pointerlab.dialogue.models.qrn.model import Qrn
from pointerlab.dialogue.models.s2s.model import Seq2Seq
from pointerlab.dialogue.models.s2s_attn.model import Seq2SeqAttention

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
