"""The geometry cases. Training uses the reference implementation's sizes: width 256, batch 128."""

import itertools
import math

import numpy as np

from pointerlab.bench.work import Done, Work, train_briefly, training_work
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

REFERENCE = SequenceConfig(name="ptrnet", width=256, attention=256)
BATCH = 128


def training(name: str, smallest: int, largest: int) -> Work:
    """Trains on convex hulls. FLOPs are counted for Ptr-Net only."""
    config = MODELS[name].model_validate(REFERENCE.model_dump() | {"name": name})
    model = GeometryDescription(model=config, problem="hull", sizes=[smallest, largest]).build()
    width, embedding, attention = REFERENCE.width, REFERENCE.embedding, REFERENCE.attention
    step_flops = 2 * width * (4 * (width + embedding) + attention)

    def forward(batch: Batch) -> Done:
        group, rows = batch
        steps = len(rows) * (group.n + 2) + int(np.count_nonzero(group.labels[rows]))
        return Done(len(rows), steps * step_flops if name == "ptrnet" else 0)

    trainer = _trainer(model, "hull", range(smallest, largest + 1), batches=184)
    return training_work(trainer, "examples", forward)


def tours(solver: str) -> Work:
    seeds = itertools.count()
    return Work("instances", lambda: Done(len(generate(Tsp(solver), 50, 50, "train", next(seeds)))))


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
    count = BATCH * math.ceil(batches / len(sizes)) * len(sizes)
    groups = generate_sizes(PROBLEMS[problem], sizes, count, "train", 0)
    config = TrainingConfig(epochs=1, batch_size=BATCH, learning_rate=4e-3, clip=2)
    return Trainer(GeometryTask(model, PROBLEMS[problem], groups, []), config, seed=0)
