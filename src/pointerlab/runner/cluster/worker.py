"""What a Ray worker runs: the local training, in a folder of its own, a checkpoint at a time."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stderr
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from pointerlab.common.errors import PointerlabError
from pointerlab.common.files import write_atomically
from pointerlab.pipeline.job import make_task
from pointerlab.pipeline.params import Run
from pointerlab.training.checkpoints import CheckpointFile
from pointerlab.training.session import LocalSession


def replies_to(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Of plain values only, each with the progress lines since the last."""
    replies = _train(request)
    while True:
        with redirect_stderr(io.StringIO()) as said:
            try:
                reply = next(replies)
            except (PointerlabError, OSError) as error:
                reply = {"error": str(error)}
        yield reply | {"said": said.getvalue()}


def _train(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    run = TypeAdapter[Run](Run).validate_python(request["run"])
    with tempfile.TemporaryDirectory(prefix="pointerlab-") as name:
        folder = Path(name)
        checkpoint = CheckpointFile(folder / "checkpoints", "sent")
        while request["data"]:
            file, content = request["data"].popitem()
            write_atomically(folder / "data" / file, content)
        if request["checkpoint"]:
            checkpoint.write(request["checkpoint"])
        task = partial(make_task, run, folder / "data")
        session = LocalSession(task, run.training, request["seed"], checkpoint)
        for progress in chain([session.progress], session.run(request["label"], folder / "model")):
            reply = {
                "progress": progress.model_dump_json(),
                "provenance": session.provenance("").model_dump(),
                "checkpoint": checkpoint.path.read_bytes(),
                "model": {},
            }
            yield reply
        model = {file.name: file.read_bytes() for file in (folder / "model").iterdir()}
    yield reply | {"model": model}
