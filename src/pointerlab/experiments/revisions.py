"""Files as they were in a git revision or a DVC experiment."""

import subprocess
from pathlib import Path

from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import write_atomically


def export(revision: str, file: Path, folder: Path) -> Path:
    """Copy `file` of that revision into `folder`. If the revision lacks it, the copy does not exist."""
    if content := _git("show", f"{_commit_of(revision)}:./{file.as_posix()}"):
        write_atomically(folder / file.name, content)
    return folder / file.name


def _commit_of(revision: str) -> str:
    if commit := _git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"):
        return commit.decode().strip()
    # DVC keeps an experiment as a git reference that ends in its name.
    listed = _git("for-each-ref", "--format=%(objectname:short) %(refname:lstrip=4)", "refs/exps").decode()
    commits = [line.split()[0] for line in listed.splitlines() if line.split()[1:] == [revision]]
    if not commits:
        raise PointerlabError(f"there is no git revision or DVC experiment {revision!r}")
    if len(commits) > 1:
        raise PointerlabError(f"several experiments are named {revision}; choose from {', '.join(commits)}")
    return commits[0]


def _git(*arguments: str) -> bytes:
    finished = subprocess.run(["git", *arguments], capture_output=True)
    return b"" if finished.returncode else finished.stdout
