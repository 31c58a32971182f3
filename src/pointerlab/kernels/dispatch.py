"""The choice between an operation's tuned and plain forms, and the ways between tensors and arrays."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch

from pointerlab.arrays import Array

_plain_only = ContextVar("plain_only", default=False)


def tuned(tensor: torch.Tensor) -> bool:
    return tensor.is_cpu and tensor.dtype != torch.float64 and not _plain_only.get()


@contextmanager
def plain_operations() -> Iterator[None]:
    """Run on the CPU what a GPU would run."""
    token = _plain_only.set(True)
    try:
        yield
    finally:
        _plain_only.reset(token)


def array(tensor: torch.Tensor) -> Array:
    """The tensor's values in C order, shared with it where they already lie so."""
    return tensor.detach().contiguous().numpy()


def on_device(values: Array, device: torch.device) -> torch.Tensor:
    """Pinned first for a GPU, so that the host need not wait for the copy."""
    tensor = torch.from_numpy(values)
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)
