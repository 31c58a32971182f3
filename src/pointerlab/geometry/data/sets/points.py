"""Generated points in the unit square, tested on the Ptr-Net authors' files where those exist."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from pointerlab.common.datasets import MANIFEST, DataSet, Table
from pointerlab.common.files import write_atomically, write_json, write_lines
from pointerlab.common.settings import Share, distinct
from pointerlab.geometry.data.files import labelled_lines
from pointerlab.geometry.data.generate import SPLITS, Shape, generate, generate_sizes
from pointerlab.geometry.data.instances import LARGEST_TRAINED, save_instances
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.problems.base import ProblemName

PICTURED = 2

Size = Annotated[int, Field(ge=3, le=LARGEST_TRAINED)]
Sizes = Annotated[list[Size], distinct]


class PointData(DataSet):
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
    teacher: str = "optimal"
    """The solver whose tours a TSP model learns from. Tests have the shortest or the best known."""
    seed: NonNegativeInt = 0

    domain = "geometry"

    @property
    def table(self) -> Table:
        sizes = f"{self.n}-{self.up_to}" if len(self.sizes) > 1 else str(self.n)
        trained_on = sizes if self.teacher == "optimal" else f"{sizes}-{self.teacher}"
        tests = tuple(f"n{n}" for n in self.tested_sizes)
        return Table(self.problem, PROBLEMS[self.problem].title, self.problem, trained_on, tests)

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
        uniform = {f"n{n}": (n, further if n > largest else self.test, None) for n in self.tested_sizes}
        return uniform | {f"{shape}{largest}": (largest, further, shape) for shape in self.test_shapes}

    def downloads(self) -> dict[str, str]:
        theirs = PROBLEMS[self.problem].authors_tests if self.authors_tests else {}
        tests = {f"n{n}.txt": theirs[n] for n in self.tested_sizes if n in theirs}
        tsplib = [name + ending for name in self.tsplib for ending in (".tsp", ".opt.tour")]
        return tests | {file: f"tsplib/{file}" for file in tsplib}

    def preprocess(self, files: dict[str, Path], folder: Path) -> None:
        problem = PROBLEMS[self.problem]
        teacher = problem.taught_by(self.teacher)
        for split, count in zip(SPLITS, (self.train, self.dev), strict=False):
            groups = generate_sizes(teacher, self.sizes, count, split, self.seed, self.varied)
            save_instances(folder / f"{split}.safetensors", groups)
        for name, (n, count, shape) in self.generated_tests.items():
            if f"{name}.txt" not in files:
                # Proving a tour shortest takes too long on many points, and on clusters.
                solver = "best-known" if shape or n > problem.largest_exact else "optimal"
                test = generate(problem.taught_by(solver), n, count, "test", self.seed, shape)
                write_lines(folder / f"{name}.txt", labelled_lines(test.points, test.solutions, problem))
        for name, file in files.items():
            write_atomically(folder / name, file.read_bytes())
        # The report draws these. They are never from the authors' files, which may not be committed.
        sizes = [n for n in self.tested_sizes if n <= problem.largest_exact]
        pictured = [generate(problem, n, PICTURED, "test", self.seed) for n in sizes]
        save_instances(folder / "pictured.safetensors", pictured)
        tests = {"tests": list(self.generated_tests), "sizes": self.tested_sizes, "tsplib": self.tsplib}
        write_json(folder / MANIFEST, {"problem": self.problem} | tests)

    def sample(self) -> Self:
        return self.model_copy(update={"train": 1024, "dev": 32, "test": 2, "further_test": 2})

    def check_solver(self, solver: str, largest: int) -> None:
        problem = PROBLEMS[self.problem]
        if solver not in problem.teachers:
            raise ValueError(f"the solvers of {self.problem} are {', '.join(problem.teachers)}, not {solver}")
        if solver == "optimal" and largest > problem.largest_exact:
            raise ValueError(f"exact {problem.answer}s are computed only up to n = {problem.largest_exact}")

    @model_validator(mode="after")
    def _can_be_labelled(self) -> Self:
        if not self.sizes:
            raise ValueError("up_to is less than n")
        if self.tsplib and not PROBLEMS[self.problem].is_tour:
            raise ValueError("TSPLIB's instances are for tours only")
        self.check_solver(self.teacher, self.sizes[-1])
        return self


DATA_SET = PointData
