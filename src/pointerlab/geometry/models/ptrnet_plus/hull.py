"""`ptrnet-plus` for the hull: it walks once round the centroid, pointing from each vertex to the next."""

import numpy as np
import torch

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.instances import END, Solution, unpadded
from pointerlab.geometry.models.config import BeamConfig
from pointerlab.geometry.models.ptrnet_plus.edge_pointer import END_ANGLE, EdgePointer, in_parts
from pointerlab.geometry.problems.base import Problem, from_lowest


class Network(EdgePointer):
    best_feature = END_ANGLE

    def plane(self, points: Array) -> Array:
        """Whitened, which keeps the hull's vertices and widens a thin set's narrow angles."""
        if not self.config.even_spread:
            return super().plane(points)
        centred = points - points.mean(1, np.float64, keepdims=True)
        even, _, axes = np.linalg.svd(centred, full_matrices=False)
        return super().plane(0.5 + even @ axes * (points.shape[1] / 12) ** 0.5)

    def anchors(self, plane: Array) -> Array:
        return np.asarray(plane.mean(1))

    def gold_steps(self, plane: Array, labels: Array) -> tuple[Array, Array, Array, Array]:
        owners, places = np.nonzero(labels[:, 1:] != END)
        here, ahead = labels[owners, places] - 1, labels[owners, places + 1] - 1
        centres = self.anchors(plane)[owners]
        clockwise = ((plane[owners, here] - centres).conj() * (plane[owners, ahead] - centres)).imag < 0
        here, ahead = np.where(clockwise, [ahead, here], [here, ahead])
        return owners, centres, plane[owners, here], ahead

    def gold_openings(self, labels: Array) -> Array:
        return labels

    @torch.inference_mode()
    def solve(self, problem: Problem, points: Array, decoding: BeamConfig) -> list[Solution]:
        parts = in_parts(self.plane(points), points.shape[1])
        cycles = [from_lowest(cycle) for part in parts for cycle in unpadded(self._walk(part))]
        return [[*cycle, cycle[0]] for cycle in cycles]

    def _walk(self, plane: Array) -> Array:
        """A step must advance, by under half a turn and not past the start, so the polygon is simple."""
        (count, n), centres = plane.shape, self.anchors(plane)
        rows, vertices = np.arange(count), np.full((count, n + 1), END)
        here = first = self.opening_scores(plane).argmax(1).cpu().numpy()
        bearings = np.angle(plane - centres[:, None])
        bearings = (bearings - bearings[rows, first, None]) % (2 * np.pi)
        bearings[rows, first], reached = 2 * np.pi, np.zeros(count)
        for step in range(n):
            vertices[rows, step] = here + 1
            advances = bearings[rows] - reached[:, None]
            allowed = (advances > 0) & (advances < np.pi) & (plane[rows] != centres[rows, None])
            allowed[np.arange(len(rows)), first[rows]] |= ~allowed.any(1)
            scores = self.following(centres[rows], plane[rows, here], plane[rows], allowed)
            here = scores.argmax(1).cpu().numpy()
            going = here != first[rows]
            rows, here = rows[going], here[going]
            if not len(rows):
                break
            reached = bearings[rows, here]
        return vertices
