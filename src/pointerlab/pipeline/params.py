"""The shape of `params.yaml`. Every stage checks the whole file before it does anything."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt, ValidationError, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.common.files import read_text
from pointerlab.common.settings import Settings
from pointerlab.dialogue.data.corpus import Dialogue
from pointerlab.dialogue.data.sets.simulator import simulate
from pointerlab.dialogue.models.config import AnyModelConfig, DecodingConfig
from pointerlab.geometry.models.config import (
    LARGEST_EXACT_TSP,
    LARGEST_TRAINED,
    AnyGeometryConfig,
    BeamConfig,
    ProblemName,
    Shape,
)
from pointerlab.training.config import Share, TrainingConfig


def _distinct(values: list[int]) -> list[int]:
    if len(set(values)) < len(values):
        raise ValueError("a number is listed twice")
    return values


# Names become paths, DVC stage names and words of shell commands.
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")]
Seeds = Annotated[list[Annotated[int, Field(ge=0, lt=2**32)]], AfterValidator(_distinct)]
Size = Annotated[int, Field(ge=3, le=LARGEST_TRAINED)]
Sizes = Annotated[list[Size], AfterValidator(_distinct)]
Algorithm = Literal["optimal", "a1", "a2", "a3", "ils"]


class BabiData(Settings):
    source: Literal["babi"]
    task: Annotated[int, Field(ge=1, le=5)]


class SmdData(Settings):
    source: Literal["smd"]


class SimulatedData(Settings):
    source: Literal["simulator"]
    train: PositiveInt
    dev: PositiveInt
    test: PositiveInt
    restaurants: PositiveInt = 3
    seed: NonNegativeInt = 0

    def dialogues(self, split: str, times_the_rows: int = 1) -> list[Dialogue]:
        counts = {"train": self.train, "dev": self.dev, "test": self.test, "oov": self.test}
        seed = self.seed * len(counts) + list(counts).index(split)
        return simulate(counts[split], seed, split == "oov", self.restaurants * times_the_rows)


class PointData(Settings):
    source: Literal["points"]
    problem: ProblemName
    n: Size
    up_to: Size | None = None
    """Train on every size from `n` to this."""
    train: PositiveInt = 1_000_000
    dev: PositiveInt = 3000
    test: PositiveInt = 10_000
    varied: Share = 0.0
    """The share of train and dev that is clustered and stretched by random amounts."""
    test_sizes: Sizes = Field(default=[])
    """By default, the largest size trained on."""
    test_shapes: list[Shape] = Field(default=[])
    """Point sets that are not uniform, each of the largest size trained on."""
    further_test: PositiveInt | None = None
    """In place of `test`, for those and for sizes past the ones trained on."""
    tsplib: list[Literal["att48", "berlin52", "eil51", "ulysses16"]] = Field(default=[])
    authors_tests: bool = True
    """Test on the authors' file where there is one."""
    teacher: Algorithm = "optimal"
    """The solver whose tours a TSP model learns from. Tests have the shortest or the best known."""
    seed: NonNegativeInt = 0

    @property
    def trained_on(self) -> str:
        sizes = f"{self.n}-{self.up_to}" if len(self.sizes) > 1 else str(self.n)
        return sizes if self.teacher == "optimal" else f"{sizes}-{self.teacher}"

    @property
    def sizes(self) -> range:
        return range(self.n, (self.up_to or self.n) + 1)

    @property
    def tested_sizes(self) -> list[int]:
        return self.test_sizes or [self.sizes[-1]]

    @property
    def generated_tests(self) -> dict[str, tuple[int, int, Shape | None]]:
        """By split: n, the count and the shape."""
        largest, further = self.sizes[-1], self.further_test or self.test
        return {f"n{n}": (n, further if n > largest else self.test, None) for n in self.tested_sizes} | {
            f"{shape}{largest}": (largest, further, shape) for shape in self.test_shapes
        }

    @model_validator(mode="after")
    def _can_be_labelled(self) -> Self:
        if not self.sizes:
            raise ValueError("up_to is less than n")
        if self.problem != "tsp" and self.teacher != "optimal":
            raise ValueError("only tsp has a choice of teacher")
        if self.problem != "tsp" and self.tsplib:
            raise ValueError("TSPLIB's instances are for tsp only")
        if self.problem == "tsp" and self.teacher == "optimal" and self.sizes[-1] > LARGEST_EXACT_TSP:
            raise ValueError(f"exact tours are computed only up to n = {LARGEST_EXACT_TSP}")
        return self


class _Run(Settings):
    data: Name
    seeds: Annotated[Seeds, Field(min_length=1)]
    training: TrainingConfig
    label: Name | None = None
    """The model's name in the tables, in place of the paper's."""


class DialogueRun(_Run):
    domain: Literal["dialogue"]
    model: AnyModelConfig
    decoding: DecodingConfig
    further_tests: list[Literal["greedy", "grounding", "shuffled", "tenfold"]] = Field(default=[])


class GeometryRun(_Run):
    domain: Literal["geometry"]
    model: AnyGeometryConfig
    decoding: BeamConfig
    further_tests: list[Literal["greedy"]] = Field(default=[])


class SolverRun(Settings):
    data: Name
    algorithm: Algorithm
    sizes: Sizes = Field(default=[])
    """By default, every size that the data set tests."""

    @property
    def seeds(self) -> list[int]:
        """Nothing in a solver is random."""
        return [0]


DialogueData = BabiData | SmdData | SimulatedData
Run = DialogueRun | GeometryRun


class Params(Settings):
    profile: Name
    root: str
    """The project's folder, from this file's."""
    published: Literal["none", "beside", "all"]
    baseline_seeds: Seeds = Field(default=[])
    """By default, each run's own."""
    data: dict[Name, Annotated[DialogueData | PointData, Field(discriminator="source")]]
    runs: dict[Name, Annotated[Run, Field(discriminator="domain")]]
    solvers: dict[Name, SolverRun]
    bundled: dict[Name, Name] = Field(default={})
    """The runs whose models ship in the package, by the name that they go by there."""
    claims: Annotated[list[Literal[1, 2, 3]], Field(min_length=1)] = Field(default=[1, 2, 3])
    """Those that the check stage checks."""
    causes: dict[str, str] = Field(default={})
    """Why cells fall short, by a pattern of their names."""

    @property
    def entries(self) -> dict[str, Run | SolverRun]:
        """Everything that has a metric file."""
        return {**self.runs, **self.solvers}

    @model_validator(mode="after")
    def _runs_fit_their_data(self) -> Self:
        if unknown := set(self.bundled.values()) - self.runs.keys():
            raise ValueError(f"bundled: there is no run {min(unknown)}")
        for name, run in self.runs.items():
            if run.data not in self.data:
                raise ValueError(f"runs.{name}.data: {run.data} is not one of {', '.join(self.data)}")
            if isinstance(run, GeometryRun) != isinstance(self.data[run.data], PointData):
                raise ValueError(f"runs.{name}.data: {run.data} is not {run.domain} data")
            data = self.data[run.data]
            if "tenfold" in run.further_tests and not isinstance(data, SimulatedData):
                raise ValueError(f"runs.{name}.further_tests: only the simulator can make a KB tenfold")
            has_one_n = (
                isinstance(data, PointData) and len({*data.sizes, *data.tested_sizes, *data.tsplib}) == 1
            )
            if run.model.name in ("lstm", "lstm-attn") and not has_one_n:
                raise ValueError(f"runs.{name}: {run.model.name} trains and is tested on one n only")
        return self

    @model_validator(mode="after")
    def _solvers_fit_their_data(self) -> Self:
        for name, solver in self.solvers.items():
            data = self.data.get(solver.data)
            if name in self.runs:
                raise ValueError(f"solvers.{name}: a run has the same name")
            if not (isinstance(data, PointData) and data.problem == "tsp"):
                raise ValueError(f"solvers.{name}.data: {solver.data} is not one of the tsp data sets")
            if solver.algorithm == "optimal" and max(solver.sizes or data.tested_sizes) > LARGEST_EXACT_TSP:
                raise ValueError(
                    f"solvers.{name}: exact tours are computed only up to n = {LARGEST_EXACT_TSP}"
                )
            if not set(solver.sizes) <= set(data.tested_sizes):
                raise ValueError(f"solvers.{name}.sizes: {solver.data} tests only {data.tested_sizes}")
        return self

    @model_validator(mode="after")
    def _runs_fill_different_cells(self) -> Self:
        owners: dict[object, str] = {}
        for name, run in self.runs.items():
            data = self.data[run.data]
            tests: list[object] = [(data.source, getattr(data, "task", None))]
            if isinstance(data, PointData):
                tests = [(data.problem, data.trained_on, n) for n in data.tested_sizes]
            for test in tests:
                if (owner := owners.setdefault((test, run.label or run.model.label), name)) != name:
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
    if keys[:1] in (["data"], ["runs"]):
        del keys[2:3]  # Pydantic puts the entry's kind here, and a model's name after `model`.
        if keys[2:3] == ["model"]:
            del keys[3:4]
    node, line = YAML().load(read_text(path)), None
    for key in keys:
        if not isinstance(node, dict) or key not in node:
            break
        line, node = node.lc.data.get(key, [-1])[0] + 1, node[key]  # type: ignore[attr-defined]
    if fault["type"] == "extra_forbidden":
        cause = "unknown parameter"
    elif isinstance(fault["input"], dict):
        cause = fault["msg"].removeprefix("Value error, ")
    else:
        cause = f"{fault['msg'].removeprefix('Value error, ')}, but is {fault['input']!r}"
    return str(InputError(path, line, f"{'.'.join(map(str, keys))}: {cause}" if keys else cause))
