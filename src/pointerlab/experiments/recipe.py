"""The configuration for `pointerlab train`: a model's defaults, overridden by the user's settings."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from pointerlab.common.errors import PointerlabError, fault_of
from pointerlab.common.settings import Settings
from pointerlab.dialogue.models.config import MODELS as DIALOGUE_MODELS
from pointerlab.dialogue.models.config import AnyDialogueConfig
from pointerlab.geometry.models.config import MODELS as GEOMETRY_MODELS
from pointerlab.geometry.models.config import AnyGeometryConfig
from pointerlab.geometry.problems.base import ProblemName
from pointerlab.training.config import TrainingConfig

GLMP_VARIANT = re.compile(r"glmp-k(\d+)(-no-h)?(-no-g)?")


class Recipe(Settings):
    training: TrainingConfig
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 1


class DialogueRecipe(Recipe):
    model: AnyDialogueConfig


class GeometryRecipe(Recipe):
    model: AnyGeometryConfig
    problem: ProblemName | Literal["auto"] = "auto"
    """The problem that a training file holds. `auto` infers it from the labels."""
    instances: PositiveInt = 300_000
    """How many training instances to generate."""


def parse_settings(pairs: Iterable[str]) -> dict[str, Any]:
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
    """A key is `width` or `model.width`. `epochs` defaults to 1 until the size of the data is known."""
    name, implied = name.lower(), {}
    if variant := GLMP_VARIANT.fullmatch(name):
        name = "glmp"
        implied = {"hops": int(variant[1]), "write_states": not variant[2], "global_pointer": not variant[3]}
    models = {**DIALOGUE_MODELS, **GEOMETRY_MODELS}
    if name not in models:
        raise PointerlabError(f"there is no model {name!r}; choose from {', '.join(models)}")
    kind = GeometryRecipe if name in GEOMETRY_MODELS else DialogueRecipe
    values: dict[str, Any] = {"model": implied | {"name": name}, "training": {"epochs": 1, "batch_size": 32}}
    for key, value in *models[name].recipe.items(), *settings.items():
        block, _, field = key.rpartition(".")
        if not block and field not in kind.model_fields:
            block = "training" if field in TrainingConfig.model_fields else "model"
        if block not in ("", "model", "training") or field in ("name", "model", "training"):
            raise PointerlabError(f"{key}: unknown parameter")
        (values[block] if block else values)[field] = value
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise PointerlabError(fault_of(error)) from error
