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

MOST_TRIALS = 1000
WAVE = 4
"""Trials proposed before any of them is scored. It is fixed, so that cores change no result."""
RANGE = re.compile(r"([^:]+):([^:]+)(:log)?")


def parse_space(options: Iterable[str]) -> Space:
    """Each is KEY=A,B,C or KEY=LOW:HIGH or KEY=LOW:HIGH:log. A bare key is the training's or the model's."""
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
            raise PointerlabError(
                f"--try {option}: a range runs from a lower number to a higher one"
            ) from error
    return space


def extremes(distribution: BaseDistribution) -> list[Any]:
    """If a parameter accepts these, it accepts every value."""
    if isinstance(distribution, IntDistribution | FloatDistribution):
        return [distribution.low, distribution.high]
    return list(getattr(distribution, "choices", ()))


def search(space: Space, trials: int | None, merits_of: Callable[[list[Values]], list[float | None]]) -> None:
    """Every combination, or `trials` proposals of a seeded TPE. A merit of None is a trial that failed."""
    if trials is None:
        if not all(isinstance(distribution, CategoricalDistribution) for distribution in space.values()):
            raise PointerlabError("a range needs --trials, the number of settings to try")
        choices = list(map(extremes, space.values()))
        if (count := math.prod(map(len, choices))) > MOST_TRIALS:
            raise PointerlabError(
                f"{count:,} combinations are over the limit of {MOST_TRIALS:,}; give --trials"
            )
        merits_of([dict(zip(space, values, strict=True)) for values in itertools.product(*choices)])
        return
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(seed=0, n_startup_trials=2 * WAVE)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    for done in range(0, trials, WAVE):
        wave = [study.ask(space) for _ in range(min(WAVE, trials - done))]
        for trial, merit in zip(wave, merits_of([trial.params for trial in wave]), strict=True):
            study.tell(trial, merit, optuna.trial.TrialState.FAIL if merit is None else None)
