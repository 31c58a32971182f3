"""Loading a model from its folder or by its bundled name. Each loader imports only its own domain."""

from pathlib import Path
from typing import TYPE_CHECKING

import torch
from pydantic import ValidationError

from pointerlab.common.errors import InputError, PointerlabError, fault_of
from pointerlab.training.weights import CONFIG, load_model, read_description

if TYPE_CHECKING:
    from pointerlab.inference.responder import Responder
    from pointerlab.inference.solver import Solver

BUNDLED = Path(__file__).parents[1] / "bundled"


def load_responder(model: str | Path, device: torch.device | str = "cpu") -> "Responder":
    from pointerlab.dialogue.data.conventions import Conventions
    from pointerlab.dialogue.models.folder import DialogueDescription
    from pointerlab.inference.responder import Responder

    if "problem" in read_description(folder := folder_of(model)):
        raise PointerlabError(f"{model} is a geometry model, for `solve`; this needs a dialogue model")
    network, description = load_model(folder, DialogueDescription, DialogueDescription.build, device)
    try:
        return Responder(network, Conventions.model_validate(description.conventions))
    except ValidationError as error:
        raise InputError(folder / CONFIG, None, f"conventions.{fault_of(error)}") from error


def load_solver(model: str | Path, device: torch.device | str = "cpu") -> "Solver":
    from pointerlab.geometry.models.folder import GeometryDescription
    from pointerlab.inference.solver import Solver

    if "vocabulary" in read_description(folder := folder_of(model)):
        cause = f"{model} is a dialogue model, for `chat` and `respond`"
        raise PointerlabError(f"{cause}; this needs a geometry model")
    return Solver(*load_model(folder, GeometryDescription, GeometryDescription.build, device))


def folder_of(model: str | Path) -> Path:
    """If `./NAME` is a model's folder, it is used instead of the bundled model NAME."""
    names = sorted(path.parent.name for path in BUNDLED.glob(f"*/{CONFIG}"))
    if (Path(model) / CONFIG).is_file():
        return Path(model)
    if model in names:
        return BUNDLED / model
    cause = f"has no {CONFIG}" if Path(model).is_dir() else "is not a folder"
    raise PointerlabError(f"{model} {cause}; a model is a model's folder or one of {', '.join(names)}")
