"""Training a model on a user's files and saving it to a folder."""

import hashlib
import json
import math
import shutil
from collections.abc import Mapping
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import replacing_folder, sha256_of
from pointerlab.experiments.recipe import DialogueRecipe, GeometryRecipe, recipe_of

MODEL_FILES = {"config.json", "weights.safetensors"}
STEPS, MIN_EPOCHS, MAX_EPOCHS = 4000, 1, 200
"""By default a training takes about this many steps."""


def train_model(
    model: str,
    train: str | Path,
    out: str | Path,
    *,
    dev: str | Path | None = None,
    entities: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    overwrite: bool = False,
) -> dict[str, float]:
    """Return the dev scores of the best checkpoint. Repeating the call resumes an interrupted run."""
    out, settings = Path(out).resolve(), settings or {}
    dev_file, entity_file = (Path(path) if path else None for path in (dev, entities))
    recipe = recipe_of(model, settings)
    _check_free(out, overwrite)
    if isinstance(recipe, DialogueRecipe):
        make_task, examples = _dialogue_task(recipe, Path(train), dev_file, entity_file)
    elif entities:
        raise PointerlabError("an entity file applies to dialogue models only")
    else:
        make_task, examples = _geometry_task(recipe, str(train), dev_file)

    from pointerlab.training.checkpoints import CheckpointFile
    from pointerlab.training.fitting import Fitting, fit
    from pointerlab.training.session import LocalSession

    config = recipe.training
    if settings.keys().isdisjoint(["epochs", "training.epochs"]):
        epochs = round(STEPS / math.ceil(examples / config.batch_size))
        config = config.model_copy(update={"epochs": float(min(max(epochs, MIN_EPOCHS), MAX_EPOCHS))})
    files = {"train": Path(train), "dev": dev_file, "entities": entity_file}
    hashes = {part: sha256_of(file) for part, file in files.items() if file and file.is_file()}
    parameters = recipe.model_dump() | {"training": config.model_dump(), "data": Path(train).name}
    fingerprint = hashlib.sha256(json.dumps([parameters, hashes, version("pointerlab")]).encode()).hexdigest()
    unfinished = out.with_name(f".{out.name}.unfinished")
    fitting = Fitting(
        label=out.name,
        checkpoint=CheckpointFile(unfinished / "checkpoints", fingerprint),
        out=unfinished / "model",
        store=Path.cwd(),
        experiment="train",
        parameters=parameters,
        tags={"sha256": hashes},
    )
    progress, _ = fit(partial(LocalSession, make_task, config, recipe.seed), fitting)
    _check_free(out, overwrite)
    with replacing_folder(out) as place:
        (unfinished / "model").rename(place)
    shutil.rmtree(unfinished)
    return progress.best.values


def _dialogue_task(
    recipe: DialogueRecipe, train: Path, dev: Path | None, entities: Path | None
) -> tuple[Any, int]:
    from pointerlab.dialogue.data.readers.training_data import read_own_corpus

    data = read_own_corpus(train, dev, entities, recipe.model.copies)
    from pointerlab.dialogue.models.task import make_task  # Load torch only after the files are valid.

    return partial(make_task, recipe.model, data), len(data.train)


def _geometry_task(recipe: GeometryRecipe, train: str, dev: Path | None) -> tuple[Any, int]:
    from pointerlab.geometry.data.readers.training_data import read_own_points

    data = read_own_points(train, dev, recipe.problem, recipe.instances, recipe.seed, recipe.model.teacher)
    try:
        recipe.model.check_fit(data.problem, {group.n for group in data.train + data.dev})
    except ValueError as error:
        raise PointerlabError(str(error)) from error
    from pointerlab.geometry.models.task import make_task

    return partial(make_task, recipe.model, data), sum(map(len, data.train))


def _check_free(out: Path, overwrite: bool) -> None:
    names = {path.name for path in out.iterdir()} if out.is_dir() else set()
    if (out.exists() and not out.is_dir()) or names not in (set(), MODEL_FILES) or out == Path.cwd():
        raise PointerlabError(f"{out} is in use for other things than a model; choose a new folder")
    if names and not overwrite:
        raise PointerlabError(f"{out} holds a model already; --force replaces it")
