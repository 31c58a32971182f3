"""Reference measurements of the machine, independent of our models."""

from collections.abc import Callable

import torch

from pointerlab.bench.work import Done, Work, rates
from pointerlab.kernels.linear import product


def yardstick() -> Work:
    """Torch's own GRU, by which rates from different machines can be compared."""
    gru, inputs = torch.nn.GRU(128, 128, bidirectional=True), torch.randn(100, 32, 128)

    def once() -> Done:
        gru(inputs)[0].sum().backward()
        return Done(32)

    return Work("sequences", once, warm_ups=3)


def peak_flops(precision: str, clock: Callable[[], float]) -> float:
    """FLOP/s of the fastest matrix product available to the models in this precision."""
    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    a, b = torch.randn(1536, 256).to(dtype), torch.randn(256, 256).to(dtype)

    def flops(multiply: Callable[..., torch.Tensor]) -> float:
        return rates(Work("products", lambda: Done(1, 2 * multiply(a, b).numel() * len(b))), 0.2, clock).flops

    return flops(torch.mm) if precision == "bf16" else max(flops(torch.mm), flops(product))
