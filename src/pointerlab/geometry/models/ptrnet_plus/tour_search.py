"""Beam search for a tour, where each city has pointed to a pair of its edges.

A path's score is the log-likelihood that every city's pair agrees with it: the cities on it chose its edges,
and the others chose none that it has closed. Of paths through the same cities to the same end only the
shortest goes on, and the shortest whole tour wins.
"""

import numba
import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.scaling import as_complex

OFF_THE_GRAPH = 1e-4
"""Each city has two more edges of this share of its weight, so that no dead end is quite impossible."""
HOPELESS = 32.0
"""A path this far below the best is dropped."""


def search_tours(points: Array, edges: Array, weights: Array, width: int) -> Array:
    """Tours (instances, n) from city 0. `weights` says how each end of each of `edges` rates it."""
    count, n, _ = points.shape
    cities = as_complex(points)
    order = np.argsort(edges.ravel(), kind="stable")
    offsets = np.searchsorted(edges.ravel()[order], np.arange(count * n + 1))
    shares = (weights / np.bincount(edges.ravel(), weights.ravel())[edges]).ravel()
    links = edges.ravel()[order ^ 1] % n, shares[order], shares[order ^ 1]
    codes = np.random.default_rng(0).integers(1 << 62, size=(2, n))
    tours = np.zeros((count, n), np.int64)
    for index in range(count):
        _search(cities[index], offsets[index * n :], links, codes, width, tours[index])
    return tours


@numba.njit(cache=True, error_model="numpy")  # type: ignore[untyped-decorator]
def _search(
    cities: Array, offsets: Array, links: tuple[Array, ...], codes: Array, width: int, tour: Array
) -> None:
    """`codes` (2, n) are random numbers whose sums hash a path's set of cities and its end."""
    n, size, most = len(cities), 1, 1
    for city in range(n):
        most = max(most, offsets[city + 1] - offsets[city])
    options, gains = np.empty(most, np.int64), np.empty(most)
    ends, parents = np.zeros((n, width), np.int32), np.zeros((n, width), np.int32)
    visited, visited_next = np.zeros((width, n), np.bool_), np.zeros((width, n), np.bool_)
    scores, lengths, sets = np.zeros(width), np.zeros(width), np.zeros(width, np.int64)
    new_scores, new_lengths = np.empty(most * width), np.empty(most * width)
    new_sets, new_ends, new_parents = np.empty((3, most * width), np.int64)
    visited[0, 0] = True
    for step in range(1, n):
        buckets = 64
        while buckets < 8 * size:
            buckets *= 2
        seen, count, best = np.zeros(buckets, np.int32), 0, -np.inf
        for path in range(size):
            here = ends[step - 1, path]
            for option in range(_moves(cities, offsets, links, visited[path], here, step, options, gains)):
                there, score = options[option], scores[path] + gains[option]
                if score < best - HOPELESS:
                    continue
                best, through = max(best, score), sets[path] + codes[0, there]
                bucket = (through + codes[1, there]) & (buckets - 1)
                # A hash collision only leaves two paths unmerged.
                twin = seen[bucket] - 1
                if twin < 0 or new_sets[twin] != through or new_ends[twin] != there:
                    twin, seen[bucket], count = count, count + 1, count + 1
                    new_sets[twin], new_ends[twin] = through, there
                    new_scores[twin], new_lengths[twin] = -np.inf, np.inf
                new_scores[twin] = max(new_scores[twin], score)
                length = lengths[path] + _distance(cities[here], cities[there])
                if length < new_lengths[twin]:
                    new_lengths[twin], new_parents[twin] = length, path
        least, size = _cut_off(new_scores[:count], best, width), 0
        for new in range(count):
            if new_scores[new] >= least and size < width:
                scores[size], lengths[size], sets[size] = new_scores[new], new_lengths[new], new_sets[new]
                ends[step, size], parents[step, size] = new_ends[new], new_parents[new]
                source, target = visited[new_parents[new]], visited_next[size]
                for city in range(n):
                    target[city] = source[city]
                target[new_ends[new]] = True
                size += 1
        visited, visited_next = visited_next, visited
    winner = 0
    for path in range(size):
        lengths[path] += _distance(cities[ends[n - 1, path]], cities[0])
        winner = path if lengths[path] < lengths[winner] else winner
    for step in range(n - 1, 0, -1):
        tour[step], winner = ends[step, winner], parents[step, winner]


@numba.njit(error_model="numpy", _nrt=False)  # type: ignore[untyped-decorator]
def _moves(
    cities: Array,
    offsets: Array,
    links: tuple[Array, Array, Array],
    visited: Array,
    here: int,
    step: int,
    options: Array,
    gains: Array,
) -> int:
    """Write the cities that can come next and what each adds to the score, and give their number.

    City i's links lie from `offsets[i]` on: the other city, i's weight for the edge, and the other's.
    """
    others, outward, inward = links
    count, own, all_spurn = 0, OFF_THE_GRAPH, 1.0
    for link in range(offsets[here], offsets[here + 1]):
        there = others[link]
        # City 0 has one edge still to choose, which closes the tour.
        if visited[there] and (there or step < 3):
            continue
        singles, pairs = 2 * OFF_THE_GRAPH, OFF_THE_GRAPH**2
        for onward in range(np.uint64(offsets[there]), np.uint64(offsets[there + 1])):
            third = np.uint64(others[onward])
            weight = outward[onward] * ((not visited[third]) | ((third == 0) & (step > 1)))
            singles, pairs = singles + weight, pairs + weight * singles
        odds = inward[link] * singles / pairs if there else inward[link] / singles
        own, all_spurn = own + outward[link], all_spurn / (1 + odds) if step > 1 else 1.0
        if there:
            options[count], gains[count] = there, outward[link] * (odds if step > 1 else odds / (1 + odds))
            count += 1
    if not count:
        options[0], gains[0], count, least = 0, OFF_THE_GRAPH**2, 1, np.inf
        for city in range(len(cities)):
            if not visited[city] and _distance(cities[here], cities[city]) < least:
                options[0], least = city, _distance(cities[here], cities[city])
    for option in range(count):
        gains[option] = np.log(max(gains[option] * all_spurn / own, 1e-300))
    return count


@numba.njit  # type: ignore[untyped-decorator]
def _cut_off(scores: Array, best: float, width: int) -> float:
    """The lowest score that at most `width` reach, ties with the best aside. Bisection beats a sort."""
    low, high = best - HOPELESS, best
    for _ in range(16):
        middle, reaching = (low + high) / 2, 0
        for index in range(len(scores)):
            reaching += scores[index] >= middle
        low, high = (middle, high) if reaching > width else (low, middle)
    return high


@numba.njit  # type: ignore[untyped-decorator]
def _distance(a: complex, b: complex) -> float:
    return np.sqrt((a - b).real ** 2 + (a - b).imag ** 2)  # type: ignore[no-any-return]
