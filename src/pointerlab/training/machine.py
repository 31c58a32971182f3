"""The device, the precision and the threads of this process."""

import ctypes
import os
import platform
import sys

import numpy as np
import torch

from pointerlab.common.errors import PointerlabError

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


def set_up(device: str, threads: int = 1) -> torch.device:
    """One thread by default: parallel runs use cores better, and results do not depend on the count."""
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        # Otherwise each step's tensors go back to the system, and the next step faults them in again.
        libc = ctypes.CDLL(None)
        libc.mallopt(M_TRIM_THRESHOLD, 1 << 29)
        libc.mallopt(M_MMAP_MAX, 0)
        # NumPy asks for huge pages under a large array, and the heap keeps them when it is freed.
        np.empty(1 << 28, np.uint8)
    if device == "cpu" or (device == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise PointerlabError("training.device is cuda, but torch finds no CUDA device; use auto or cpu")
    # The same bytes from the same seed, in the precision that the run records.
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    torch.use_deterministic_algorithms(True, warn_only=True)
    torch.backends.cudnn.allow_tf32 = False
    return torch.device("cuda")


def has_bf16_units(device: torch.device) -> bool:
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def hardware(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{torch.cpu.get_capabilities()['cpu_name']}, {torch.backends.cpu.get_cpu_capability()}"
