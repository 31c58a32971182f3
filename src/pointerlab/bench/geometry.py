"""The geometry cases. Training is at the peer's sizes: width 256, in the attention too, and batch 128."""

import itertools
import math
from typing import Literal

import numpy as np

from pointerlab.bench.training import train_briefly, training_work
from pointerlab.bench.work import Done, Work
from pointerlab.geometry.data.generate import generate, generate_sizes
from pointerlab.geometry.models.base import GeometryModel
from pointerlab.geometry.models.beam import beam_search
from pointerlab.geometry.models.config import MODELS, SequenceConfig
from pointerlab.geometry.models.folder import GeometryDescription
from pointerlab.geometry.models.ptrnet.model import PtrNet
from pointerlab.geometry.models.task import Batch, GeometryTask
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.geometry.problems.tsp import Tsp
from pointerlab.inference.loading import load_solver
from pointerlab.training.config import TrainingConfig
from pointerlab.training.trainer import Trainer

PEERS_MODEL = SequenceConfig(name="ptrnet", width=256, attention=256)
BATCH = 128


def training(problem: str, smallest: int, largest: int) -> Work:
    def forward(batch: Batch) -> Done:
        (group, rows), model = batch, PEERS_MODEL
        steps = len(rows) * (group.n + 2) + int(np.count_nonzero(group.labels[rows]))
        return Done(
            len(rows), 2 * steps * model.width * (4 * (model.width + model.embedding) + model.attention)
        )

    trainer = _trainer(PtrNet(PEERS_MODEL, largest), problem, range(smallest, largest + 1), batches=184)
    return training_work(trainer, "examples", forward)


def baseline_training(name: Literal["lstm", "lstm-attn"]) -> Work:
    config = MODELS[name].model_validate(PEERS_MODEL.model_dump() | {"name": name})
    model = GeometryDescription(model=config, problem="hull", sizes=[50, 50]).build()
    trainer = _trainer(model, "hull", range(50, 51), batches=100)
    return training_work(trainer, "examples", lambda batch: Done(len(batch[1])))


def tours(solver: str, n: int, count: int) -> Work:
    seeds = itertools.count()
    return Work("instances", lambda: Done(len(generate(Tsp(solver), n, count, "train", next(seeds)))))


def beam(problem: str, n: int, width: int) -> Work:
    model = PtrNet(SequenceConfig(name="ptrnet"), n)
    train_briefly(_trainer(model, problem, range(n, n + 1), batches=300))
    points = generate(PROBLEMS[problem], n, 1000, "test", seed=0).points
    return Work("instances", lambda: Done(len(beam_search(model, PROBLEMS[problem], points, width))))


def bundled(problem: str, n: int) -> Work:
    solver, points = load_solver(problem), list(np.random.default_rng(0).random((10_000 // n, n, 2)))
    return Work("instances", lambda: Done(len(solver.solve_all(points))))


def labels(problem: str, n: int, count: int) -> Work:
    return Work("instances", lambda: Done(len(generate(PROBLEMS[problem], n, count, "train", seed=0))))


def _trainer(model: GeometryModel, problem: str, sizes: range, batches: int) -> Trainer[GeometryTask]:
    groups = generate_sizes(
        PROBLEMS[problem], sizes, BATCH * math.ceil(batches / len(sizes)) * len(sizes), "train", 0
    )
    config = TrainingConfig(epochs=1, batch_size=BATCH, learning_rate=4e-3, clip=2)
    return Trainer(GeometryTask(model, PROBLEMS[problem], groups, []), config, seed=0)
