"""One file from which a run continues as if it had never stopped: a SHA-256, then safetensors."""

import hashlib
import uuid
from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
import torch
from pydantic import BaseModel, Field
from torch import Tensor

from pointerlab.errors import InputError
from pointerlab.files import write_atomically

DIGEST_BYTES = 32


class Point(BaseModel):
    step: int
    unix_milliseconds: int
    values: dict[str, float]


class Progress(BaseModel):
    attempt: str = Field(default_factory=lambda: uuid.uuid4().hex)
    """Names one training from start to end, however many processes it takes."""
    step: int = 0
    cpu_seconds: float = 0
    losses: list[Point] = []
    dev: list[Point] = []

    @property
    def best(self) -> Point:
        """Of equally good checkpoints, the latest."""
        return max(reversed(self.dev), key=lambda point: point.values["merit"])


@dataclass(frozen=True)
class CheckpointFile:
    folder: Path
    fingerprint: str
    """Of the config, data and code. A checkpoint with another fingerprint is never continued."""

    @property
    def path(self) -> Path:
        return self.folder / f"{self.fingerprint[:16]}.checkpoint"

    def save(self, progress: Progress, tensors: dict[str, Tensor]) -> None:
        text = torch.frombuffer(bytearray(progress.model_dump_json().encode()), dtype=torch.uint8)
        on_host = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
        payload = safetensors.torch.save({"progress": text} | on_host)
        write_atomically(self.path, hashlib.sha256(payload).digest() + payload)
        for other in set(self.folder.iterdir()) - {self.path}:
            other.unlink()

    def load(self) -> tuple[Progress, dict[str, Tensor]] | None:
        if not self.path.exists():
            return None
        content = self.path.read_bytes()
        digest, payload = content[:DIGEST_BYTES], content[DIGEST_BYTES:]
        if hashlib.sha256(payload).digest() != digest:
            raise InputError(self.path, None, "the checkpoint is damaged; delete it to start this run afresh")
        tensors = safetensors.torch.load(payload)
        return Progress.model_validate_json(tensors.pop("progress").numpy().tobytes()), tensors
