"""The code stage: for each other stage, the source files that can change its output, with their hashes.

A stage depends on its own list. DVC's templates cannot name the files of a run's model, so the lists come
from the imports: all that the stage's module, the model, the data set and the problem reach.
"""

import ast
import hashlib
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from pointerlab.common.errors import InputError
from pointerlab.common.files import read_text, sha256_of, write_atomically
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.pipeline.download import downloads_of, listed_downloads
from pointerlab.pipeline.params import SolverRun
from pointerlab.pipeline.profile import Profile
from pointerlab.reporting.records import Code

NO_EFFECT = (
    *("common.console", "common.errors", "common.locking", "common.provenance", "common.registry"),
    *("pipeline.code", "pipeline.download", "pipeline.job", "pipeline.params", "pipeline.profile"),
    "training.tracking",
)
"""These name, check, log and find things. Downloads are fixed by their checksums."""
SCORERS = "common.tally", "dialogue.scoring"
"""Training scores dev with them, which only chooses a checkpoint. `replay` notices if they change."""
TOUR_SOLVERS, TSPLIB = "geometry.problems.tours", "geometry.data.readers"


class Sources:
    def __init__(self, profile: Profile) -> None:
        own = profile.root / "src" / "pointerlab"
        self.profile, self.package = profile, own if own.is_dir() else Path(__file__).parents[1]
        self._imports, self._file = cache(self._imports_of), cache(self._file_of)
        self._digest = cache(sha256_of)

    def preprocess(self, name: str) -> set[Path]:
        data_set = type(self.profile.params.data[name]).__module__
        return self._reached(["pointerlab.pipeline.preprocess", data_set, *self._problem(name)], SCORERS)

    def train(self, name: str) -> set[Path]:
        if not (run := self.profile.params.runs.get(name)):
            return set()
        task, optimiser = f"pointerlab.{run.domain}.models.task", run.training.optimiser_path or ""
        roots = ["pointerlab.pipeline.train", task, optimiser, self._network(name), *self._problem(run.data)]
        return self._reached(roots, (*SCORERS, TOUR_SOLVERS))

    def evaluate(self, name: str) -> set[Path]:
        run, data = self.profile.params.entries[name], self.profile.data_of(name)
        roots = [f"pointerlab.pipeline.evaluate_{run.domain}", *self._problem(run.data)]
        if isinstance(run, SolverRun):
            return self._reached([*roots, "pointerlab.pipeline.solve"], (TSPLIB,))
        if "tenfold" in run.further_tests:
            roots.append(type(data).__module__)
        unused = (TOUR_SOLVERS,) if getattr(data, "tsplib", None) else (TOUR_SOLVERS, TSPLIB)
        return self._reached([*roots, "pointerlab.pipeline.evaluate", self._network(name)], unused)

    def record(self, name: str) -> set[Path]:
        """Its trace runs the code of all three stages before it."""
        made = self.preprocess(self.profile.params.entries[name].data) | self.train(name)
        return made | self.evaluate(name) | self._reached(["pointerlab.pipeline.record"], ("training",))

    def report(self) -> set[Path]:
        problems = [module for data in self.profile.params.data for module in self._problem(data)]
        texts = {path for end in ("csv", "md", "html") for path in self.package.glob(f"reporting/**/*.{end}")}
        return texts | self._reached(["pointerlab.pipeline.report", *problems], (TOUR_SOLVERS,))

    def code(self, name: str) -> Code:
        """For the metric file, where training's hash covers the making of its data too."""
        training = self.preprocess(self.profile.params.entries[name].data) | self.train(name)
        return Code(train=self.hash(training), evaluate=self.hash(self.evaluate(name)))

    def listing(self, files: Iterable[Path]) -> str:
        names = sorted(file.relative_to(self.package).as_posix() for file in files)
        return "".join(f"{self._digest(self.package / name)}  {name}\n" for name in names)

    def hash(self, files: Iterable[Path]) -> str:
        return hashlib.sha256(self.listing(files).encode()).hexdigest()

    def _problem(self, data: str) -> list[str]:
        problem = getattr(self.profile.params.data[data], "problem", None)
        return [PROBLEMS.modules[problem]] if problem else []

    def _network(self, run: str) -> str:
        problem = getattr(self.profile.data_of(run), "problem", "")
        return self.profile.params.runs[run].model.network_path(problem)

    def _reached(self, modules: list[str], left_out: tuple[str, ...]) -> set[Path]:
        skipped = tuple(f"pointerlab.{name}." for name in (*NO_EFFECT, *left_out))
        found = set[Path]()
        while modules:
            module = modules.pop().partition(":")[0]
            if not f"{module}.".startswith(skipped) and (file := self._file(module)) and file not in found:
                found.add(file)
                modules += [*self._imports(file), module.rpartition(".")[0]]
        # An `__init__.py` with only a docstring does nothing.
        return {file for file in found if file.name != "__init__.py" or self._imports(file)}

    def _file_of(self, module: str) -> Path | None:
        package, *parts = module.split(".")
        path = self.package.joinpath(*parts)
        files = path / "__init__.py", path.with_suffix(".py")
        return next(filter(Path.is_file, files), None) if package == "pointerlab" else None

    def _imports_of(self, file: Path) -> list[str]:
        package = ["pointerlab", *file.parent.relative_to(self.package).parts]
        try:
            return list(_imported(ast.parse(read_text(file)), package))
        except SyntaxError as error:
            raise InputError(file, error.lineno, f"not valid Python: {error.msg}") from error


def _imported(node: ast.AST, package: list[str]) -> Iterator[str]:
    """Every name that may be a module, also in functions, but not those imported for type checks."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        parents = package[: len(package) + 1 - node.level] if node.level else []
        module = ".".join([*parents, *filter(None, [node.module])])
        yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
    elif not (isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imported(child, package)


def write_listings(profile: Profile) -> None:
    sources, params, listed = Sources(profile), profile.params, listed_downloads()
    downloads = "".join(f"{listed[name].sha256}  {name}\n" for name in downloads_of(profile))
    texts = {"download": downloads or "Nothing to download.\n", "report": sources.listing(sources.report())}
    texts |= {f"preprocess/{name}": sources.listing(sources.preprocess(name)) for name in params.data}
    texts |= {f"record/{name}": sources.listing(sources.record(name)) for name in params.entries}
    for name, run in params.runs.items():
        texts[f"train/{name}"] = sources.listing(sources.train(name))
        # DVC cannot watch a parameter that may be absent.
        further = f"further_tests: {json.dumps(run.further_tests)}\n"
        texts[f"evaluate/{name}"] = further + sources.listing(sources.evaluate(name))
    for stage, text in texts.items():
        write_atomically(profile.artifacts / "code" / f"{stage}.txt", text)
