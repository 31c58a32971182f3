import dataclasses
import sys

import pytest

from pointerlab.common.locking import exclusive
from pointerlab.runner import scheduler
from pointerlab.runner.scheduler import Scheduler, Step


@pytest.fixture
def run(tmp_path):
    with exclusive(tmp_path / "lock") as lock:
        yield lambda steps, jobs: Scheduler(tmp_path, tmp_path / "logs", jobs, lock).run(steps)


def step(name, *after, code="pass", seconds=1):
    script = f"import os, time\nopen('order', 'a').write('{name}')\n{code}"
    return Step(name, [sys.executable, "-c", script], list(after), seconds)


def test_the_longest_chain_goes_first_and_a_failure_stops_only_what_needs_it(run, tmp_path):
    steps = [
        step("a", seconds=3),
        step("b"),
        step("c", "b", seconds=9),
        step("g", "c"),
        step("d", code="exit(1)"),
        step("e", "d"),
        step("f", "e", seconds=3),
    ]
    assert run(steps, jobs=1) == ["d"]
    assert (tmp_path / "order").read_text() == "bcgda"


def test_steps_of_one_group_never_overlap(run, tmp_path):
    steps = [step(name, code=f"time.sleep(0.2); open('order', 'a').write('{name}')") for name in "ab"]
    assert run([dataclasses.replace(own, group="run") for own in steps], jobs=2) == []
    assert (tmp_path / "order").read_text() == "aabb"


def test_steps_run_side_by_side_with_their_time_left(run, monkeypatch, capsys):
    monkeypatch.setattr(scheduler, "SECONDS_BETWEEN_UPDATES", 0)
    meet = """
print('600 s left', flush=True)
for _ in range(3000):
    time.sleep(0.01)
    if len(open('order').read()) == 2:
        time.sleep(0.3)
        exit(0)
exit(1)
"""
    assert run([step("a", code=meet), step("b", code=meet)], jobs=2) == []
    assert "[0/2] running: a, b; about 10 min left" in capsys.readouterr().err
