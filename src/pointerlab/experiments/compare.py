"""Two systems on one test: each metric's difference with its interval, and the examples that changed most."""

import glob
import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.common.files import sha256_of
from pointerlab.common.tally import Tally
from pointerlab.experiments.revisions import export
from pointerlab.experiments.scoring import score_file
from pointerlab.reporting.bootstrap import Interval, redraw
from pointerlab.reporting.cells import in_order
from pointerlab.reporting.details import read_details
from pointerlab.reporting.records import read_record
from pointerlab.reporting.scorers import summariser

RUN = re.compile(r"(?P<run>.+?)(?:@(?P<seeds>\d+(?:,\d+)*))?")


@dataclass(frozen=True)
class Side:
    task: str
    """The TASK of `pointerlab score`."""
    test: str
    """The hash of its gold file."""
    tallies: list[Tally]
    """One for each seed or file."""
    gold: list[str]
    predicted: list[str]
    """From the first seed or file. Both are empty if the run's predictions are not on this machine."""
    split: str = ""


class Difference(NamedTuple):
    a: float
    b: float
    interval: Interval


def side_of_files(names: str, task: str, gold: Path, entities: Path | None) -> Side:
    """`names` is a file, a comma-separated list of files, or a glob pattern."""
    parts = [names] if Path(names).exists() else names.split(",")
    files = [file for part in parts for file in _matching(part)]
    scored = [score_file(task, gold, file, entities) for file in files]
    return Side(task, "", [part.tally for part in scored], scored[0].gold, scored[0].predicted)


def _matching(pattern: str) -> list[Path]:
    """With no match, returns the pattern itself, so that reading it reports the error."""
    found = [] if Path(pattern).exists() else glob.glob(pattern)  # noqa: PTH207
    return list(map(Path, sorted(found) or [pattern]))


def side_of_run(name: str, profile: str, split: str | None) -> Side:
    """`name` is RUN, PROFILE/RUN or a sweep's folder. It may start with REV: and end in seeds, as in @1,2."""
    parts = RUN.fullmatch(name)
    run, chosen_seeds = parts.group("run", "seeds") if parts else ("", None)
    revision = ""
    if (sweep := Path(run).resolve()).joinpath("best.json").is_file():
        record_file, details_file = sweep / "best.json", sweep / "best.npz"
        artifacts, outputs = sweep.parent.parent, sorted(sweep.iterdir())
    else:
        revision, _, path = run.rpartition(":")
        other_profile, slash, stem = path.rpartition("/")
        profile = other_profile if slash else profile
        record_file = Path("reports", profile, "runs", f"{stem}.json")
        details_file = Path("reports", profile, "details", f"{stem}.npz")
        artifacts = Path("artifacts", profile)
        outputs = [artifacts]
    hint = f"there is no {record_file}" + (f" in {revision}" if revision else "")
    if Path(name).is_file():
        hint, revision = "a file of predictions needs --task and --gold", ""
    with tempfile.TemporaryDirectory() as folder:
        if revision:
            record_file = export(revision, record_file, Path(folder))
            details_file = export(revision, details_file, Path(folder))
        if not record_file.is_file():
            raise PointerlabError(f"{name} is not a finished run or sweep: {hint}")
        record, by_split = read_record(record_file), read_details(details_file).tallies
    if not split:
        split = "test" if "test" in by_split else max(by_split, key=lambda own: in_order((own,), ("split",)))
    if split not in by_split:
        raise PointerlabError(f"{name} was tested on {', '.join(by_split)}, not on {split}")
    by_seed = by_split[split]
    seeds = list(dict.fromkeys(map(int, chosen_seeds.split(",")))) if chosen_seeds else list(by_seed)
    if missing := set(seeds) - by_seed.keys():
        raise PointerlabError(f"{run} has the seeds {list(by_seed)}, not {min(missing)}")
    tallies = [by_seed[seed] for seed in seeds]
    side = Side(record.scorer, record.data.get(f"{split}.txt", ""), tallies, [], [], split)
    saved = (folder / "predictions" / record.run / f"seed{seeds[0]}" / f"{split}.txt" for folder in outputs)
    return _with_texts(side, artifacts / "data", list(filter(Path.is_file, saved)))


def _with_texts(side: Side, data: Path, saved: list[Path]) -> Side:
    """Add the texts of the prediction file whose scores match the side's. Other files may be stale."""
    gold = next((file for file in data.glob(f"*/{side.split}.txt") if sha256_of(file) == side.test), None)
    if not gold:
        return side
    for predictions in saved:
        try:
            scored = score_file(side.task, gold, predictions)
        except InputError:
            continue
        if all(np.allclose(scored.tally[k], values, atol=1e-4) for k, values in side.tallies[0].items()):
            return replace(side, gold=scored.gold, predicted=scored.predicted)
    return side


def differences(a: Side, b: Side) -> dict[str, Difference]:
    """B − A. A metric that is `FAIL` on either side is left out."""
    if (a.task, a.test) != (b.task, b.test):
        raise PointerlabError("the two were not tested on the same examples, so they cannot be paired")
    first, second = redraw([a.tallies, b.tallies], summariser(a.task))
    return {m: Difference(first[m][0], second[m][0], Interval.of(second[m] - first[m])) for m in first}


def changed_most(a: Side, b: Side, count: int) -> list[tuple[int, float, float]]:
    """(index, quality in A, quality in B) of the `count` largest gains, then of the largest losses."""
    before, after = (np.mean([_quality(tally) for tally in side.tallies], 0) for side in (a, b))
    change = (after - before).round(5)
    gains = [index for index in np.argsort(-change, kind="stable")[:count].tolist() if change[index] > 0]
    losses = [index for index in np.argsort(change, kind="stable")[:count].tolist() if change[index] < 0]
    return [(index, before[index], after[index]) for index in gains + losses]


def _quality(tally: Tally) -> Array:
    """A per-example score that is 1 for a correct prediction, and lower for a worse one."""
    if "f1" in tally:
        words = 2 * tally["matched1"] / (tally["predicted1"] + tally["gold_length"])
        return np.asarray((np.where(tally["with_gold"], tally["f1"], ~tally["invents"]) + words) / 2)
    if "gap" in tally:
        return 1 - tally["gap"]
    shares = [tally[name] * 1.0 for name in ("exact", "right", "covered", "coverage") if name in tally]
    return np.asarray(np.mean(shares, 0))
