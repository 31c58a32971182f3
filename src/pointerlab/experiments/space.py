"""The values that a sweep tries, and the order in which it tries them."""

import itertools
import math
import re
from collections.abc import Callable, Iterable
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution

from pointerlab.common.errors import PointerlabError
from pointerlab.experiments.recipe import parse_settings
from pointerlab.training.config import TrainingConfig

Values = dict[str, Any]
Space = dict[str, BaseDistribution]

MAX_TRIALS = 1000
TRIALS_AT_ONCE = 4
"""The number of trials proposed at once. It is fixed, so that results do not depend on --jobs."""
RANGE = re.compile(r"([^:]+):([^:]+)(:log)?")


def parse_space(options: Iterable[str]) -> Space:
    """Each is KEY=A,B,C or KEY=LOW:HIGH or KEY=LOW:HIGH:log. KEY may omit `model.` or `training.`."""
    space: Space = {}
    for option in options:
        key, _, text = (part.strip() for part in option.partition("="))
        if "." not in key:
            key = f"{'training' if key in TrainingConfig.model_fields else 'model'}.{key}"
        if not text or key in space or not re.fullmatch(r"(model|training)\.\w+", key):
            raise PointerlabError(
                f"--try takes each model or training parameter once, as in width=64,128, not {option!r}"
            )
        limits = RANGE.fullmatch(text)
        parts = limits.groups()[:2] if limits else text.split(",")
        values = [parse_settings([f"_={part}"])["_"] for part in parts]
        if not all(isinstance(value, int | float | str | None) for value in values):
            raise PointerlabError(f"--try {option}: each value is a number or a word")
        try:
            if limits:
                kind = IntDistribution if all(type(value) is int for value in values) else FloatDistribution
                space[key] = kind(values[0], values[1], log=bool(limits[3]))
            else:
                space[key] = CategoricalDistribution(list(dict.fromkeys(values)))
        except (TypeError, ValueError) as error:
            cause = "a range runs from a lower number to a higher one"
            raise PointerlabError(f"--try {option}: {cause}") from error
    return space


def extremes(distribution: BaseDistribution) -> list[Any]:
    """The bounds of a range, or all the choices. Validating these validates the whole distribution."""
    if isinstance(distribution, IntDistribution | FloatDistribution):
        return [distribution.low, distribution.high]
    return list(getattr(distribution, "choices", ()))


def grid(space: Space) -> list[Values]:
    if not all(isinstance(distribution, CategoricalDistribution) for distribution in space.values()):
        raise PointerlabError("a range needs --trials, the number of settings to try")
    choices = list(map(extremes, space.values()))
    if (count := math.prod(map(len, choices))) > MAX_TRIALS:
        raise PointerlabError(f"{count:,} combinations are over the limit of {MAX_TRIALS:,}; give --trials")
    return [dict(zip(space, values, strict=True)) for values in itertools.product(*choices)]


def search(space: Space, trials: int | None, objective: Callable[[list[Values]], list[float | None]]) -> None:
    """Grid search, or `trials` proposals of a seeded TPE. `objective` returns None for a failed trial."""
    if trials is None:
        objective(grid(space))
        return
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(seed=0, n_startup_trials=2 * TRIALS_AT_ONCE)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    for done in range(0, trials, TRIALS_AT_ONCE):
        batch = [study.ask(space) for _ in range(min(TRIALS_AT_ONCE, trials - done))]
        for trial, score in zip(batch, objective([trial.params for trial in batch]), strict=True):
            study.tell(trial, score, optuna.trial.TrialState.FAIL if score is None else None)
