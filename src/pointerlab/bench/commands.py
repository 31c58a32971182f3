"""End-to-end timings of commands, including start-up."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from pointerlab.bench.data import QUESTIONS, downloaded, places
from pointerlab.bench.work import Done, Work
from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import write_lines

PROJECT = Path.cwd()
"""Where `bench` was started. This module is imported before a case moves to its own folder."""


def command(*arguments: str | Path, typed: str = "", items: int = 1, unit: str = "calls") -> Work:
    def once() -> Done:
        argv = [sys.executable, "-m", "pointerlab", *map(str, arguments)]
        finished = subprocess.run(argv, input=typed, capture_output=True, text=True)
        if finished.returncode:
            output = finished.stdout + finished.stderr
            raise PointerlabError(f"pointerlab {arguments[0]} failed: {output}".strip())
        return Done(items)

    return Work(unit, once, warm_ups=1 if items == 1 else 0)


def score_smd() -> Work:
    from pointerlab.dialogue.data.corpus import corpus_lines
    from pointerlab.dialogue.data.kvret import read_kvret
    from pointerlab.dialogue.data.sets.smd import SmdData

    files = downloaded(SmdData(source="smd"))
    dialogues = read_kvret(files["test"], files["entities"])
    write_lines(Path("gold.txt"), corpus_lines(dialogues))
    write_lines(Path("echo.txt"), (" ".join(turn.user) for dialogue in dialogues for turn in dialogue.turns))
    return command("score", "smd", "gold.txt", "echo.txt", "--entities", files["entities"])


def score_tsp() -> Work:
    from pointerlab.geometry.data.sets.points import PointData

    gold = downloaded(PointData(source="points", problem="tsp", n=10))["n10.txt"]
    return command("score", "tsp", gold, gold)


def on_paper_reports(name: str, *arguments: str) -> Work:
    """Runs on a copy of the reports, so that the project's files are not changed."""
    if not (PROJECT / "reports" / "paper").is_dir():
        raise PointerlabError(f"timing `{name}` needs reports/paper; run this in the project's folder")
    for folder in "reports", "profiles":
        shutil.copytree(PROJECT / folder, folder)
    for file in "dvc.yaml", "params.yaml":
        shutil.copy(PROJECT / file, file)
    return command(name, "--profile", "paper", *arguments)


def first_reply() -> Work:
    Path("kb.json").write_text(json.dumps(places(200)))
    return command("chat", "--model", "smd", "--kb", "kb.json", typed=QUESTIONS[0])


def solve(problem: str, count: int) -> Work:
    np.save("points.npy", np.random.default_rng(0).random((count, 50, 2)))
    return command("solve", problem, "points.npy", items=count, unit="instances")


def on_dialogues(*arguments: str, count: int = 2000) -> Work:
    """The file is `dialogues.jsonl`, with typed text and eight KB rows a dialogue."""
    reply = {"role": "assistant", "content": "Place 3 is 4 miles away."}
    messages = [message for text in QUESTIONS for message in ({"role": "user", "content": text}, reply)]
    write_lines(Path("dialogues.jsonl"), [json.dumps({"messages": messages, "kb": places(8)})] * count)
    return command(*arguments, items=count * len(QUESTIONS), unit="turns")
