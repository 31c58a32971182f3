"""Two systems on one test: each metric's difference with its interval, and the examples that changed most."""

import glob
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pointerlab.arrays import Array
from pointerlab.bootstrap import Interval, redraw
from pointerlab.errors import PointerlabError
from pointerlab.files import sha256_of
from pointerlab.reporting.cells import in_order
from pointerlab.reporting.details import read_details, summariser
from pointerlab.reporting.records import read_record
from pointerlab.scoring import score_file
from pointerlab.tally import Tally

RUN = re.compile(r"(?P<run>.+?)(?:@(?P<seeds>\d+(?:,\d+)*))?")


@dataclass(frozen=True)
class Side:
    task: str
    """As `score` names it."""
    test: str
    """The hash of its gold file."""
    tallies: list[Tally]
    """One for each seed or file."""
    gold: list[str]
    predicted: list[str]
    """Of the first seed or file. Both are empty for a run that was not made on this machine."""
    split: str = ""


class Difference(NamedTuple):
    a: float
    b: float
    interval: Interval


def side_of_files(names: str, task: str, gold: Path, entities: Path | None) -> Side:
    """`names` is a file, or several between commas, or a pattern."""
    parts = [names] if Path(names).exists() else names.split(",")
    files = [file for part in parts for file in _matching(part)]
    scored = [score_file(task, gold, file, entities) for file in files]
    return Side(task, "", [part.tally for part in scored], scored[0].gold, scored[0].predicted)


def _matching(pattern: str) -> list[Path]:
    """With no match, the name itself, whose reader then says what is wrong."""
    found = [] if Path(pattern).exists() else glob.glob(pattern)  # noqa: PTH207
    return list(map(Path, sorted(found) or [pattern]))


def side_of_run(name: str, profile: str, split: str | None) -> Side:
    """`name` is RUN, PROFILE/RUN or a sweep's folder, and may end in seeds, as in @1,2."""
    wanted = RUN.fullmatch(name)
    run = wanted["run"] if wanted else ""
    profile, _, bare = run.rpartition("/") if "/" in run else (profile, "", run)
    metric_file, details_file = (
        Path("reports", profile, "runs", f"{bare}.json"),
        Path("reports", profile, "details", f"{bare}.npz"),
    )
    if is_sweep := Path(run, "best.json").is_file():
        metric_file, details_file = Path(run, "best.json"), Path(run, "best.npz")
    if not (wanted and metric_file.is_file()):
        hint = (
            "a file of predictions needs --task and --gold"
            if Path(name).is_file()
            else f"there is no {metric_file}"
        )
        raise PointerlabError(f"{name} is not a finished run or sweep: {hint}")
    record, tallies = read_record(metric_file), read_details(details_file).tallies
    split = split or (
        "test" if "test" in tallies else max(tallies, key=lambda name: in_order((name,), ("split",)))
    )
    if split not in tallies:
        raise PointerlabError(f"{name} was tested on {', '.join(tallies)}, not on {split}")
    seeds = (
        list(dict.fromkeys(map(int, wanted["seeds"].split(",")))) if wanted["seeds"] else list(tallies[split])
    )
    if missing := set(seeds) - tallies[split].keys():
        raise PointerlabError(f"{run} has the seeds {list(tallies[split])}, not {min(missing)}")
    task = record.task.removeprefix("sim-")
    task = task if task in ("smd", "hull", "delaunay", "tsp") else "babi"
    side = Side(
        task, record.data.get(f"{split}.txt", ""), [tallies[split][seed] for seed in seeds], [], [], split
    )
    artifacts = (
        Path(run).parents[1] if is_sweep and len(Path(run).parents) > 1 else Path("artifacts", profile)
    )
    saved = (Path(run) if is_sweep else artifacts).glob(
        f"{'*/' * is_sweep}predictions/{record.run}/seed{seeds[0]}/{split}.txt"
    )
    gold = next(
        (file for file in artifacts.glob(f"data/*/{split}.txt") if sha256_of(file) == side.test), None
    )
    if gold and (predictions := next(saved, None)):
        scored = score_file(task, gold, predictions)
        # Predictions left by an earlier run of this name are not this run's.
        if all(
            np.allclose(scored.tally[column], values, atol=1e-4) for column, values in side.tallies[0].items()
        ):
            return Side(task, side.test, side.tallies, scored.gold, scored.predicted, split)
    return side


def differences(a: Side, b: Side) -> dict[str, Difference]:
    """B − A. A metric that is `FAIL` on either side is left out."""
    if (a.task, a.test) != (b.task, b.test):
        raise PointerlabError("the two were not tested on the same examples, so they cannot be paired")
    first, second = redraw([a.tallies, b.tallies], summariser(a.task))
    return {m: Difference(first[m][0], second[m][0], Interval.of(second[m] - first[m])) for m in first}


def changed_most(a: Side, b: Side, count: int) -> list[tuple[int, float, float]]:
    """Examples with their quality on each side: up to `count` gains, then as many losses."""
    before, after = (np.mean([_quality(tally) for tally in side.tallies], 0) for side in (a, b))
    change = (after - before).round(5)
    picks = [
        i
        for sign in (-1, 1)
        for i in np.argsort(sign * change, kind="stable")[:count].tolist()
        if sign * change[i] < 0
    ]
    return [(index, before[index], after[index]) for index in picks]


def _quality(tally: Tally) -> Array:
    """1 for a right prediction, and less the worse it is."""
    if "f1" in tally:
        words = 2 * tally["matched1"] / (tally["predicted1"] + tally["gold_length"])
        return np.asarray((np.where(tally["with_gold"], tally["f1"], ~tally["invents"]) + words) / 2)
    if "gap" in tally:
        return 1 - tally["gap"]
    shares = [tally[name] * 1.0 for name in ("exact", "right", "covered", "coverage") if name in tally]
    return np.asarray(np.mean(shares, 0))
