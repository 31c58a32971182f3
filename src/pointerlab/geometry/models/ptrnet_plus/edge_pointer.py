"""`ptrnet-plus` for hulls and triangulations: from a directed edge, it points to the next vertex.

It sees each candidate relative to the edge, in polar coordinates about both ends. So it is invariant to the
instance's position, scale or size, and what it learns on 50 points holds on 500.

Points are complex numbers. Shapes: B instances, n points, E edges, P pairs of an edge and a candidate.
"""

from abc import abstractmethod
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.scaling import as_complex
from pointerlab.geometry.models.base import GeometryModel
from pointerlab.geometry.models.ptrnet_plus import PlusConfig
from pointerlab.kernels.dispatch import on_device

START_DISTANCE, START_ANGLE, END_DISTANCE, END_ANGLE = range(4)
PAIRS_AT_ONCE, PAIRS_A_BATCH = 1 << 15, 1 << 18
NEAREST = 1e-30
SHARPENING = 30
"""Multiplies the log of the inverse temperature, which must keep rising while the learning rate falls."""


class Pointer(nn.Module):
    """A candidate's score: a small network's, plus a weighted sum of its features."""

    def __init__(self, config: PlusConfig, best_feature: int) -> None:
        super().__init__()
        self.inputs, self.best_feature = config.inputs, best_feature
        features = {"frame": 4, "raw": 6, "best": 1}[config.inputs]
        self.direct = nn.Parameter(torch.zeros(features)) if config.direct else None
        self.sharpness = nn.Parameter(torch.zeros(())) if config.direct else None
        self.network = None
        if config.inputs != "best":
            widths = pairwise([features, config.width, config.width])
            hidden = [layer for shape in widths for layer in (nn.Linear(*shape), nn.ReLU())]
            self.network = nn.Sequential(*hidden, nn.Linear(config.width, 1, bias=False))

    def forward(self, starts: Array, ends: Array, candidates: Array, allowed: Array) -> Tensor:
        """Scores (E, n) from the edges' ends (E,), with −∞ where a candidate (E, n) is not allowed."""
        counts, device = allowed.sum(1), next(self.parameters()).device
        pairs = starts.repeat(counts), ends.repeat(counts), candidates[allowed]
        features = on_device(self.features(*pairs), device)
        scores = features.new_zeros(len(features))
        if self.network:
            # Bounded, since users' points may lie far closer together than any in training.
            scores = scores + self.network(features.float().clamp(-6, 6))[:, 0]
        if self.direct is not None and self.sharpness is not None:
            # The sum must outgrow the network by thousands of times to break near ties.
            scores = scores.tanh() + features @ self.direct.double() * (SHARPENING * self.sharpness).exp()
        return scores.new_full(allowed.shape, -torch.inf).masked_scatter(on_device(allowed, device), scores)

    def features(self, starts: Array, ends: Array, candidates: Array) -> Array:
        """(P, features), from three arrays (P,)."""
        if self.inputs == "raw":
            return 4 * np.stack([starts, ends, candidates], 1).view(np.float64) - 2
        from_start = (candidates - starts) / (ends - starts)
        columns = []
        for offset in from_start, 1 - from_start:
            columns += [np.log(offset.real**2 + offset.imag**2 + NEAREST) / 2, np.angle(offset)]
        return np.stack([columns[self.best_feature]] if self.inputs == "best" else columns, 1)


class EdgePointer(GeometryModel):
    """`opening` picks the vertex that the construction starts from, and `following` each one after it."""

    carries_over = True
    best_feature: int
    """Of the four, the one that does best alone on dev."""

    def __init__(self, config: PlusConfig, n: int) -> None:
        super().__init__()
        self.config = config
        self.opening, self.following = Pointer(config, START_DISTANCE), Pointer(config, self.best_feature)

    def plane(self, points: Array) -> Array:
        """(B, n)"""
        return as_complex(points)

    @abstractmethod
    def anchors(self, plane: Array) -> Array:
        """(B,): the reference point from which the first vertex is chosen."""

    @abstractmethod
    def gold_steps(self, plane: Array, labels: Array) -> tuple[Array, Array, Array, Array]:
        """Each (E,): an edge's instance, its start and end as places, and the index of its next vertex."""

    @abstractmethod
    def gold_openings(self, labels: Array) -> Array:
        """The numbers of the points that would do, padded with `END`."""

    def loss(self, points: Tensor, labels: Tensor) -> Tensor:
        """The mean of −log p for a step from a true edge, plus that for opening at any right vertex."""
        plane, gold = self.plane(points.cpu().numpy()), labels.cpu().numpy()
        steps, n = self.gold_steps(plane, gold), plane.shape[1]
        sample = torch.randperm(len(steps[0]))[: max(PAIRS_A_BATCH // n, 1)].numpy()
        owners, starts, ends, wanted = (part[sample] for part in steps)
        allowed = on_the_left(starts, ends, plane[owners])
        allowed[np.arange(len(wanted)), wanted] = True  # A user's label may break the rule.
        scores = self.following(starts, ends, plane[owners], allowed)
        following = nn.functional.cross_entropy(scores, on_device(wanted, self.device))

        right = np.zeros((len(plane), n + 1), bool)
        np.put_along_axis(right, self.gold_openings(gold), True, 1)
        likelihoods = self.opening_scores(plane).log_softmax(1)
        opening = -likelihoods.masked_fill(on_device(~right[:, 1:], self.device), -1e9).logsumexp(1)
        has_opening = on_device(right[:, 1:].sum(1) > 0, self.device)
        return (following + opening[has_opening].sum() / len(plane)).float()

    def opening_scores(self, plane: Array) -> Tensor:
        anchors = self.anchors(plane)
        scores: Tensor = self.opening(anchors, anchors + plane.std(1), plane, plane != anchors[:, None])
        return scores


def on_the_left(starts: Array, ends: Array, candidates: Array) -> Array:
    """(E, n): the candidates that would make a counter-clockwise turn."""
    along, offsets = (ends - starts)[:, None], candidates - starts[:, None]
    return np.asarray(along.real * offsets.imag > along.imag * offsets.real)


def in_parts(rows: Array, n: int) -> list[Array]:
    """Few enough rows of n candidates for the network's values to stay in the cache."""
    together = max(PAIRS_AT_ONCE // n, 1)
    return np.split(rows, range(together, len(rows), together))
