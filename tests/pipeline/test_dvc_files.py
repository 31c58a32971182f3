"""The copies of `dvc.yaml` and of the stages' script."""

from pathlib import Path

import pytest
from ruamel.yaml import YAML

from pointerlab.pipeline.profile import Profile

ROOT = Path(__file__).parents[2]
TEMPLATE = ROOT / "src/pointerlab/template"


def read(path):
    return YAML(typ="safe").load(path)


@pytest.mark.parametrize("folder", [ROOT, *sorted(ROOT.glob("profiles/*"))], ids=lambda folder: folder.name)
def test_each_profile_has_a_real_copy_of_the_stages_that_lists_its_seeds(folder):
    copy = read(folder / "dvc.yaml")
    assert not (folder / "dvc.yaml").is_symlink() and copy["stages"] == read(ROOT / "dvc.yaml")["stages"]
    listed = [(job["run"], job["seed"]) for job in copy["vars"][0]["further_seeds"].values()]
    assert listed == [
        (name, seed) for name, run in Profile.at(folder).params.runs.items() for seed in run.seeds[1:]
    ]


def test_a_new_project_has_the_same_stages_without_the_source():
    ours, theirs = (read(path)["stages"] for path in (ROOT / "dvc.yaml", TEMPLATE / "stages.yaml"))
    del ours["bundle"]
    ours["code"] |= {"deps": ours["code"]["deps"][:2], "always_changed": True}
    assert theirs == ours
    assert (TEMPLATE / "stages/run.py").read_text() == (ROOT / "stages/run.py").read_text()
    assert not list((ROOT / "src").rglob("dvc.yaml")), "DVC would read it as a pipeline"
