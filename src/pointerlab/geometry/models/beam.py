"""Beam search over many instances at once, for the output that the model finds most likely."""

from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.geometry.data.instances import END, Solution, unpadded
from pointerlab.geometry.problems.base import Problem

if TYPE_CHECKING:
    from pointerlab.geometry.models.sequence import SequenceModel

POSITIONS_AT_ONCE = 1 << 12


@torch.inference_mode()
def beam_search(
    model: "SequenceModel", problem: Problem, points: Array, width: int, *, valid_only: bool = False
) -> list[Solution]:
    """A solution for each instance of `points` (count, n, 2). Without `valid_only`, as in the paper."""
    together = max(POSITIONS_AT_ONCE // (points.shape[1] + width), 1)
    batches = torch.from_numpy(np.array(points)).to(model.marker).split(together)
    results = (_search(model, problem, batch, width, valid_only) for batch in batches)
    return [solution for result in results for solution in unpadded(result.cpu().numpy())]


def _search(model: "SequenceModel", problem: Problem, points: Tensor, width: int, valid_only: bool) -> Tensor:
    permit = problem.permitted_if_valid if valid_only else problem.permitted
    count, n, _ = points.shape
    longest = problem.longest_solution(n)
    encoding, state = model.encode(points)
    encoding = tuple(part.contiguous() for part in encoding)
    results = torch.full((count, longest + 1), END, device=points.device)
    searching = torch.arange(count, device=points.device)
    chosen = results.new_empty(count, 1, 0)  # (instances, hypotheses, steps so far)
    previous = results.new_full((count, 1), END)
    likelihood = points.new_zeros(count, 1)
    only_end = points.new_full((n + 1,), -torch.inf).index_fill(0, results.new_tensor(END), 0)
    for step in range(longest + 1):
        following, state = model.step(encoding, state, previous)
        if (permitted := permit(chosen.flatten(0, 1), n)) is not None:
            following.masked_fill_(~permitted.view(following.shape), -torch.inf)
        if step == longest:
            following += only_end
        if step:
            following = torch.where((previous == END)[..., None], only_end, following)
        candidates = (likelihood[..., None] + following).flatten(1)
        likelihood, best = candidates.topk(min(width, candidates.shape[1]))
        parents, previous = best // (n + 1), best % (n + 1)
        rows = parents + following.shape[1] * torch.arange(len(best), device=best.device)[:, None]
        chosen = torch.cat([chosen.flatten(0, 1)[rows], previous[..., None]], 2)
        # Likelihoods only fall, so an instance is solved once its best hypothesis has ended.
        solved = previous[:, 0] == END
        if solved.any():
            results[searching[solved], : step + 1] = chosen[solved, 0]
            if solved.all():
                break
            left = (~solved).nonzero()[:, 0]
            encoding = tuple(part[left] for part in encoding)
            searching, chosen, previous = searching[left], chosen[left], previous[left]
            likelihood, rows = likelihood[left], rows[left]
        state = tuple(part.index_select(1, rows.flatten()) for part in state)
    return results
