from contextlib import nullcontext

import numpy as np
import pytest
import torch

from pointerlab.common.errors import InputError, PointerlabError
from pointerlab.dialogue.data.examples import build_examples
from pointerlab.dialogue.data.prepared import TrainingData
from pointerlab.dialogue.data.sets.simulator import entity_types, simulate
from pointerlab.dialogue.models.base import Lexicon
from pointerlab.dialogue.models.glmp import GlmpConfig
from pointerlab.dialogue.models.glmp.model import Glmp
from pointerlab.dialogue.models.task import DialogueTask
from pointerlab.geometry.data.generate import generate
from pointerlab.geometry.models.config import SequenceConfig
from pointerlab.geometry.models.ptrnet.model import PtrNet
from pointerlab.geometry.models.task import GeometryTask
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.kernels.dispatch import plain_operations
from pointerlab.training import machine
from pointerlab.training.checkpoints import CheckpointFile
from pointerlab.training.config import TrainingConfig
from pointerlab.training.loop import TrainingLoop
from pointerlab.training.muon import orthogonalised
from pointerlab.training.soap import Soap
from pointerlab.training.trainer import Trainer
from pointerlab.training.weights import load_weights, read_description, save_model


def dialogue_task(device="cpu"):
    examples = build_examples(simulate(6, seed=0), entity_types())
    model = Glmp(GlmpConfig(name="glmp", hops=2, width=16, teacher_forcing=0.5), Lexicon(examples.words)).to(
        device
    )
    task = DialogueTask(model, TrainingData(None, [], examples, {}))
    task.validate = lambda: (0.0, {})
    return task


def geometry_task(device="cpu"):
    hull, model = (
        PROBLEMS["hull"],
        PtrNet(SequenceConfig(name="ptrnet", width=16, attention=8, embedding=8), 4),
    )
    train, dev = ([generate(hull, n, 20, split, seed=0) for n in (4, 6)] for split in ("train", "dev"))
    return GeometryTask(model.to(device), hull, train, dev)


def loop_of(make_task, folder, seed=1, fingerprint="a", **settings):
    torch.manual_seed(seed)
    config = TrainingConfig(
        **{"epochs": 3, "batch_size": 8, "learning_rate": 0.01, "evaluations": 3} | settings
    )
    return TrainingLoop(Trainer(make_task(), config, seed), CheckpointFile(folder, fingerprint))


def weights_after(loop):
    list(loop.run("test"))
    return torch.nn.utils.parameters_to_vector(loop.model.parameters())


def interrupted(loop):
    next(loop.run("test"))
    return loop


@pytest.mark.parametrize("optimiser", ["adam", "muon", "soap", "sgd"])
@pytest.mark.parametrize("make_task", [dialogue_task, geometry_task])
def test_a_resumed_run_ends_with_the_bits_of_an_unbroken_one(tmp_path, make_task, optimiser):
    unbroken = loop_of(make_task, tmp_path / "unbroken", optimiser=optimiser)
    expected = weights_after(unbroken)
    first = interrupted(loop_of(make_task, tmp_path / "broken", optimiser=optimiser))
    second = loop_of(make_task, tmp_path / "broken", optimiser=optimiser)
    assert 0 < second.progress.step < second.trainer.steps
    assert second.progress.attempt == first.progress.attempt
    assert torch.equal(weights_after(second), expected)
    assert [point.values for point in second.progress.losses] == [
        point.values for point in unbroken.progress.losses
    ]
    assert not torch.equal(
        weights_after(loop_of(make_task, tmp_path / "other", seed=2, optimiser=optimiser)), expected
    )


def test_another_fingerprint_starts_afresh(tmp_path):
    first = interrupted(loop_of(geometry_task, tmp_path))
    second = loop_of(geometry_task, tmp_path, fingerprint="b")
    assert (second.progress.step, second.progress.attempt == first.progress.attempt) == (0, False)


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b"", lambda b: b[:-1] + bytes([b[-1] ^ 1])])
def test_a_damaged_checkpoint_is_refused(tmp_path, damage):
    path = interrupted(loop_of(geometry_task, tmp_path)).checkpoint.path
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="the checkpoint is damaged"):
        loop_of(geometry_task, tmp_path)


def test_the_weights_kept_are_those_best_on_dev(tmp_path):
    loop, merits, seen = loop_of(geometry_task, tmp_path), iter([1.0, 3.0, 2.0]), []

    def validate():
        seen.append(torch.nn.utils.parameters_to_vector(loop.model.parameters()))
        return next(merits), {}

    loop.trainer.task.validate = validate
    kept = weights_after(loop)
    assert [torch.equal(kept, weights) for weights in seen] == [False, True, False]


@pytest.mark.parametrize("optimiser", ["adam", "soap"])
@pytest.mark.parametrize("make_task", [dialogue_task, geometry_task])
def test_a_loss_that_turns_nan_stops_the_run(tmp_path, make_task, optimiser):
    with pytest.raises(PointerlabError, match=r"turned NaN or infinite between steps \d+ and \d+"):
        weights_after(loop_of(make_task, tmp_path, learning_rate=1e37, warmup=0.0, optimiser=optimiser))


@pytest.mark.parametrize(
    ("floor", "fall"), [(0.0, [0.9, 0.7, 0.5, 0.3, 0.1]), (0.5, [0.95, 0.85, 0.75, 0.65, 0.55])]
)
def test_the_rate_rises_holds_and_falls(tmp_path, floor, fall):
    trainer = loop_of(
        geometry_task, tmp_path, epochs=10 / 6, learning_rate=1.0, warmup=0.2, decay=0.5, floor=floor
    ).trainer
    rates = [trainer.learning_rate(step) for step in range(trainer.steps)]
    assert rates == pytest.approx([0.25, 0.75, 1, 1, 1, *fall])


@pytest.mark.parametrize("optimiser", ["adam", "muon", "sgd"])
@pytest.mark.parametrize("make_task", [dialogue_task, geometry_task])
def test_a_step_on_another_device_never_reads_a_value_back(make_task, optimiser):
    """Meta tensors have no values, so anything that would wait for a GPU raises here."""
    config = TrainingConfig(epochs=1, batch_size=8, learning_rate=0.01, optimiser=optimiser)
    trainer = Trainer(make_task("meta"), config, seed=1)
    assert all(trainer.step(number)["loss"].is_meta for number in range(2))


@pytest.mark.parametrize("make_task", [dialogue_task, geometry_task])
@pytest.mark.parametrize("operations", [nullcontext, plain_operations])
def test_both_forms_of_the_operations_train_and_save_alike(tmp_path, make_task, operations):
    loop = loop_of(make_task, tmp_path / "checkpoints", epochs=12, learning_rate=0.03, precision="fp32")
    with operations():
        trained = weights_after(loop)
    losses = [point.values["loss"] for point in loop.progress.losses]
    assert np.mean(losses[-6:]) < 0.85 * np.mean(losses[:6])
    save_model(tmp_path / "model", loop.model, {"about": "a test"})
    loaded = make_task().model
    load_weights(tmp_path / "model", loaded)
    assert torch.equal(torch.nn.utils.parameters_to_vector(loaded.parameters()), trained)
    assert read_description(tmp_path / "model") == {"format": 1, "about": "a test"}


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("make_task", [dialogue_task, geometry_task])
@pytest.mark.parametrize(("trained_on", "loaded_on"), [("cuda", "cpu"), ("cpu", "cuda")])
def test_a_model_moves_between_devices(tmp_path, make_task, trained_on, loaded_on):
    loop, other = loop_of(lambda: make_task(trained_on), tmp_path / "checkpoints"), make_task(loaded_on)
    weights_after(loop)
    save_model(tmp_path / "model", loop.model, {})
    load_weights(tmp_path / "model", other.model)
    losses = [task.losses(loop.trainer.batch(0))["loss"].item() for task in (loop.trainer.task, other)]
    assert losses[0] == pytest.approx(losses[1], rel=1e-2)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no CUDA device")
def test_asking_for_a_missing_gpu_is_an_error():
    assert machine.set_up("auto").type == "cpu"
    with pytest.raises(PointerlabError, match="no CUDA device"):
        machine.set_up("cuda")


def test_weights_of_another_model_are_refused_by_name(tmp_path):
    save_model(tmp_path, geometry_task().model, {})
    with pytest.raises(InputError, match=r"the weight marker has the shape \(8,\)"):
        load_weights(tmp_path, PtrNet(SequenceConfig(name="ptrnet"), 4))


@pytest.mark.parametrize("shape", [(2, 12, 30), (2, 30, 12)])
def test_muon_keeps_the_singular_vectors_and_evens_their_values(shape):
    torch.manual_seed(0)
    matrices = torch.randn(shape)
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    values = left.mT @ orthogonalised(matrices, torch.float32) @ right.mT
    diagonal = values.diagonal(dim1=1, dim2=2)
    torch.testing.assert_close(values, diagonal.diag_embed(), atol=1e-3, rtol=0)
    assert 0.6 < diagonal.min() < diagonal.max() < 1.25


def test_soap_is_adam_on_the_singular_values():
    """Gradients that share their singular vectors have those as the eigenvectors of their covariances."""
    torch.manual_seed(0)
    left, right = torch.linalg.qr(torch.randn(2, 8, 8)).Q
    matrix, values = torch.nn.Parameter(torch.zeros(8, 8)), torch.nn.Parameter(torch.zeros(8))
    optimisers = Soap([matrix], 0.1, 0, bf16=False), torch.optim.Adam([values], 0.1, (0.95, 0.99))
    for _ in range(12):
        values.grad = 2.0 ** torch.arange(8) * (torch.randint(2, (8,)) * 2 - 1)
        matrix.grad = left * values.grad @ right.T
        for optimiser in optimisers:
            optimiser.step()
    torch.testing.assert_close((left.T @ matrix @ right).diagonal(), values, atol=0.01, rtol=0)
