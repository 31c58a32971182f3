"""The shape of `params.yaml`. Every stage checks the whole file before it does anything."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, SerializeAsAny, ValidationError, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from pointerlab.common.datasets import DataSet
from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.common.files import read_text
from pointerlab.common.registry import Registry
from pointerlab.common.settings import Settings, chosen_by, distinct
from pointerlab.dialogue.models.config import AnyDialogueConfig, DecodingConfig
from pointerlab.geometry.data.sets.points import PointData, Sizes
from pointerlab.geometry.models.config import AnyGeometryConfig, BeamConfig
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.training.config import TrainingConfig

DOMAINS = "dialogue", "geometry"
DATA_SETS = Registry[type[DataSet]]("DATA_SET", *(f"pointerlab.{domain}.data.sets" for domain in DOMAINS))

# Names become paths, DVC stage names and words of shell commands.
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")]
Seeds = Annotated[list[Annotated[int, Field(ge=0, lt=2**32)]], distinct]


class _Run(Settings):
    data: Name
    seeds: Annotated[Seeds, Field(min_length=1)]
    training: TrainingConfig
    label: Name | None = None
    """The model's name in the tables, in place of the paper's."""


class DialogueRun(_Run):
    domain: Literal["dialogue"]
    model: AnyDialogueConfig
    decoding: DecodingConfig
    further_tests: list[Literal["greedy", "grounding", "shuffled", "tenfold"]] = Field(default=[])

    def check_fit(self, data: DataSet) -> None:
        if "tenfold" in self.further_tests and data.source != "simulator":
            raise ValueError("only the simulator can make a KB tenfold")


class GeometryRun(_Run):
    domain: Literal["geometry"]
    model: AnyGeometryConfig
    decoding: BeamConfig
    further_tests: list[Literal["greedy"]] = Field(default=[])

    def check_fit(self, data: DataSet) -> None:
        assert isinstance(data, PointData)
        self.model.check_fit(data.problem, {*data.sizes, *data.tested_sizes, *data.tsplib})


class SolverRun(Settings):
    data: Name
    algorithm: str
    sizes: Sizes = Field(default=[])
    """By default, every size that the data set tests."""

    domain: ClassVar = "geometry"

    @property
    def seeds(self) -> list[int]:
        """Nothing in a solver is random."""
        return [0]

    def check_fit(self, data: DataSet) -> None:
        if not (isinstance(data, PointData) and PROBLEMS[data.problem].is_tour):
            raise ValueError(f"{self.data} is not a data set of tours")
        data.check_solver(self.algorithm, max(self.sizes or data.tested_sizes))
        if not set(self.sizes) <= set(data.tested_sizes):
            raise ValueError(f"{self.data} tests only the sizes {data.tested_sizes}")


Run = DialogueRun | GeometryRun


class Params(Settings):
    profile: Name
    root: str
    """The project's folder, from this file's."""
    published: Literal["none", "beside", "all"]
    baseline_seeds: Seeds = Field(default=[])
    """By default, each run's own."""
    data: dict[Name, Annotated[SerializeAsAny[DataSet], chosen_by("source", DATA_SETS)]]
    runs: dict[Name, Annotated[Run, Field(discriminator="domain")]]
    solvers: dict[Name, SolverRun]
    bundled: dict[Name, Name] = Field(default={})
    """The runs whose models ship in the package, by the name that they go by there."""
    claims: Annotated[list[Literal[1, 2, 3]], Field(min_length=1)] = Field(default=[1, 2, 3])
    """The parts of the check that the check stage runs."""
    outdated: list[Name] = Field(default=[])
    """Runs whose results today's code or parameters may not give. The report says so beside their figures."""
    headlines: list[Name] | None = None
    """The runs that `dvc metrics show` has a column for. By default, all."""
    causes: dict[str, str] = Field(default={})
    """Why cells fall short, by a pattern of their names."""

    @property
    def entries(self) -> dict[str, Run | SolverRun]:
        """Everything that has a metric file."""
        return {**self.runs, **self.solvers}

    @model_validator(mode="after")
    def _names_are_runs(self) -> Self:
        for key in "outdated", "headlines":
            if unknown := set(getattr(self, key) or []) - self.entries.keys():
                raise ValueError(f"{key}: there is no run {min(unknown)}")
        if unknown := set(self.bundled.values()) - self.runs.keys():
            raise ValueError(f"bundled: there is no run {min(unknown)}")
        if twice := self.runs.keys() & self.solvers.keys():
            raise ValueError(f"solvers.{min(twice)}: a run has the same name")
        return self

    @model_validator(mode="after")
    def _runs_fit_their_data(self) -> Self:
        for name, run in self.entries.items():
            place = f"{'runs' if name in self.runs else 'solvers'}.{name}"
            if run.data not in self.data:
                raise ValueError(f"{place}.data: {run.data} is not one of {', '.join(self.data)}")
            if run.domain != self.data[run.data].domain:
                raise ValueError(f"{place}.data: {run.data} is not {run.domain} data")
            try:
                run.check_fit(self.data[run.data])
            except ValueError as error:
                raise ValueError(f"{place}: {error}") from error
        return self

    @model_validator(mode="after")
    def _runs_fill_different_cells(self) -> Self:
        owners: dict[object, str] = {}
        for name, run in self.runs.items():
            table = self.data[run.data].table
            for test in table.tests:
                cells = table.task, test, run.label or run.model.label, table.trained_on
                if (owner := owners.setdefault(cells, name)) != name:
                    raise ValueError(f"runs.{name} fills the same cells as runs.{owner}; give one a label")
        return self


def read_params(path: Path) -> Params:
    try:
        # YAML 1.2, as DVC reads it: 1e-3 is a number.
        return Params.model_validate(YAML(typ="safe", pure=True).load(read_text(path)))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise InputError(path, mark and mark.line + 1, f"not valid YAML: {cause}") from error
    except ValidationError as error:
        raise PointerlabError("\n".join(_described(path, fault) for fault in error.errors())) from error


def _described(path: Path, fault: Any) -> str:
    keys = list(fault["loc"])
    if keys[:1] == ["runs"]:
        del keys[2:3]  # Pydantic puts the run's domain here.
    node, line = YAML().load(read_text(path)), None
    for key in keys:
        if not isinstance(node, dict) or key not in node:
            break
        line, node = node.lc.data.get(key, [-1])[0] + 1, node[key]  # type: ignore[attr-defined]
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        cause = "unknown parameter"
    elif not isinstance(fault["input"], dict):
        cause += f", but is {fault['input']!r}"
    return str(InputError(path, line, f"{'.'.join(map(str, keys))}: {cause}" if keys else cause))
