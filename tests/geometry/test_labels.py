from itertools import permutations

import numpy as np
import pytest
from scipy.spatial import ConvexHull, Delaunay

from pointerlab.geometry.data.files import read_labelled
from pointerlab.geometry.data.generate import generate
from pointerlab.geometry.data.instances import unpadded
from pointerlab.geometry.problems import PROBLEMS


def generated(name, n, count):
    instances = generate(PROBLEMS[name], n, count, "train", seed=3)
    return zip(instances.points.astype(float), instances.solutions, strict=True)


def length(points, tour):
    return np.linalg.norm(np.diff(points[np.subtract(tour, 1)], axis=0), axis=1).sum()


@pytest.mark.parametrize("n", [3, 4, 10, 50, 500])
def test_hulls_are_scipys_from_the_lowest_index(n):
    for points, label in generated("hull", n, 200):
        cycle = ConvexHull(points).vertices + 1
        assert label == [*np.roll(cycle, -cycle.argmin()), cycle.min()]


@pytest.mark.parametrize("n", [3, 5, 10, 50])
def test_triangles_are_scipys_by_incentre(n):
    def incentre(corners):
        a, b, c = corners
        sides = np.linalg.norm([b - c, a - c, a - b], axis=1)
        return tuple(sides @ corners / sides.sum())

    for points, label in generated("delaunay", n, 100):
        triangles = sorted(
            np.sort(Delaunay(points).simplices), key=lambda triangle: incentre(points[triangle])
        )
        assert label == (np.concatenate(triangles) + 1).tolist()


@pytest.mark.parametrize(("n", "count"), [(3, 20), (4, 300), (7, 20)])
def test_tours_are_the_shortest_and_counter_clockwise(n, count):
    for points, label in generated("tsp", n, count):
        assert sorted(label[1:-1]) == list(range(2, n + 1))
        assert label[0] == label[-1] == 1
        shortest = min(length(points, [1, *order, 1]) for order in permutations(range(2, n + 1)))
        assert length(points, label) == pytest.approx(shortest, abs=1e-12)
        x, y = points[np.subtract(label, 1)].T
        assert x[:-1] @ y[1:] > x[1:] @ y[:-1]


def test_splits_and_seeds_share_no_point_and_repeat_exactly():
    draws = [("train", 0), ("dev", 0), ("test", 0), ("train", 1), ("train", 0)]
    *distinct, again = (generate(PROBLEMS["hull"], 5, 500, *draw).points.reshape(-1, 2) for draw in draws)
    assert len(np.unique(np.concatenate(distinct), axis=0)) == 4 * 2500
    assert np.array_equal(again, distinct[0])


@pytest.mark.parametrize(
    ("name", "file", "mean_length"),
    [
        ("hull", "convex_hull_5_test.txt", None),
        ("tsp", "tsp5_test.txt", 2.1228),
        ("tsp", "tsp_10_test_exact.txt", 2.8669),
    ],
)
def test_labels_agree_with_the_authors(mirror, name, file, mean_length):
    problem = PROBLEMS[name]
    points, theirs = read_labelled(mirror / "ptrnet" / file, problem)
    labels = np.zeros((len(points), problem.longest_solution(len(points[0])) + 1), int)
    problem.label(np.stack(points), labels)
    assert len(theirs) == 10_000
    if name == "hull":
        assert unpadded(labels) == theirs
    else:
        scores = problem.score(points, theirs, unpadded(labels))
        assert scores == {
            "tour_length": pytest.approx(mean_length, abs=5e-5),
            "gap": pytest.approx(0, abs=1e-6),
        }
