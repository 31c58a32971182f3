import json
import os
import subprocess

import pytest

from pointerlab.pipeline.profile import Profile
from pointerlab.runner.repair import repair

LOCK = "schema: '2.0'\nstages:\n  report:\n    cmd: x\n    outs:\n    - path: results.csv\n      size: 120\n"


@pytest.fixture
def profile(tmp_path, small_params):
    (tmp_path / "params.yaml").write_text(small_params)
    (tmp_path / ".dvc/tmp").mkdir(parents=True)
    return Profile.at(tmp_path)


def test_the_locks_of_a_killed_process_go_and_those_of_a_live_one_stay(profile):
    locks = profile.root / ".dvc/tmp/rwlock"
    with subprocess.Popen(["sleep", "60"]) as process:
        locks.write_text(json.dumps({"write": {"model": {"pid": process.pid, "cmd": "dvc"}}}))
        repair(profile)
        stayed = locks.exists()
        process.kill()
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        repair(profile)
        assert (stayed, locks.exists()) == (True, False)


def test_a_lock_cut_off_inside_an_entry_is_restored_and_a_conflict_is_left(profile):
    lock = profile.folder / "dvc.lock"
    lock.write_text(LOCK)
    repair(profile)
    for length in range(0, len(LOCK), 3):
        lock.write_text(LOCK[:length])
        repair(profile)
        assert lock.read_text() == LOCK
    lock.write_text(f"<<<<<<< ours\n{LOCK}=======\n")
    repair(profile)
    assert lock.read_text().startswith("<<<<<<<")
