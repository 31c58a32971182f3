import re
import subprocess
import sys

import pytest

from pointerlab.common.errors import PointerlabError
from pointerlab.experiments.space import parse_space, search


def tried(options, trials, merit=lambda values: 0.0):
    seen = []
    search(parse_space(options), trials, lambda settings: seen.extend(settings) or list(map(merit, settings)))
    return seen


def test_a_grid_has_every_combination_once():
    assert tried(["width=64, 128,64", "training.learning_rate=1e-3", "write_states=true,false"], None) == [
        {"model.width": width, "training.learning_rate": 0.001, "model.write_states": states}
        for width in (64, 128)
        for states in (True, False)
    ]


def test_a_search_closes_in_and_repeats_itself_so_that_it_can_continue():
    def merit(values):
        return None if values["model.width"] == 9 else -abs(values["model.dropout"] - 0.3)

    settings = tried(["dropout=0.0:1", "width=8:64:log"], 40, merit)
    # Blind draws from 0 to 1 would miss 0.3 by a median of 0.25.
    assert sorted(abs(s["model.dropout"] - 0.3) for s in settings[20:])[10] < 0.15
    assert {type(s["model.width"]) for s in settings} == {int}
    assert tried(["dropout=0.0:1", "width=8:64:log"], 20, merit) == settings[:20]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["width"], "--try takes each model or training parameter once"),
        (["width=1", "model.width=2"], "once"),
        (["data.n=5"], "model or training parameter"),
        (["dropout=0.5:0.1"], "from a lower number"),
        (["dropout=0.1:0.5"], "a range needs --trials"),
        ([f"{name}=1,2,3,4,5,6" for name in "abcd"], "1,296 combinations"),
    ],
)
def test_a_bad_space_is_refused(options, message):
    with pytest.raises(PointerlabError, match=re.escape(message)):
        tried(options, None)


def test_ray_is_imported_only_for_a_cluster():
    probe = "import sys, pointerlab.experiments.sweep, pointerlab.pipeline.train; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True)
    assert not {"ray", "torch"} & set(loaded.stdout.split())
