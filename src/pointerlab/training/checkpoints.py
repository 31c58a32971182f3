"""One file from which a run continues as if it had never stopped: a SHA-256, then safetensors."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pointerlab.common.errors import InputError
from pointerlab.common.files import write_atomically
from pointerlab.training.progress import Progress

if TYPE_CHECKING:
    from torch import Tensor

DIGEST_BYTES = 32


@dataclass(frozen=True)
class CheckpointFile:
    """A process that only keeps the bytes for a remote training needs no torch."""

    folder: Path
    fingerprint: str
    """Of the config, data and code. A checkpoint with another fingerprint is never continued."""

    @property
    def path(self) -> Path:
        return self.folder / f"{self.fingerprint[:16]}.checkpoint"

    def write(self, content: bytes) -> None:
        write_atomically(self.path, content)
        for other in set(self.folder.iterdir()) - {self.path}:
            other.unlink()

    def read(self) -> bytes | None:
        if not self.path.exists():
            return None
        content = self.path.read_bytes()
        if hashlib.sha256(content[DIGEST_BYTES:]).digest() != content[:DIGEST_BYTES]:
            raise InputError(self.path, None, "the checkpoint is damaged; delete it to start this run afresh")
        return content

    def save(self, progress: Progress, tensors: dict[str, "Tensor"]) -> None:
        import safetensors.torch
        import torch

        text = torch.frombuffer(bytearray(progress.model_dump_json().encode()), dtype=torch.uint8)
        on_host = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
        payload = safetensors.torch.save({"progress": text} | on_host)
        self.write(hashlib.sha256(payload).digest() + payload)

    def load(self) -> tuple[Progress, dict[str, "Tensor"]] | None:
        import safetensors.torch

        if not (content := self.read()):
            return None
        tensors = safetensors.torch.load(content[DIGEST_BYTES:])
        return Progress.model_validate_json(tensors.pop("progress").numpy().tobytes()), tensors
