"""A training on a Ray worker, seen from the driver.

The driver sends its own source, the data and the last checkpoint. Each later checkpoint comes straight back,
so a lost worker costs seconds, and only the driver writes to MLflow or to the project's folder.
"""

import hashlib
import io
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from pointerlab.common.console import say
from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import replacing_folder, write_atomically
from pointerlab.common.provenance import Provenance
from pointerlab.pipeline.job import Job
from pointerlab.runner.cluster import ADDRESS_VARIABLE
from pointerlab.runner.cluster.connection import connect
from pointerlab.training.checkpoints import CheckpointFile
from pointerlab.training.progress import Progress

PACKAGE = Path(__file__).parents[2]
LOSSES_IN_A_ROW = 3


class RemoteSession:
    def __init__(self, job: Job, checkpoint: CheckpointFile) -> None:
        address = os.environ[ADDRESS_VARIABLE]
        self.ray, self.job, self.checkpoint = connect(address), job, checkpoint
        self.actor: Any = None
        has_gpus, device = "GPU" in self.ray.cluster_resources(), job.settings.training.device
        if device == "cuda" and not has_gpus:
            raise PointerlabError(f"training.device is cuda, but the cluster {address} has no GPU")
        self.gpus = int(has_gpus and device != "cpu")
        self._advance()

    def provenance(self, commit: str) -> Provenance:
        return Provenance.model_validate(self.reply["provenance"] | {"commit": commit})

    def run(self, label: str, out: Path) -> Iterator[Progress]:
        while not self.reply["model"]:
            self._advance()
            yield self.progress
        self.ray.kill(self.actor)
        with replacing_folder(out) as partial:
            for name in "config.json", "weights.safetensors":
                write_atomically(partial / name, self.reply["model"][name])

    def _advance(self) -> None:
        for _ in range(LOSSES_IN_A_ROW):
            try:
                self.actor = self.actor or self._start()
                self.reply: dict[str, Any] = self.ray.get(self.actor.advance.remote())
                break
            except self.ray.exceptions.RayTaskError as error:
                raise PointerlabError(f"{self.job.label} failed on its worker: {error.cause!r}") from error
            except (self.ray.exceptions.RayError, ConnectionError):
                say(f"{self.job.label}: the worker was lost; going on from the last checkpoint on another")
                self.actor = None
        else:
            raise PointerlabError(f"{self.job.label}: {LOSSES_IN_A_ROW} workers in a row were lost")
        if self.reply["said"]:
            say(self.reply["said"].rstrip())
        if "error" in self.reply:
            raise PointerlabError(self.reply["error"])
        self.checkpoint.write(self.reply["checkpoint"])
        self.progress = Progress.model_validate_json(self.reply["progress"])

    def _start(self) -> Any:
        job = self.job
        request = {
            "run": job.settings.model_dump(),
            "seed": job.seed,
            "label": job.label,
            "data": {file.name: file.read_bytes() for file in job.data_folder.glob("[!.]*")},
            "checkpoint": self.checkpoint.read(),
        }
        actor = self.ray.remote(num_cpus=1, num_gpus=self.gpus)(_bootstrap())
        return actor.remote(_source(), request)


@cache
def _source() -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for file in sorted(PACKAGE.rglob("*.py")):
            archive.writestr(zipfile.ZipInfo(file.relative_to(PACKAGE.parent).as_posix()), file.read_bytes())
    return content.getvalue()


def _bootstrap() -> type:
    """Defined in a function, Ray sends it by value, and a worker needs no pointerlab of its own."""

    class Training:
        def __init__(self, source: bytes, request: dict[str, Any]) -> None:
            self.source, self.request = source, request
            self.replies: Any = None

        def advance(self) -> Any:
            if not self.replies:
                # Kept from run to run, and with it the compiled kernels.
                digest = hashlib.sha256(self.source).hexdigest()
                folder = platformdirs.user_cache_path("pointerlab") / "source" / digest
                if not folder.exists():
                    folder.parent.mkdir(parents=True, exist_ok=True)
                    partial = Path(tempfile.mkdtemp(dir=folder.parent))
                    zipfile.ZipFile(io.BytesIO(self.source)).extractall(partial)
                    try:
                        partial.rename(folder)
                    except OSError:  # Another worker was first.
                        shutil.rmtree(partial)
                sys.path.insert(0, str(folder))
                from pointerlab.runner.cluster.worker import replies_to

                self.replies = replies_to(self.request)
            return next(self.replies)

    return Training
