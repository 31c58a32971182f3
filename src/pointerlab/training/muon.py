"""Muon (Jordan et al. 2024): momentum, made orthogonal before it is applied, for the hidden weight matrices.

Each row of the update is then scaled by its own running size. Vectors and thin matrices get Adam.
"""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor

MOMENTUM, SQUARE_DECAY = 0.95, 0.95
NEWTON_SCHULZ, ITERATIONS = (3.4445, -4.7750, 2.0315), 5
UPDATE_SIZE, ADAM_RATE = 0.2, 0.3
"""The root mean square of an update, and Adam's learning rate, as shares of the learning rate."""
THINNEST, GATES = 8, 4


class Muon(torch.optim.Optimizer):
    def __init__(
        self, parameters: list[torch.nn.Parameter], lr: float, weight_decay: float, bf16: bool
    ) -> None:
        by_shape = defaultdict(list)
        for parameter in parameters:
            by_shape[_block_shape(parameter)].append(parameter)
        groups = [{"params": members, "shape": shape} for shape, members in by_shape.items()]
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})
        self.dtype = torch.bfloat16 if bf16 else torch.float32

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        """The blocks of one shape move together, and their state is kept under the first parameter."""
        for group in self.param_groups:
            members, shape, rate = group["params"], group["shape"], group["lr"]
            gradient = torch.cat([member.grad.reshape(-1, *shape) for member in members])
            state = self.state[members[0]]
            if not state:
                square = torch.zeros_like(gradient[..., :1] if shape else gradient)
                state.update(step=torch.tensor(0), mean=torch.zeros_like(gradient), square=square)
            update = _orthogonal(gradient, state, self.dtype) if shape else _adam(gradient, state)
            for member, own in zip(
                members, update.flatten().split([m.numel() for m in members]), strict=True
            ):
                if shape and group["weight_decay"]:
                    member.mul_(1 - rate * group["weight_decay"])
                member.sub_(own.view(member.shape), alpha=rate)


def _block_shape(parameter: Tensor) -> tuple[int, ...]:
    """An LSTM's matrices are cut into their gates. Empty for what gets Adam."""
    if parameter.dim() < 2 or min(parameter.shape) < THINNEST:
        return ()
    rows, columns = parameter.shape
    return (rows // GATES if rows % GATES == 0 and rows >= GATES * columns else rows, columns)


def _orthogonal(gradient: Tensor, state: dict[str, Any], dtype: torch.dtype) -> Tensor:
    ahead = gradient.lerp_(state["mean"].lerp_(gradient, 1 - MOMENTUM), MOMENTUM)
    update = orthogonalised(ahead, dtype)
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


def _adam(gradient: Tensor, state: dict[str, Any]) -> Tensor:
    step = int(state["step"].add_(1))
    mean = state["mean"].lerp_(gradient, 0.1) / (1 - 0.9**step)
    square = state["square"].lerp_(gradient * gradient, 0.01) / (1 - 0.99**step)
    update: Tensor = ADAM_RATE * mean / (square.sqrt() + 1e-8)
    return update
