"""A trained model's folder: `config.json` and `weights.safetensors`. Loading it runs none of its content."""

from pathlib import Path
from typing import Any

import safetensors.torch
from safetensors import SafetensorError
from torch import nn

from pointerlab.errors import InputError
from pointerlab.files import read_json, write_atomically, write_json

FORMAT = 1
CONFIG, WEIGHTS = "config.json", "weights.safetensors"


def save_model(folder: Path, model: nn.Module, description: dict[str, Any]) -> None:
    """`description` holds all that it takes to build the model again."""
    weights = {name: weight.to("cpu", copy=True) for name, weight in model.state_dict().items()}
    write_atomically(folder / WEIGHTS, safetensors.torch.save(weights))
    write_json(folder / CONFIG, {"format": FORMAT} | description)


def read_description(folder: Path) -> dict[str, Any]:
    description = read_json(folder / CONFIG)
    if not isinstance(description, dict) or description.get("format") != FORMAT:
        raise InputError(folder / CONFIG, None, f"not a model of format {FORMAT}, which this version reads")
    return description


def load_weights(folder: Path, model: nn.Module) -> None:
    """Onto whichever device the model is on."""
    read_description(folder)
    try:
        model.load_state_dict(safetensors.torch.load_file(folder / WEIGHTS))
    except (OSError, RuntimeError, SafetensorError) as error:
        raise InputError(folder / WEIGHTS, None, " ".join(str(error).split())) from error
    model.eval()
