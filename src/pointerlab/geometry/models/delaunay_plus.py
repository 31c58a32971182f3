"""`ptrnet-plus` for Delaunay: a front spreads from the first point, and each edge points to its apex."""

import numpy as np
import torch

from pointerlab.arrays import Array
from pointerlab.geometry.config import BeamConfig
from pointerlab.geometry.front import advance
from pointerlab.geometry.instances import END, Solution
from pointerlab.geometry.models.edge_pointer import EdgePointer, in_parts, on_the_left
from pointerlab.geometry.problems.problem import Problem


class DelaunayPlus(EdgePointer):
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
        parts = in_parts(self.plane(points), points.shape[1])
        return [solution for part in parts for solution in self._spread(part)]

    def _spread(self, plane: Array) -> list[Solution]:
        count, n = plane.shape
        triangles, counts = np.empty((count, 2 * n, 3), np.int64), np.zeros(count, np.int64)
        owners, second = np.arange(count), self.opening_scores(plane).argmax(1).cpu().numpy()
        front = np.concatenate([[owners, 0 * second, second], [owners, second, 0 * second]], 1).T.copy()
        while len(front):
            opened = []
            for edges in in_parts(front, n):
                candidates = plane[edges[:, 0]]
                starts, ends = np.take_along_axis(candidates, edges[:, 1:], 1).T
                scores = self.following(starts, ends, candidates, on_the_left(starts, ends, candidates))
                opened.append(advance(plane, edges, scores.cpu().numpy(), triangles, counts))
            front = np.concatenate(opened)
        return [
            (np.sort(own[:used]).ravel() + 1).tolist() for own, used in zip(triangles, counts, strict=True)
        ]


def _triples(labels: Array) -> Array:
    return labels[:, : labels.shape[1] // 3 * 3].reshape(len(labels), -1, 3)
