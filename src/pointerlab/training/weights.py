"""A trained model's folder: `config.json` and `weights.safetensors`. Loading it runs none of its content."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
import torch
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError
from torch import Tensor, nn

from pointerlab.common.errors import InputError, fault_of
from pointerlab.common.files import read_json, replacing_folder, write_atomically, write_json

FORMAT = 1
CONFIG, WEIGHTS = "config.json", "weights.safetensors"

Description = TypeVar("Description", bound=BaseModel)
Model = TypeVar("Model", bound=nn.Module)


def save_model(folder: Path, model: nn.Module, description: dict[str, Any]) -> None:
    """`description` holds all that it takes to build the model again."""
    weights = {name: weight.to("cpu", copy=True) for name, weight in model.state_dict().items()}
    with replacing_folder(folder) as partial:
        write_atomically(partial / WEIGHTS, safetensors.torch.save(weights))
        write_json(partial / CONFIG, {"format": FORMAT} | description)


def read_description(folder: Path) -> dict[str, Any]:
    description = read_json(folder / CONFIG)
    if not isinstance(description, dict) or description.get("format") != FORMAT:
        raise InputError(folder / CONFIG, None, f"not a model of format {FORMAT}, which this version reads")
    return description


def load_model(
    folder: Path, kind: type[Description], build: Callable[[Description], Model], device: torch.device | str
) -> tuple[Model, Description]:
    try:
        fields = {key: value for key, value in read_description(folder).items() if key != "format"}
        description = kind.model_validate(fields)
        with torch.random.fork_rng(devices=[]):
            model = build(description)
    except ValidationError as error:
        raise InputError(folder / CONFIG, None, fault_of(error)) from error
    except (RuntimeError, ValueError, IndexError) as error:
        cause = f"describes a model that cannot be built: {str(error).splitlines()[0]}"
        raise InputError(folder / CONFIG, None, cause) from error
    load_weights(folder, model)
    return model.to(device), description


def load_weights(folder: Path, model: nn.Module) -> None:
    """Onto whichever device the model is on."""
    try:
        weights = safetensors.torch.load_file(folder / WEIGHTS)
    except (OSError, SafetensorError) as error:
        cause = f"is cut off or damaged ({error})" if (folder / WEIGHTS).exists() else "is missing"
        raise InputError(folder / WEIGHTS, None, cause) from error
    wanted = model.state_dict()
    for name in wanted | weights:
        if fault := _fault(weights.get(name), wanted.get(name)):
            raise InputError(folder / WEIGHTS, None, f"the weight {name} {fault}")
    model.load_state_dict(weights)
    model.eval()


def _fault(found: Tensor | None, wanted: Tensor | None) -> str | None:
    if found is None or wanted is None:
        return "is missing" if found is None else f"has no place in the model of {CONFIG}"
    if found.shape != wanted.shape:
        return f"has the shape {tuple(found.shape)}, but {CONFIG} calls for {tuple(wanted.shape)}"
    return None if found.is_floating_point() and found.float().isfinite().all() else "is not all finite reals"
