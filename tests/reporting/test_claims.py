"""The parts of a report that rest on each example's score."""

import json

import numpy as np
import pytest

from pointerlab.common.errors import InputError
from pointerlab.reporting.check import check
from pointerlab.reporting.details import read_details
from pointerlab.reporting.report import write_report

HALF = [True, False] * 100


@pytest.mark.parametrize(
    ("pointing", "row"),
    [
        (
            [True] * 200,
            "**holds** | Hull, n = 50, accuracy | `ptrnet` 100.00 | `lstm-attn` 50.00 | +50.00 [+4",
        ),
        ([True, True, *HALF[2:]], "**does not hold** | Hull, n = 50, accuracy | `ptrnet` 50.50"),
        ([False] * 200, "| no, the reverse |"),
    ],
)
def test_a_claim_holds_only_if_its_interval_does(profile, pointing, row):
    profile.add_hulls("pointing", "ptrnet", pointing)
    profile.add_hulls("attending", "lstm-attn", HALF)
    write_report(profile.plan)
    assert row in profile.read("README.md") and "H helps" not in profile.read("README.md")


def test_runs_with_different_tests_are_not_paired(profile):
    profile.showing("all")
    profile.add_hulls("pointing", "ptrnet", HALF)
    profile.add_hulls("attending", "lstm-attn", HALF)
    profile.edit("runs/attending.json", '"data":{}', f'"data":{json.dumps({"n50.txt": "other"})}')
    write_report(profile.plan)
    assert "| Pointing beats attention | not run |" in profile.read("README.md")


def test_the_check_finds_a_stale_figure_and_scores_that_do_not_add_up(profile):
    profile.add_hulls("pointing", "ptrnet", HALF)
    write_report(profile.plan)
    assert not check(profile.plan, [1]).failures
    profile.edit("figures/shapes.svg", "drawn from ", "drawn from 0")
    assert "shapes.svg was drawn from other results" in check(profile.plan, [1]).failures[0]
    profile.edit("runs/pointing.json", '"accuracy":50.0', '"accuracy":50.5')
    write_report(profile.plan)
    [failure] = check(profile.plan, [1]).failures
    assert "hull/n50/ptrnet/50/accuracy, seed 0, adds up to 50.0 and not to 50.5" in failure
    profile.plan.files("pointing").details.unlink()
    write_report(profile.plan)
    [failure] = check(profile.plan, [1]).failures
    assert "pointing.npz is missing" in failure


def test_damaged_or_later_details_are_refused(tmp_path):
    np.savez(tmp_path / "later.npz", format=2)
    with pytest.raises(InputError, match="not a file of details of format 1"):
        read_details(tmp_path / "later.npz")
    (tmp_path / "cut.npz").write_bytes((tmp_path / "later.npz").read_bytes()[:100])
    with pytest.raises(InputError, match="it is damaged"):
        read_details(tmp_path / "cut.npz")
