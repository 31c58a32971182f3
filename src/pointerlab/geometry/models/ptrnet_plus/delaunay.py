"""`ptrnet-plus` for Delaunay: a front spreads from the first point, and each edge points to its apex."""

import numpy as np
import torch

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.instances import END, Solution
from pointerlab.geometry.models.config import BeamConfig
from pointerlab.geometry.models.ptrnet_plus.edge_pointer import (
    END_DISTANCE,
    EdgePointer,
    in_parts,
    on_the_left,
)
from pointerlab.geometry.models.ptrnet_plus.front import advance
from pointerlab.geometry.problems.base import Problem

MOST_SEEN_WHOLE, NEARBY = 256, 48
"""With more points than the first, an edge among many others chooses from this many of the nearest."""

Parts = list[tuple[Array, Array]]
"""Edges (E, 3), each with the numbers of its candidates (E, ·)."""


class Network(EdgePointer):
    best_feature = END_DISTANCE

    def anchors(self, plane: Array) -> Array:
        return plane[:, 0]

    def gold_steps(self, plane: Array, labels: Array) -> tuple[Array, Array, Array, Array]:
        triangles = _triples(labels)
        owners, places = np.nonzero(triangles[..., 0] != END)
        a, b, apex = triangles[owners, places].T - 1
        starts, ends = plane[owners, a], plane[owners, b]
        turned = on_the_left(starts, ends, plane[owners, apex, None])[:, 0]
        return owners, np.where(turned, starts, ends), np.where(turned, ends, starts), apex

    def gold_openings(self, labels: Array) -> Array:
        triangles = _triples(labels)
        beside_the_first = (triangles == 1).any(2, keepdims=True) & (triangles != 1)
        return np.where(beside_the_first, triangles, END).reshape(len(labels), -1)

    @torch.inference_mode()
    def solve(self, problem: Problem, points: Array, decoding: BeamConfig) -> list[Solution]:
        plane, n = self.plane(points), points.shape[1]
        parts = in_parts(plane, n) if n <= MOST_SEEN_WHOLE else list(plane[:, None])
        return [solution for part in parts for solution in self._spread(part)]

    def _spread(self, plane: Array) -> list[Solution]:
        count, n = plane.shape
        triangles, counts = np.empty((count, 2 * n, 3), np.int64), np.zeros(count, np.int64)
        owners, second = np.arange(count), self.opening_scores(plane).argmax(1).cpu().numpy()
        front = np.concatenate([[owners, 0 * second, second], [owners, second, 0 * second]], 1).T.copy()
        nearby = _Nearby(plane[0]) if n > MOST_SEEN_WHOLE else None
        while len(front):
            parts = nearby.parts(front) if nearby else _with_every_point(front, n)
            opened = []
            for edges, numbers in parts:
                starts, ends = plane[edges[:, :1], edges[:, 1:]].T
                candidates = plane[edges[:, :1], numbers]
                scores = self.following(starts, ends, candidates, on_the_left(starts, ends, candidates))
                opened.append(advance(plane, edges, numbers, scores.cpu().numpy(), triangles, counts))
            front = np.concatenate(opened)
        made = (own[:used] for own, used in zip(triangles, counts, strict=True))
        return [(np.sort(own).ravel() + 1).tolist() for own in made]


class _Nearby:
    def __init__(self, points: Array) -> None:
        from scipy.spatial import KDTree

        self.points, self.tree = points, KDTree(np.c_[points.real, points.imag])

    def parts(self, front: Array) -> Parts:
        """An edge that is long, or has little on its left, still sees every point."""
        starts, ends = self.points[front[:, 1:]].T
        middles = (starts + ends) / 2
        distances, numbers = self.tree.query(np.c_[middles.real, middles.imag], NEARBY)
        surrounded = on_the_left(starts, ends, self.points[numbers]).sum(1) > NEARBY // 4
        local = surrounded & (np.abs(ends - starts) < distances[:, -1])
        return [(front[local], numbers[local]), *_with_every_point(front[~local], len(self.points))]


def _with_every_point(front: Array, n: int) -> Parts:
    return [(edges, np.tile(np.arange(n), (len(edges), 1))) for edges in in_parts(front, n)]


def _triples(labels: Array) -> Array:
    return labels[:, : labels.shape[1] // 3 * 3].reshape(len(labels), -1, 3)
