"""The Python API. `docs/api.md` describes it; the other modules may change between releases."""

from pointerlab.common.errors import PointerlabError
from pointerlab.dialogue.data.readers.formats import Source
from pointerlab.dialogue.data.readers.kb import read_kb
from pointerlab.experiments.train import train_model
from pointerlab.inference.loading import load_responder, load_solver
from pointerlab.inference.responder import Answer, Chat, Copy, Responder
from pointerlab.inference.solver import NoSolution, Solver

__all__ = [
    "Answer",
    "Chat",
    "Copy",
    "NoSolution",
    "PointerlabError",
    "Responder",
    "Solver",
    "Source",
    "load_responder",
    "load_solver",
    "read_kb",
    "train_model",
]
