import json
import subprocess
import sys

import pytest

from pointerlab.bench.run import cases_matching
from pointerlab.bench.work import Done, Work, rates
from pointerlab.common.errors import PointerlabError


def test_a_rate_leaves_out_the_warm_up():
    calls = []
    work = Work("items", lambda: calls.append(0) or Done(10, 40), warm_ups=3)
    assert rates(work, seconds=5, clock=lambda: 2 * len(calls)) == (5, 20)
    assert len(calls) == 6


def test_an_unknown_case_is_refused():
    assert cases_matching(["ptrnet-hull*-train"]) == ["ptrnet-hull50-train", "ptrnet-hull5-50-train"]
    with pytest.raises(PointerlabError, match="no case matches 'hul'"):
        cases_matching(["hul"])


def test_json_is_all_that_is_printed():
    command = [sys.executable, "-m", "pointerlab", "bench", "command-help", "--seconds", "0", "--json"]
    results = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert list(results) == ["command-help"]
    assert min(results["command-help"]["per_second"], results["command-help"]["peak_memory_mb"]) > 0
