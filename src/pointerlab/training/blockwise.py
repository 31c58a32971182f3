"""The base of the optimisers that precondition whole weight matrices. Vectors and thin matrices get Adam."""

from abc import ABC, abstractmethod
from collections import defaultdict
from typing import Any, cast

import torch
from torch import Tensor, nn

THINNEST, WIDEST, GATES = 8, 1024, 4

State = dict[str, Any]


class Blockwise(torch.optim.Optimizer, ABC):
    adam_rate: float
    """Adam's learning rate, as a share of the matrices'."""

    def __init__(self, parameters: list[nn.Parameter], lr: float, weight_decay: float, bf16: bool) -> None:
        by_shape = defaultdict(list)
        for parameter in parameters:
            by_shape[_block_shape(parameter)].append(parameter)
        groups = [{"params": members, "shape": shape} for shape, members in by_shape.items()]
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})
        self.dtype = torch.bfloat16 if bf16 else torch.float32

    @abstractmethod
    def direction(self, gradient: Tensor, state: State) -> Tensor:
        """The update of some blocks (count, rows, columns). `state` is empty at the first step."""

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        """The blocks of one shape move together, and their state is kept under the first parameter."""
        for group in self.param_groups:
            members, shape, rate = group["params"], group["shape"], group["lr"]
            # A batch may leave a part of a model unused.
            grads = [torch.zeros_like(member) if member.grad is None else member.grad for member in members]
            gradient = torch.cat([grad.reshape(-1, *shape) for grad in grads])
            update = (self.direction if shape else self._adam)(gradient, self.state[members[0]])
            updates = update.flatten().split([member.numel() for member in members])
            for member, own in zip(members, updates, strict=True):
                if shape and group["weight_decay"]:
                    member.mul_(1 - rate * group["weight_decay"])
                member.sub_(own.view(member.shape), alpha=rate)

    def _adam(self, gradient: Tensor, state: State) -> Tensor:
        if not state:
            state.update(step=torch.tensor(0), mean=gradient * 0, square=gradient * 0)
        step = int(state["step"].add_(1))
        mean = state["mean"].lerp_(gradient, 0.1) / (1 - 0.9**step)
        square = state["square"].lerp_(gradient * gradient, 0.01) / (1 - 0.99**step)
        return cast(Tensor, self.adam_rate * mean / (square.sqrt() + 1e-8))


def _block_shape(parameter: Tensor) -> tuple[int, ...]:
    """An LSTM's matrices are cut into their gates. Empty for what gets Adam."""
    if parameter.dim() < 2 or min(parameter.shape) < THINNEST or max(parameter.shape) > WIDEST:
        return ()
    rows, columns = parameter.shape
    return (rows // GATES if rows % GATES == 0 and rows >= GATES * columns else rows, columns)
