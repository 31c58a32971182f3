"""`ptrnet-plus` for the TSP: every city points to its two neighbours in the tour, all in one pass.

Cities and the edges between near ones exchange their states for some rounds. An edge is seen in units of the
spacing at its ends, so the network is invariant to the instance's position, scale or size.

Shapes: N cities and E edges, of all the instances together.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.instances import Solution
from pointerlab.geometry.models.base import GeometryModel
from pointerlab.geometry.models.config import BeamConfig
from pointerlab.geometry.models.ptrnet_plus import PlusConfig
from pointerlab.geometry.models.ptrnet_plus.neighbours import Graph, graph_of
from pointerlab.geometry.models.ptrnet_plus.tour_search import search_tours
from pointerlab.geometry.problems.base import Problem
from pointerlab.kernels.dispatch import on_device
from pointerlab.kernels.embedding import embedding_sum, sum_by_token
from pointerlab.kernels.linear import Linear

NEAREST = 6
LARGEST_SCORE = 10.0
"""Within this bound, the loss's normaliser keeps its precision in float64."""
CITIES_AT_ONCE = 512
WIDEST_DEFAULT_BEAM, CITIES_IN_A_BEAM = 1024, 1 << 20
SHORTEST = 1e-15


class Round(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.tell, self.hear = Linear(width, 2 * width, bias=False), Linear(width, width)
        self.gather, self.update = Linear(2 * width, width), Linear(width, width)

    def forward(self, cities: Tensor, edges: Tensor, links: Tensor) -> tuple[Tensor, Tensor]:
        """`links` (E, 2) has twice each edge's left city, and twice its right city plus one."""
        told = self.tell(functional.layer_norm(cities, cities.shape[1:]))
        messages = embedding_sum(told.view(2 * len(cities), -1), links, self.hear(edges)).relu()
        heard = sum_by_token(messages, links, 2 * len(cities)).view(len(cities), -1)
        return cities + self.update(self.gather(heard / 4).relu()), edges.lerp(messages, 0.5)


class Network(GeometryModel):
    def __init__(self, config: PlusConfig, n: int) -> None:
        super().__init__()
        self.config, width = config, config.width
        if config.inputs == "best":
            self.by_length = nn.Parameter(torch.zeros(1))
            return
        self.embed = Linear(4 if config.inputs == "raw" else 6, width)
        self.rounds = nn.ModuleList(Round(width) for _ in range(config.rounds))
        self.point = Linear(width, 2)

    def forward(self, points: Array, graph: Graph) -> Tensor:
        """Scores (E, 2) of each edge, from its first city and from its second."""
        places = points.reshape(-1, 2) - 0.5
        flipped = (places[graph.edges[:, 0], 0] > places[graph.edges[:, 1], 0])[:, None]
        ends = np.where(flipped, graph.edges[:, ::-1], graph.edges)
        described = self._features(places[ends], graph.spacing[ends])
        features = on_device(described.astype(np.float32), self.device)
        if self.config.inputs == "best":
            scores = (self.by_length * features[:, :1]).expand(-1, 2)
        else:
            edges, links = self.embed(features), on_device(2 * ends + [0, 1], self.device)
            cities = edges.new_zeros(len(places), edges.shape[1])
            for exchange in self.rounds:
                cities, edges = exchange(cities, edges, links)
            scores = self.point(edges)
        scores = torch.where(on_device(flipped, self.device), scores.flip(1), scores)
        return LARGEST_SCORE * (scores.double() / LARGEST_SCORE).tanh()

    def _features(self, places: Array, spacings: Array) -> Array:
        """From the two ends of each edge: (E, 2, 2) and (E, 2)."""
        if self.config.inputs == "raw":
            return 4 * places.reshape(-1, 4)
        steps, spacings = places[:, 1] - places[:, 0], spacings + SHORTEST
        lengths = np.hypot(*steps.T) + SHORTEST
        local, denser = lengths / spacings.mean(1), np.log(spacings[:, 0] / spacings[:, 1])
        of_length = 2 * np.arcsinh(local) - 2, 2 * local.clip(max=4) - 2
        direction = steps.T / lengths
        return np.stack([*of_length, 3 * np.tanh(denser), *direction, np.log(local.clip(0.02, 50))], 1)

    def loss(self, points: Tensor, labels: Tensor) -> Tensor:
        """The mean over cities of −log p(its two true edges), where the graph has both.

        p is a softmax over the city's pairs of edges, and a pair's score is the sum of its two.
        """
        places, (count, n, _) = points.cpu().numpy(), points.shape
        graph, tours = graph_of(places, NEAREST), labels.cpu().numpy() - 1 + n * np.arange(count)[:, None]
        after = np.empty(count * n, np.int64)
        after[tours[:, :n]] = tours[:, 1 : n + 1]
        in_tour = (after[graph.edges] == graph.edges[:, ::-1]).any(1)
        whole = np.bincount(graph.edges[in_tour].ravel(), minlength=count * n) == 2
        scores, ends = self(places, graph), on_device(graph.edges.ravel(), self.device)
        zeros = scores.new_zeros(count * n)
        sums, squares = (zeros.index_add(0, ends, (k * scores.flatten()).exp()) for k in (1, 2))
        divisors = ((sums**2 - squares) / 2)[on_device(whole, self.device)]
        chosen = scores[on_device(in_tour[:, None] & whole[graph.edges], self.device)]
        mean: Tensor = (divisors.log().sum() - chosen.sum()) / (count * n)
        return mean.float()

    @torch.inference_mode()
    def solve(self, problem: Problem, points: Array, decoding: BeamConfig) -> list[Solution]:
        together, tours = max(CITIES_AT_ONCE // points.shape[1], 1), []
        for part in np.split(points, range(together, len(points), together)):
            graph = graph_of(part, NEAREST)
            found = search_tours(part, graph.edges, self(part, graph).exp().cpu().numpy(), decoding.beam)
            tours += np.pad(found + 1, ((0, 0), (0, 1)), "wrap").tolist()
        return tours

    def attempts(self, problem: Problem, points: Array, beam: int | None) -> list[list[Solution]]:
        beam = beam or min(WIDEST_DEFAULT_BEAM, CITIES_IN_A_BEAM // points.shape[1])
        return [[tour] for tour in self.solve(problem, points, BeamConfig(beam=beam))]
