"""Mending what a kill or a full disk leaves of the files that DVC rewrites in place."""

import re
from contextlib import suppress
from pathlib import Path

import psutil
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from pointerlab.common.console import say
from pointerlab.common.files import write_atomically
from pointerlab.pipeline.profile import Profile


def keep_lock_copy(profile: Profile) -> None:
    lock = profile.folder / "dvc.lock"
    if lock.exists() and _is_whole(text := lock.read_text()):
        write_atomically(_copy_of_lock(profile), text)


def repair(profile: Profile) -> None:
    """Only what is surely cut off: a lock with merge conflicts, say, is left for DVC to report."""
    in_use = profile.root / ".dvc" / "tmp" / "rwlock"
    if in_use.exists() and not any(map(_is_alive, re.findall(r'"pid": (\d+)', in_use.read_text()))):
        in_use.unlink()
    lock, copy = profile.folder / "dvc.lock", _copy_of_lock(profile)
    if lock.exists() and copy.exists() and not _is_whole(text := lock.read_text()) and "<<<<<<<" not in text:
        say(f"{lock} was cut off; going on from its last whole copy.")
        write_atomically(lock, copy.read_bytes())
    keep_lock_copy(profile)


def _is_alive(pid: str) -> bool:
    """DVC takes a killed process for a live one until it is reaped, which in a container may be never."""
    with suppress(psutil.NoSuchProcess):
        return bool(psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE)
    return False


def _copy_of_lock(profile: Profile) -> Path:
    return profile.artifacts / "last-whole-lock.yaml"


def _is_whole(text: str) -> bool:
    """DVC ends each stage's entry with the size of a file or the number of files in a folder."""
    last_key = text.rstrip().rpartition("\n")[2].split(":")[0].strip()
    with suppress(YAMLError):
        return text.endswith("\n") and last_key in ("size", "nfiles") and bool(YAML(typ="safe").load(text))
    return False
