"""Commands from start to exit."""

import shutil
import subprocess
import sys
from pathlib import Path

from pointerlab.bench.work import Done, Work
from pointerlab.errors import PointerlabError


def command(*arguments: str | Path) -> Work:
    def once() -> Done:
        finished = subprocess.run(
            [sys.executable, "-m", "pointerlab", *arguments], capture_output=True, text=True
        )
        if finished.returncode:
            raise PointerlabError(
                f"pointerlab {arguments[0]} failed: {finished.stdout}{finished.stderr}".strip()
            )
        return Done(1)

    return Work("calls", once, in_child_process=True)


def score_smd() -> Work:
    from pointerlab.bench.data import corpus_named, downloaded
    from pointerlab.dialogue.corpus import corpus_lines
    from pointerlab.dialogue.kvret import read_kvret
    from pointerlab.files import write_lines

    files = downloaded(corpus_named("smd"))
    dialogues = read_kvret(files["test"], files["entities"])
    write_lines(Path("gold.txt"), corpus_lines(dialogues))
    write_lines(Path("echo.txt"), (" ".join(turn.user) for dialogue in dialogues for turn in dialogue.turns))
    return command("score", "smd", "gold.txt", "echo.txt", "--entities", files["entities"])


def score_tsp() -> Work:
    from pointerlab.bench.data import downloaded
    from pointerlab.pipeline.params import PointData

    gold = downloaded(PointData(source="points", problem="tsp", n=10))["n10"]
    return command("score", "tsp", gold, gold)


def on_a_copy_of_core(project: Path, name: str) -> Work:
    if not (project / "reports" / "core").is_dir():
        raise PointerlabError(f"timing `{name}` needs reports/core; run this in the project's folder")
    shutil.copytree(project / "reports" / "core", "reports/core")
    for file in "dvc.yaml", "params.yaml":
        shutil.copy(project / file, file)
    return command(name)
