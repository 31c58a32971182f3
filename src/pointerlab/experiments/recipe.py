"""A model's name and a few settings, filled out with defaults that work."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, PositiveInt, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from pointerlab.common.errors import PointerlabError, fault_of
from pointerlab.common.settings import Settings
from pointerlab.dialogue.models.config import AnyModelConfig
from pointerlab.geometry.models.config import AnyGeometryConfig, PlusConfig, ProblemName, SequenceConfig
from pointerlab.training.config import TrainingConfig

Values = dict[str, Any]


def _names(*configs: type[Settings]) -> list[str]:
    return [name for config in configs for name in get_args(config.model_fields["name"].annotation)]


GEOMETRY = (
    {"width": 128, "attention": 128, "gate_spread": 1.0},
    {"optimiser": "soap", "learning_rate": 0.01, "batch_size": 128, "clip": 2.0},
)
DIALOGUE: tuple[Values, Values] = {}, {"learning_rate": 0.004, "weight_decay": 0.1}
SEQUENCE = {"width": 64, "unknown_rate": 0.05}, {"learning_rate": 0.01, "weight_decay": 0.05}
RANKING = {"unknown_rate": 0.02}, {"learning_rate": 0.004}
GLMP_PLUS = (
    {"width": 64, "global_pointer": True},
    {"optimiser": "soap", "learning_rate": 0.005, "weight_decay": 0.1, "clip": 1.0},
)
INSTANCES_FOR_PLUS = 64_000
PTRNET_PLUS = {"width": 32}, {"optimiser": "soap", "learning_rate": 0.004, "batch_size": 16, "clip": 1.0}
DEFAULTS: dict[str, tuple[Values, Values]] = (
    dict.fromkeys(_names(*get_args(get_args(AnyModelConfig)[0])), DIALOGUE)
    | dict.fromkeys(_names(SequenceConfig), GEOMETRY)
    | dict.fromkeys(["s2s", "s2s-attn", "ptr-unk"], SEQUENCE)
    | dict.fromkeys(["mn", "gmn", "qrn"], RANKING)
    | {"glmp": ({"embedding_scale": 0.2}, DIALOGUE[1])}
    | {"glmp-plus": GLMP_PLUS, "ptrnet-plus": PTRNET_PLUS}
)
"""For the model, and for its training."""
GLMP_VARIANT = re.compile(r"glmp-k(\d+)(-no-h)?(-no-g)?")


class Recipe(Settings):
    training: TrainingConfig
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 1


class DialogueRecipe(Recipe):
    model: AnyModelConfig


class GeometryRecipe(Recipe):
    model: AnyGeometryConfig
    problem: ProblemName | Literal["auto"] = "auto"
    """Of a file. `auto` reads it off the labels."""
    instances: PositiveInt = 300_000
    """To generate."""


def parse_settings(pairs: Iterable[str]) -> Values:
    settings = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        try:
            settings[key.strip()] = YAML(typ="safe", pure=True).load(text)
        except (YAMLError, ValueError):
            equals = ""
        if not equals:
            raise PointerlabError(f"a setting is KEY=VALUE, such as epochs=5, not {pair!r}")
    return settings


def recipe_of(name: str, settings: Mapping[str, Any]) -> DialogueRecipe | GeometryRecipe:
    """A key is bare, as in `width`, or whole, as in `model.width`. `epochs` is 1 until the data is read."""
    name, implied = name.lower(), {}
    if variant := GLMP_VARIANT.fullmatch(name):
        name = "glmp"
        implied = {"hops": int(variant[1]), "write_states": not variant[2], "global_pointer": not variant[3]}
    if name not in DEFAULTS:
        raise PointerlabError(f"there is no model {name!r}; choose from {', '.join(DEFAULTS)}")
    kind = GeometryRecipe if name in _names(SequenceConfig, PlusConfig) else DialogueRecipe
    model, training = DEFAULTS[name]
    values: Values = {
        "model": model | implied | {"name": name},
        "training": {"epochs": 1, "batch_size": 32} | training,
    }
    if name == "ptrnet-plus":
        values["instances"] = INSTANCES_FOR_PLUS
    for key, value in settings.items():
        block, _, field = key.rpartition(".")
        if not block and field not in kind.model_fields:
            block = "training" if field in TrainingConfig.model_fields else "model"
        if block not in ("", "model", "training") or field in ("name", "model", "training"):
            raise PointerlabError(f"{key}: unknown parameter")
        (values[block] if block else values)[field] = value
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise PointerlabError(fault_of(error).replace(f"model.{name}.", "model.")) from error
