"""The error browser: each run's worst predictions. It quotes the corpora, so it is never committed."""

from collections.abc import Mapping
from pathlib import Path

from pointerlab.common.files import read_json, write_atomically
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.reporting.outcome import Outcome
from pointerlab.reporting.page import render


def write_browser(folder: Path, predictions: Path, outcomes: Mapping[str, Outcome]) -> None:
    """For the runs whose predictions are on this machine."""
    pages = {}
    for run, outcome in outcomes.items():
        for seed in outcome.seeds:
            if (file := predictions / run / f"seed{seed}" / "worst.json").exists():
                name, splits, problem = (
                    f"{run}-seed{seed}.html",
                    read_json(file),
                    PROBLEMS.get(outcome.scorer),
                )
                write_atomically(
                    folder / name,
                    render("errors", title=f"{run}, seed {seed}", splits=splits, problem=problem),
                )
                pages[name] = {
                    "run": run,
                    "seed": seed,
                    "outcome": outcome,
                    "cases": sum(map(len, splits.values())),
                }
    write_atomically(folder / "index.html", render("error_index", title="Worst predictions", pages=pages))
    for stale in {path.name for path in folder.glob("*-seed*.html")} - pages.keys():
        (folder / stale).unlink()
