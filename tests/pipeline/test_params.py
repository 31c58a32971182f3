import re
from pathlib import Path

import pytest

from pointerlab.common.errors import PointerlabError
from pointerlab.pipeline.download import downloads_of
from pointerlab.pipeline.profile import Profile, in_rotation

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hops: 1", "hopps: 1", "params.yaml:13: runs.talk.model.hopps: unknown parameter"),
        (
            "hops: 1",
            "hops: '1'",
            "params.yaml:13: runs.talk.model.hops: Input should be a valid integer, but is '1'",
        ),
        ("hops: 1", "hops: true", "runs.talk.model.hops: Input should be a valid integer"),
        ("hops: 1", "hops: 0", "runs.talk.model.hops: Input should be greater than 0"),
        ("2e-2", ".nan", "runs.talk.training.learning_rate: Input should be a finite number"),
        ("epochs: 8, ", "", "params.yaml:14: runs.talk.training.epochs: Field required"),
        ("decoding: {}", "decoding: {}\n    seed: 3", "params.yaml:16: runs.talk.seed: unknown parameter"),
        ("root: .", "root: .\nepochs: 3", "params.yaml:4: epochs: unknown parameter"),
        ("seeds: [1]", "seeds: [1, 1]", "runs.talk.seeds: a number is listed twice"),
        ("data: talk", "data: chat", "runs.talk.data: chat is not one of talk, points"),
        ("data: talk", "data: points", "runs.talk.data: points is not dialogue data"),
        ("up_to: 6", "up_to: 61", "data.points: exact tours are computed only up to n = 60"),
        ("problem: tsp", "problem: hull, teacher: a1", "the solvers of hull are optimal, not a1"),
        ("problem: tsp", "problem: hull", "solvers.greedy: points is not a data set of tours"),
        ("algorithm: a1", "algorithm: a1, sizes: [5]", "solvers.greedy: points tests only the sizes [6]"),
        ("{greedy:", "{tour:", "solvers.tour: a run has the same name"),
        ("name: ptrnet", "name: lstm", "runs.tour: lstm trains and is tested on one n only"),
        (
            "name: glmp",
            "name: gmlp",
            "params.yaml:13: runs.talk.model: name must be one of glmp, glmp-plus, gmn",
        ),
        (
            "source: simulator",
            "source: camera",
            "params.yaml:6: data.talk: source must be one of babi, simulator, smd",
        ),
        (
            "problem: tsp",
            "problem: knot",
            "data.points.problem: must be one of delaunay, hull, tsp, but is 'knot'",
        ),
        ("root: .", "root: .\noutdated: [walk]", "outdated: there is no run walk"),
        ("name: glmp", "name: qrn", "params.yaml:13: runs.talk.model.hops: unknown parameter"),
        ("domain: geometry", "domain: maths", "runs.tour: Input tag 'maths' found using 'domain'"),
        ("  tour:", "  tour; ls:", "runs.tour; ls: String should match pattern"),
        ("profile: core", "profile: offline", "profile: must be core, not offline"),
        ("{beam: 2}", "{beam: 2, beam: 3}", "params.yaml:22: not valid YAML: found duplicate key"),
    ],
)
def test_a_bad_parameter_is_refused_by_name(tmp_path, small_params, old, new, message):
    (tmp_path / "params.yaml").write_text(small_params.replace(old, new, 1))
    with pytest.raises(PointerlabError, match=re.escape(message)):
        Profile.at(tmp_path)


def test_two_runs_for_one_cell_need_a_label(tmp_path, small_params):
    small_params = small_params.removesuffix("bundled: {}\n")
    again = small_params[small_params.index("  tour:") :].replace("tour:", "wider:")
    (tmp_path / "params.yaml").write_text(small_params + again)
    with pytest.raises(PointerlabError, match=r"runs\.wider fills the same cells as runs\.tour"):
        Profile.at(tmp_path)
    (tmp_path / "params.yaml").write_text(small_params + again + "    label: ptrnet-wide\n")
    assert Profile.at(tmp_path).params.runs["wider"].label == "ptrnet-wide"


def test_patterns_pick_runs(tmp_path, small_params):
    (tmp_path / "params.yaml").write_text(small_params)
    profile = Profile.at(tmp_path)
    assert [profile.runs_matching(p) for p in (None, "ou", "ta*", "tour,talk")] == [
        ["talk", "tour", "greedy"],
        ["tour"],
        ["talk"],
        ["talk", "tour"],
    ]
    with pytest.raises(PointerlabError, match="no run matches 'hull'"):
        profile.runs_matching("hull")


def test_the_profiles_share_no_output_and_only_the_long_ones_may_be_outdated(monkeypatch):
    monkeypatch.chdir(ROOT)
    core, offline, paper, beyond = profiles = list(map(Profile.named, ("core", "offline", "paper", "beyond")))
    assert len({folder for profile in profiles for folder in (profile.artifacts, profile.reports)}) == 8
    assert (offline.params.published, downloads_of(offline)) == ("none", [])
    assert core.params.outdated == offline.params.outdated == []

    def own_models(profile):
        return {run.model.name for run in profile.params.runs.values() if run.model.name.endswith("-plus")}

    assert not own_models(paper) and own_models(offline) == own_models(beyond) == {"glmp-plus", "ptrnet-plus"}


def test_a_whole_name_picks_one_run_and_a_rotation_covers_all():
    paper = Profile.at(ROOT / "profiles" / "paper")
    assert paper.runs_matching("babi1-glmp-k1") == ["babi1-glmp-k1"]
    runs = paper.runs_matching(None)
    turns = [in_rotation(runs, turn) for turn in range(2970, 2970 + -(-len(runs) // 4))]
    assert sorted(run for turn in turns for run in turn) == sorted(runs)
    assert max(map(len, turns)) == 4


def test_the_papers_own_recipes_can_be_chosen(tmp_path, small_params):
    """As docs/parameters.md gives them."""
    recipes = re.findall(
        r"^ +(?:model|training): .*$", (ROOT / "docs/parameters.md").read_text(), re.MULTILINE
    )
    lines = iter(recipes[-4:])
    (tmp_path / "params.yaml").write_text(
        re.sub(r" +(model|training): .*", lambda _: next(lines), small_params)
    )
    talk, tour = Profile.at(tmp_path).params.runs.values()
    assert (talk.training.floor, tour.training.optimiser, tour.training.learning_rate) == (0.1, "sgd", 1)
