"""SOAP (Vyas et al. 2024): Adam, in the eigenvectors of the covariances of a gradient's rows and columns."""

import torch
from torch import Tensor

from pointerlab.training.blockwise import Blockwise, State

MOMENTUM, SQUARE_DECAY = 0.95, 0.99
STEPS_BETWEEN_BASES = 40


class Soap(Blockwise):
    adam_rate = 1.0

    def direction(self, gradient: Tensor, state: State) -> Tensor:
        if not state:
            state.update(step=torch.tensor(0), mean=gradient * 0, square=gradient * 0, rows=0, columns=0)
        step, rough = int(state["step"].add_(1)), gradient.to(self.dtype)
        state["rows"] = SQUARE_DECAY * state["rows"] + (rough @ rough.mT).float()
        state["columns"] = SQUARE_DECAY * state["columns"] + (rough.mT @ rough).float()
        # Often at first, while the covariances are still taking shape.
        if step % min(step // 8 + 1, STEPS_BETWEEN_BASES) == 0:
            state["left"], state["right"] = _eigenvectors(state["rows"]), _eigenvectors(state["columns"])
        left, right = state["left"].to(self.dtype), state["right"].to(self.dtype)
        mean = state["mean"].lerp_(gradient, 1 - MOMENTUM) / (1 - MOMENTUM**step)
        square = state["square"].lerp_((left.mT @ rough @ right).float() ** 2, 1 - SQUARE_DECAY)
        scaled = (left.mT @ mean.to(self.dtype) @ right) / ((square / (1 - SQUARE_DECAY**step)).sqrt() + 1e-8)
        update: Tensor = (left @ scaled.to(self.dtype) @ right.mT).float()
        return update


def _eigenvectors(covariances: Tensor) -> Tensor:
    # A NaN would make `eigh` raise. The training loop finds it in the weights and says what to do.
    scaled = (covariances / covariances.diagonal(0, 1, 2).mean(1)[:, None, None]).nan_to_num(0, 0, 0)
    vectors: Tensor = torch.linalg.eigh(scaled + 1e-6 * torch.eye(scaled.shape[1], device=scaled.device))[1]
    return vectors.contiguous()
