"""What this machine can do, apart from our models."""

import torch

from pointerlab.bench.work import Done, Work
from pointerlab.kernels.linear import product


def yardstick() -> Work:
    """Torch's own GRU, by which the peers' rates are carried from one machine to another."""
    gru, inputs = torch.nn.GRU(128, 128, bidirectional=True), torch.randn(100, 32, 128)

    def once() -> Done:
        gru(inputs)[0].sum().backward()
        return Done(32)

    return Work("sequences", once, warm_ups=3)


def matrix_products(precision: str) -> list[Work]:
    """Each product that the models can call in this precision, at a size that suits it."""
    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    a, b = torch.randn(1536, 256).to(dtype), torch.randn(256, 256).to(dtype)
    operations = [torch.mm] if precision == "bf16" else [torch.mm, product]
    return [
        Work("products", lambda multiply=multiply: Done(1, 2 * multiply(a, b).numel() * len(b)))  # type: ignore[misc]
        for multiply in operations
    ]
