import json
import shutil
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import shapely
from scipy.spatial import ConvexHull, Delaunay

from pointerlab.api import NoSolution, PointerlabError, load_solver
from pointerlab.geometry.data.scaling import in_unit_square
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.inference.loading import BUNDLED

TEN = np.random.default_rng(0).random((10, 2))


def solved(run, command, typed=None):
    return [json.loads(line) for line in run(f"solve {command} --json", typed).stdout.splitlines()]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_scale_and_offset_change_no_answer(problem):
    solver = load_solver(problem)
    for points in TEN * 1e-9, TEN * 5000 - 1e7, (TEN - 0.5) * 1.7e308 * 2:
        assert solver.solve(points) == solver.solve(TEN)


@pytest.mark.parametrize("n", [10, 100, 600])
def test_the_bundled_models_are_nearly_exact(n):
    instances = np.random.default_rng(1).normal(size=(1800 // n, n, 2))
    hulls, meshes = (load_solver(problem).solve_all(instances) for problem in ("hull", "delaunay"))
    right_hulls, shares = [], []
    for points, hull, mesh in zip(instances, hulls, meshes, strict=True):
        right_hulls.append(set(hull) == set(ConvexHull(points).vertices + 1))
        truth = set(map(tuple, np.sort(Delaunay(points).simplices + 1)))
        shares.append(len(truth & set(map(tuple, np.reshape(mesh, (-1, 3))))) / len(truth))
    assert np.mean(right_hulls) > 0.99 and np.mean(shares) > 0.995


@pytest.mark.parametrize("problem", PROBLEMS)
def test_any_answer_is_valid_even_on_a_grid_with_repeats(problem):
    random = np.random.default_rng(0)
    instances = [random.integers(0, 5, (n, 2)) for n in range(1, 16) for _ in range(2)]
    answers = load_solver(problem).solve_all(instances)
    valid = [(p, a) for p, a in zip(instances, answers, strict=True) if not isinstance(a, NoSolution)]
    assert len(valid) == sum(problem == "tsp" or np.linalg.matrix_rank(p - p[0]) == 2 for p in instances)
    for points, answer in valid:
        corners = points[np.subtract(answer, 1)]
        if problem == "tsp":
            assert sorted(answer) == list(range(1, len(points) + 1))
        elif problem == "hull":
            assert shapely.Polygon(corners).is_valid and shapely.LinearRing(corners).is_ccw
        else:
            triangles = shapely.polygons(corners.reshape(-1, 3, 2))
            assert shapely.area(triangles).sum() == pytest.approx(ConvexHull(points).volume)
            assert all(a.intersection(b).area < 1e-9 for a, b in combinations(triangles, 2))
            assert set(map(tuple, corners)) == set(map(tuple, points))


@pytest.mark.parametrize(
    "output",
    [
        [1, 2, 3, 1, 3, 4],
        [1, 2, 5, 2, 3, 5, 3, 4, 5],
        [1, 2, 5, 2, 3, 5, 3, 4, 5, 1, 2, 4],
        [1, 2, 3, 1, 5, 4, 3, 4, 5],
    ],
    ids=["a point left out", "a hole", "an overlap", "a corner on an edge"],
)
def test_what_is_no_triangulation_is_never_given(output):
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0.5, 0.5]])
    assert PROBLEMS["delaunay"].best_valid(square, [output]) is None
    assert PROBLEMS["delaunay"].best_valid(square, [output, output, [1, 2, 5, 2, 3, 5, 3, 4, 5, 1, 4, 5]])


def test_rounding_makes_no_flat_triangle_or_spike_valid():
    for slope in range(1, 10):
        points = in_unit_square(np.array([[0, 0], [1, slope], [3, 3 * slope], [-5, 7], [6, -1]], float))
        assert PROBLEMS["delaunay"].best_valid(points, [[1, 2, 3, 1, 3, 4, 1, 2, 5, 2, 3, 5]]) is None
        assert PROBLEMS["hull"].best_valid(points, [[1, 3, 2, 4]]) is None


def test_points_that_differ_by_rounding_alone_are_one(run):
    [answer] = solved(run, "hull --compare", "0,0\n0.3,0\n0,0.3\n0.30000000000000004,0")
    assert (answer["solution"], answer["exact"]) == ([1, 2, 3], True)


def test_sizes_past_the_largest_float(run, refusal):
    points = "0,0\n1.7e308,0\n0,1.7e308"
    assert solved(run, "hull", points) == [{"solution": [1, 2, 3], "area": None}]
    assert solved(run, "tsp", points)[0]["length"] is None
    assert "too large" in refusal("solve tsp --compare", points)


def test_a_tour_is_no_reference_for_a_hull(run):
    [answer] = solved(run, "hull --compare", "0 0 2 0 2 2 0 2 1 .5 output 1 5 2 3 4 1")
    assert (answer["reference"], answer["reference_area"]) == ("exact", 4)


def test_limits_are_met_before_any_solving(refusal, monkeypatch):
    assert "over 2,000 points" in refusal("solve tsp --compare --model absent", "1,2\n" * 2001)
    monkeypatch.setattr("pointerlab.cli.options.MAX_TEXT_BYTES", 10)
    assert "standard input: larger than the limit" in refusal("solve tsp", "1,2\n" * 3)


def test_points_that_leave_no_choice(run, refusal):
    line = "0,0\n3,3\n1,1\n2,2\n1,1\n"
    assert solved(run, "tsp", line) == [{"solution": [1, 3, 5, 4, 2], "length": pytest.approx(6 * 2**0.5)}]
    assert solved(run, "tsp", "4,4") == [{"solution": [1], "length": 0}]
    assert solved(run, "hull", "0,0\n0,0\n0,2\n2,0") == [{"solution": [1, 4, 3], "area": 2}]
    assert "on one line" in refusal("solve hull", line)
    assert "three or more distinct points, and there are 2" in refusal("solve delaunay", "0,0\n1,1\n0,0")
    assert refusal("solve tsp -", "0,0\n1,inf") == "Error: standard input:2: the coordinate inf is not finite"


def test_answers_use_the_users_ids_and_say_whose_they_are(run):
    Path("p.csv").write_text("name,x,y\nOld Mill,0,0\n$b$,40,0\nin,20,10\nd,40,30\ne,0,30\n")
    result = run("solve hull p.csv --compare --plot p.svg")
    assert result.stdout.splitlines()[:2] == ['"Old Mill" $b$ d e', "# area: 1200"]
    assert "# exact: yes" in result.stdout and "may be inexact" in result.stderr
    assert "$b$" in Path("p.svg").read_text()


def test_berlin52(run, refusal, mirror):
    [answer] = solved(run, f"tsp {mirror}/tsplib/berlin52.tsp --compare --tour ours.tour")
    assert (answer["reference"], answer["reference_length"]) == ("given", 7542)
    assert 0 <= answer["gap"] == pytest.approx(100 * (answer["length"] / 7542 - 1)) and answer["gap"] < 1
    [again] = solved(run, f"tsp {mirror}/tsplib/berlin52.tsp --reference ours.tour")
    assert (again["gap"], again["reference_length"]) == (0, answer["length"])
    assert "EXPLICIT) and no coordinates" in refusal(f"solve tsp {mirror}/tsplib/gr17.tsp")


def test_a_files_answers_can_be_scored_and_a_failed_instance_keeps_its_line(run):
    Path("gold.txt").write_text("0 0 2 0 2 2 0 2 1 .5 output 1 2 3 4 1\n" * 2)
    Path("ours.txt").write_text(run("solve hull gold.txt").stdout)
    assert json.loads(run("score hull gold.txt ours.txt --json").stdout)["accuracy"] == 100
    with pytest.raises(
        AssertionError, match=r'(?s)instance 1: all the points.*"solution": null.*\[1, 2, 3\]'
    ):
        run("solve hull --json", "0 0 1 1 2 2\n0 0 1 0 0 1\n")


def test_an_input_is_never_overwritten(refusal):
    Path("p.csv").write_text("0,0\n1,0\n0,1\n")
    assert "is an input" in refusal("solve tsp p.csv --tour ./p.csv")
    Path("p.opt.tour").write_text("1 2 3")
    assert "is an input" in refusal("solve tsp p.csv --tour p.opt.tour")
    assert "another output" in refusal("solve tsp p.csv --tour a.svg --plot a.svg")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda weights: weights.pop("embed.bias"), "embed.bias is missing"),
        (
            lambda weights: weights.update({"embed.bias": np.zeros(3, np.float32)}),
            r"embed.bias has the shape \(3,\)",
        ),
        (
            lambda weights: weights.update({"embed.bias": weights["embed.bias"] * np.nan}),
            "embed.bias is not all finite",
        ),
        (lambda weights: weights.update(extra=weights["embed.bias"].copy()), "the weight extra has no place"),
    ],
)
def test_faulty_weights_are_refused_by_name(change, message):
    weights = safetensors.numpy.load_file(shutil.copytree(BUNDLED / "tsp", Path("m")) / "weights.safetensors")
    change(weights)
    safetensors.numpy.save_file(weights, "m/weights.safetensors")
    with pytest.raises(PointerlabError, match=message):
        load_solver("m")


def test_a_model_of_the_wrong_kind_or_in_pieces_gets_one_line(refusal):
    points = "0,0\n1,0\n0,1\n"
    assert "is a dialogue model" in refusal("solve tsp --model smd", points)
    assert "is a model of hull, not of tsp" in refusal("solve tsp --model hull", points)
    assert "is a geometry model" in refusal("chat --model tsp")
    assert "one of babi5, delaunay, hull, smd, tsp" in refusal("chat --model smdd")
    weights = shutil.copytree(BUNDLED / "tsp", Path("m")) / "weights.safetensors"
    weights.write_bytes(weights.read_bytes()[:5000])
    assert "cut off" in refusal("solve tsp --model m", points)
    Path("m/config.json").write_text('{"format": 2}')
    assert "format 1" in refusal("solve tsp --model m", points)


def test_the_bundled_models_fit_in_15_mb():
    assert sum(file.stat().st_size for file in BUNDLED.glob("*/*")) < 15e6
