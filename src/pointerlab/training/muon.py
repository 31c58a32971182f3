"""Muon (Jordan et al. 2024): momentum, made orthogonal before it is applied.

Each row of the update is then scaled by its running root mean square.
"""

import torch
from torch import Tensor

from pointerlab.training.blockwise import Blockwise, State

MOMENTUM, SQUARE_DECAY = 0.95, 0.95
NEWTON_SCHULZ, ITERATIONS = (3.4445, -4.7750, 2.0315), 5
UPDATE_SIZE = 0.2
"""The root mean square of an update, as a share of the learning rate."""


class Muon(Blockwise):
    adam_rate = 0.3

    def direction(self, gradient: Tensor, state: State) -> Tensor:
        if not state:
            state.update(mean=torch.zeros_like(gradient), square=torch.zeros_like(gradient[..., :1]))
        ahead = gradient.lerp_(state["mean"].lerp_(gradient, 1 - MOMENTUM), MOMENTUM)
        update = orthogonalised(ahead, self.dtype)
        rows = update.square().mean(2, keepdim=True)
        scale = (state["square"].lerp_(rows, 1 - SQUARE_DECAY) + 1e-16).rsqrt()
        size = (rows * scale * scale).mean(1, keepdim=True).sqrt()
        return update.mul_(scale * UPDATE_SIZE / (size + 1e-8))


def orthogonalised(matrices: Tensor, dtype: torch.dtype) -> Tensor:
    """The same singular vectors, with singular values near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalised(matrices.mT, dtype).mT
    x = (matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)).to(dtype).contiguous()
    linear, cubic, quintic = NEWTON_SCHULZ
    for _ in range(ITERATIONS):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic), x, beta=linear)
    result: Tensor = x.float()
    return result
