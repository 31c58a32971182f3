"""The choice between an operation's tuned and plain forms, and the ways between tensors and arrays."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import torch

from pointerlab.common.arrays import Array

_plain_only = ContextVar("plain_only", default=False)

UNCOMPILED: list[tuple[Any, str]] = []
"""Kernels and their signatures, each after those that it calls."""


def tuned(tensor: torch.Tensor) -> bool:
    if not tensor.is_cpu or tensor.dtype == torch.float64 or _plain_only.get():
        return False
    compile_kernels()
    return True


def compile_kernels() -> None:
    while UNCOMPILED:
        dispatcher, signature = UNCOMPILED[0]
        dispatcher.compile(signature)
        dispatcher.disable_compile()
        del UNCOMPILED[0]


@contextmanager
def plain_operations(wanted: bool = True) -> Iterator[None]:
    """Run on the CPU what a GPU would run. A small job ends sooner so, with no kernel to compile or load."""
    token = _plain_only.set(wanted or _plain_only.get())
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
