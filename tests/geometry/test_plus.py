"""`ptrnet-plus`: its masks with any weights, its parts against brute force, and that it learns."""

from itertools import combinations, permutations

import numpy as np
import pytest
import shapely
import torch
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull, Delaunay, KDTree

from pointerlab.geometry.data.generate import generate
from pointerlab.geometry.data.scaling import in_unit_square
from pointerlab.geometry.models.config import BeamConfig
from pointerlab.geometry.models.folder import GeometryDescription
from pointerlab.geometry.models.ptrnet_plus import PlusConfig
from pointerlab.geometry.models.ptrnet_plus.neighbours import graph_of
from pointerlab.geometry.models.ptrnet_plus.tour_search import search_tours
from pointerlab.geometry.models.ptrnet_plus.tsp import NEAREST
from pointerlab.geometry.models.task import GeometryTask
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.training.config import TrainingConfig
from pointerlab.training.trainer import Trainer

RANDOM = np.random.default_rng(0)
GRID = np.indices((5, 5)).reshape(2, -1).T.astype(float)
AWKWARD = {
    "uniform": RANDOM.random((30, 2)),
    "a grid, from its centre": np.roll(GRID, -12, 0),
    "a circle": np.exp(2j * np.pi * np.arange(24) / 24)[:, None].view(float),
    "a line and a point": np.array([[x, 3 * x] for x in range(12)] + [[4, 0]], float),
    "far clusters": np.concatenate([RANDOM.random((9, 2)), RANDOM.random((9, 2)) + 1e5]),
}


def built(problem, **settings):
    torch.manual_seed(0)
    config = PlusConfig(name="ptrnet-plus", width=16, rounds=3, **settings)
    return GeometryDescription(model=config, problem=problem, sizes=[5, 5]).build()


def length(points, tour):
    return np.linalg.norm(points[tour] - points[np.roll(tour, 1)], axis=1).sum()


@pytest.mark.parametrize("points", AWKWARD.values(), ids=AWKWARD)
@pytest.mark.parametrize("name", PROBLEMS)
def test_an_untrained_network_gives_a_valid_answer_but_not_the_right_one(name, points):
    problem, points = PROBLEMS[name], in_unit_square(points)
    [output] = built(name).solve(problem, points[None], BeamConfig(beam=2))
    corners = points[np.subtract(output, 1)]
    if name == "tsp":
        assert sorted(output[1:]) == list(range(1, len(points) + 1)) and output[0] == output[-1] == 1
    elif name == "hull":
        assert shapely.Polygon(corners).is_valid and shapely.LinearRing(corners).is_ccw
    else:
        triangles = shapely.polygons(corners.reshape(-1, 3, 2))
        areas = shapely.area(triangles).sum(), shapely.union_all(triangles).area
        assert areas == pytest.approx([ConvexHull(points).volume] * 2)
        assert len(set(output)) == len(points)


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_masks_alone_solve_nothing(name):
    problem = PROBLEMS[name]
    test = generate(problem, 30, 20, "dev", seed=0)
    scores = problem.score(test.points, test.solutions, built(name).solve(problem, test.points, BeamConfig()))
    assert scores["gap"] > 10 if name == "tsp" else scores["accuracy"] == 0


@pytest.mark.parametrize(("name", "least"), [("hull", 70), ("delaunay", 50), ("tsp", -2)])
def test_it_learns_on_few_points_what_holds_on_more(name, least):
    problem, model = PROBLEMS[name], built(name)
    task = GeometryTask(model, problem, [generate(problem, 10, 4800, "train", seed=0)], [])
    trainer = Trainer(task, TrainingConfig(epochs=1, batch_size=16, learning_rate=0.01, clip=1), seed=0)
    for step in range(trainer.steps):
        trainer.step(step)
    test = generate(problem, 18, 40, "dev", seed=0)
    outputs = model.solve(problem, test.points, BeamConfig(beam=16))
    scores = problem.score(test.points, test.solutions, outputs)
    assert scores.get("accuracy", -scores.get("gap", 0)) > least
    assert outputs[:3] == [
        model.solve(problem, points[None], BeamConfig(beam=16))[0] for points in test.points[:3]
    ]


@pytest.mark.parametrize(
    ("name", "weights", "opening"), [("hull", [0, 0, 0, -1], 1), ("delaunay", [0, -1, 0, 1], -1)]
)
def test_with_the_weights_that_geometry_gives_the_construction_is_exact(name, weights, opening):
    model, points = built(name), RANDOM.random((5, 200, 2))
    for pointer, direct in (model.following, weights), (model.opening, [opening, 0, 0, 0]):
        pointer.direct.data, pointer.sharpness.data = torch.tensor(direct).float(), torch.tensor(1.0)
    for instance, output in zip(points, model.solve(PROBLEMS[name], points, BeamConfig()), strict=True):
        if name == "hull":
            assert set(output) == set(ConvexHull(instance).vertices + 1)
        else:
            assert sorted(np.reshape(output, (-1, 3)).tolist()) == sorted(
                np.sort(Delaunay(instance).simplices + 1).tolist()
            )


def test_a_hulls_label_may_run_either_way():
    model, batch = built("hull"), generate(PROBLEMS["hull"], 9, 1, "dev", seed=0)
    [label], points = batch.solutions, torch.from_numpy(batch.points)
    forward, backward = (model.loss(points, torch.tensor([[*cycle, 0]])) for cycle in (label, label[::-1]))
    torch.testing.assert_close(forward, backward)


def test_the_graph_has_the_nearest_cities_and_joins_far_clusters():
    points = AWKWARD["far clusters"]
    graph, (distances, nearest) = graph_of(np.stack([points, points]), 4), KDTree(points).query(points, 5)
    assert {(min(row[0], j), max(row[0], j)) for row in nearest for j in row[1:]} <= set(
        map(tuple, graph.edges)
    )
    assert graph.spacing == pytest.approx(np.tile(distances[:, 1:].mean(1), 2))
    assert connected_components(coo_array((np.ones(len(graph.edges)), graph.edges.T), (36, 36)))[0] == 2


def test_a_city_points_to_a_pair_of_edges():
    model, batch = built("tsp", inputs="best"), generate(PROBLEMS["tsp"], 7, 1, "dev", seed=0)
    model.by_length.data -= 2
    graph, [tour] = graph_of(batch.points, NEAREST), np.subtract(batch.solutions, 1).tolist()
    scores, surprise = model(batch.points, graph).detach(), 0
    for place, city in enumerate(tour[:-1]):
        pairs = list(combinations(np.argwhere(graph.edges == city).tolist(), 2))
        likelihoods = torch.stack([scores[*a] + scores[*b] for a, b in pairs]).softmax(0).tolist()
        for pair, likelihood in zip(pairs, likelihoods, strict=True):
            if {graph.edges[edge, 1 - end] for edge, end in pair} == {tour[:-1][place - 1], tour[place + 1]}:
                surprise -= np.log(likelihood) / 7
    with torch.no_grad():
        assert model.loss(
            torch.from_numpy(batch.points), torch.from_numpy(batch.labels).long()
        ) == pytest.approx(surprise)


def test_a_beam_that_holds_every_path_finds_the_shortest_tour():
    points = RANDOM.random((5, 7, 2))
    edges = graph_of(points, 6).edges
    tours = search_tours(points, edges, RANDOM.uniform(0.2, 0.4, edges.shape), width=200)
    for instance, tour in zip(points, tours, strict=True):
        shortest = min(length(instance, [0, *rest]) for rest in permutations(range(1, 7)))
        assert length(instance, tour) == pytest.approx(shortest)


def test_a_beam_of_one_follows_the_model_however_long_the_tour():
    points, wanted = RANDOM.random((1, 7, 2)), [0, 3, 1, 5, 2, 6, 4]
    edges = graph_of(points, 6).edges
    likely = [[abs(wanted.index(a) - wanted.index(b)) == 1] * 2 for a, b in edges]
    assert search_tours(points, edges, np.where(likely, 0.9, 0.01), width=1).tolist() == [wanted]


@pytest.mark.parametrize("shape", ["gaussian", "clustered", "stretched"])
def test_each_shape_is_what_its_name_says(shape):
    points = generate(PROBLEMS["hull"], 200, 10, "test", 0, shape).points
    spreads = np.linalg.svd(points - points.mean(1, keepdims=True))[1]
    spacing = np.mean([KDTree(instance).query(instance, 2)[0][:, 1].mean() for instance in points])
    central = (np.abs(points - 0.5) < 0.25).all(2).mean()
    assert points.min() >= 0 and points.max() <= 1
    assert {
        "gaussian": central > 0.55,
        "clustered": spacing < 0.022,
        "stretched": np.median(spreads[:, 0] / spreads[:, 1]) == pytest.approx(20, rel=0.15),
    }[shape]
