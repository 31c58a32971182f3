"""The Python API. `docs/api.md` describes it; the other modules may change between releases."""

from pointerlab.custom.training import train_model
from pointerlab.dialogue.formats import Source
from pointerlab.dialogue.kb import read_kb
from pointerlab.dialogue.responder import Answer, Chat, Copy, Responder
from pointerlab.errors import PointerlabError
from pointerlab.geometry.solver import NoSolution, Solver
from pointerlab.loading import load_responder, load_solver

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
