"""A model's folder, or a bundled model's name, as something to use. Each kind imports only what it needs."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import torch
from pydantic import Field, PositiveInt, ValidationError

from pointerlab.common.errors import InputError, PointerlabError, fault_of
from pointerlab.common.settings import Settings
from pointerlab.dialogue.data.conventions import Conventions
from pointerlab.dialogue.data.vocabulary import RESERVED
from pointerlab.dialogue.models.config import AnyModelConfig
from pointerlab.geometry.models.config import AnyGeometryConfig, ProblemName
from pointerlab.training.weights import CONFIG, load_weights, read_description

if TYPE_CHECKING:
    from pointerlab.dialogue.models.base import DialogueModel
    from pointerlab.inference.responder import Responder
    from pointerlab.inference.solver import Solver

BUNDLED = Path(__file__).parents[1] / "bundled"

Description = TypeVar("Description", bound=Settings)
Model = TypeVar("Model", bound=torch.nn.Module)


class DialogueDescription(Settings):
    model: AnyModelConfig
    conventions: Conventions
    vocabulary: Annotated[list[str], Field(min_length=len(RESERVED))]
    candidates: list[str]

    @classmethod
    def of(
        cls, config: AnyModelConfig, model: "DialogueModel", conventions: Conventions
    ) -> "DialogueDescription":
        words, candidates = model.lexicon
        return cls(model=config, conventions=conventions, vocabulary=words, candidates=list(candidates))


class GeometryDescription(Settings):
    model: AnyGeometryConfig
    problem: ProblemName
    sizes: Annotated[list[PositiveInt], Field(min_length=2, max_length=2)]
    """The least and the most points that it was trained on."""


def load_responder(model: str | Path, device: torch.device | str = "cpu") -> "Responder":
    from pointerlab.dialogue.models import MODELS
    from pointerlab.dialogue.models.base import Lexicon
    from pointerlab.inference.responder import Responder

    folder, found = _described(model, DialogueDescription)
    lexicon = Lexicon(found.vocabulary, found.candidates)
    if len(set(lexicon.words)) < len(lexicon.words):
        raise InputError(folder / CONFIG, None, "vocabulary: a word is listed twice")
    network = _loaded(folder, lambda: MODELS[found.model.name](found.model, lexicon).to(device))
    return Responder(network, found.conventions)


def load_solver(model: str | Path, device: torch.device | str = "cpu") -> "Solver":
    from pointerlab.geometry.models import build_model
    from pointerlab.inference.solver import Solver

    folder, found = _described(model, GeometryDescription)
    network = _loaded(folder, lambda: build_model(found.model, found.problem, found.sizes[0]).to(device))
    return Solver(network, found.problem, range(found.sizes[0], found.sizes[1] + 1))


def folder_of(model: str | Path) -> Path:
    """A model's folder here goes before a bundled model of the same name."""
    names = sorted(path.parent.name for path in BUNDLED.glob(f"*/{CONFIG}"))
    if (Path(model) / CONFIG).is_file():
        return Path(model)
    if model in names:
        return BUNDLED / model
    cause = f"has no {CONFIG}" if Path(model).is_dir() else "is not a folder"
    raise PointerlabError(f"{model} {cause}; a model is a model's folder or one of {', '.join(names)}")


def _described(model: str | Path, kind: type[Description]) -> tuple[Path, Description]:
    folder = folder_of(model)
    description = {name: value for name, value in read_description(folder).items() if name != "format"}
    if kind is DialogueDescription and "problem" in description:
        raise PointerlabError(f"{model} is a geometry model, for `solve`; this needs a dialogue model")
    if kind is GeometryDescription and "vocabulary" in description:
        raise PointerlabError(
            f"{model} is a dialogue model, for `chat` and `respond`; this needs a geometry model"
        )
    try:
        return folder, kind.model_validate(description)
    except ValidationError as error:
        raise InputError(folder / CONFIG, None, fault_of(error)) from error


def _loaded(folder: Path, build: Callable[[], Model]) -> Model:
    try:
        with torch.random.fork_rng(devices=[]):
            model = build()
    except (RuntimeError, ValueError, IndexError) as error:
        cause = f"describes a model that cannot be built: {str(error).splitlines()[0]}"
        raise InputError(folder / CONFIG, None, cause) from error
    load_weights(folder, model)
    return model
