"""The classical solvers of the TSP."""

import numpy as np
import pytest

from pointerlab.geometry.data.files import read_labelled
from pointerlab.geometry.data.generate import labelled
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.problems.tours import SOLVERS, exact

RANDOM = np.random.default_rng(0)


def cities(count, n):
    return np.random.default_rng(n).random((count, n, 2)) @ [1, 1j]


def lengths(instances, solver):
    tours = SOLVERS[solver](instances)
    assert (np.sort(tours) == np.arange(instances.shape[1])).all() and not tours[:, 0].any()
    path = np.take_along_axis(instances, tours, 1)
    return np.abs(path - np.roll(path, 1, 1)).sum(1)


@pytest.mark.parametrize(
    "instances",
    [cities(300, 4), cities(300, 12), cities(40, 15), RANDOM.integers(0, 4, (100, 12, 2)) @ [1e6, 1e6j]],
    ids=["4", "12", "15", "a grid with repeats"],
)
def test_branch_and_bound_agrees_with_dynamic_programming(instances, monkeypatch):
    monkeypatch.setattr(exact, "MOST_FOR_A_TABLE", 20)
    by_table = lengths(instances, "optimal")
    monkeypatch.setattr(exact, "MOST_FOR_A_TABLE", 0)
    assert lengths(instances, "optimal") == pytest.approx(by_table, rel=1e-9)


def test_no_published_tour_of_50_cities_is_shorter(mirror):
    tsp = PROBLEMS["tsp"]
    points, theirs = (part[:40] for part in read_labelled(mirror / "ptrnet" / "tsp50_concorde.txt", tsp))
    gaps = tsp.tally(points, labelled(tsp, np.stack(points)).solutions, theirs)["gap"]
    # On these 40, LKH's tours are 0.016% shorter than the file's, and the shortest can be no longer.
    assert gaps.min() > -1e-12 and 0.016 <= 100 * gaps.mean() < 0.05


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("n", [3, 4, 14])
def test_every_solver_walks_round_a_convex_polygon(solver, n):
    corners = np.exp(2j * np.pi * RANDOM.permutation(n) / n)[None]
    assert lengths(corners, solver) == pytest.approx(2 * n * np.sin(np.pi / n))
    assert lengths(np.zeros((1, n), complex), solver) == 0


@pytest.mark.parametrize(("solver", "published"), [("a1", 4.24), ("a2", 3.86), ("a3", 3.85)])
def test_a_stand_in_is_about_as_good_as_its_original(solver, published):
    instances = cities(400, 20)
    ratios = lengths(instances, solver) / lengths(instances, "optimal")
    assert ratios.min() > 1 - 1e-12 and ratios.max() > 1
    assert ratios.mean() == pytest.approx(published / 3.83, abs=0.015)


@pytest.mark.parametrize(("solver", "most"), [("ils", 5e-4), ("best-known", 1e-9)])
def test_local_search_comes_near_the_shortest_tours(solver, most):
    instances = cities(40, 45)
    gaps = lengths(instances, solver) / lengths(instances, "optimal") - 1
    assert gaps.min() > -1e-12 and gaps.mean() < most
