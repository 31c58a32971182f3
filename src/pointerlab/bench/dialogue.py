"""The dialogue cases, at the sizes of the reference implementation: width 128, dropout 0.2, batch 32."""

from itertools import cycle
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch

from pointerlab.bench.data import QUESTIONS, downloaded, places
from pointerlab.bench.work import Done, Work, train_briefly, training_work
from pointerlab.common.arrays import Array
from pointerlab.common.datasets import DataSet
from pointerlab.dialogue.data.examples import Examples, load_examples
from pointerlab.dialogue.data.sets.babi import BabiData
from pointerlab.dialogue.data.sets.simulator import SimulatedData
from pointerlab.dialogue.data.sets.smd import SmdData
from pointerlab.dialogue.models.config import MODELS, DecodingConfig
from pointerlab.dialogue.models.decoding import decode
from pointerlab.dialogue.models.task import DialogueTask, make_task
from pointerlab.inference.loading import load_responder
from pointerlab.training.config import TrainingConfig
from pointerlab.training.trainer import Trainer

WIDTH = 128
CORPORA: dict[str, DataSet] = {
    "babi1": BabiData(source="babi", task=1),
    "babi5": BabiData(source="babi", task=5),
    "smd": SmdData(source="smd"),
}


def training(corpus: str, hops: int) -> Work:
    trainer = _trainer(CORPORA[corpus], _glmp(hops), epochs=10)
    flops = _flops(_split("train"), hops)
    return training_work(trainer, "turns", lambda turns: Done(len(turns), flops[turns].sum()))


def baseline_training(name: str) -> Work:
    trainer = _trainer(CORPORA["babi5"], {"name": name}, epochs=10)
    return training_work(trainer, "turns", lambda turns: Done(len(turns)))


def baseline_decoding(name: str) -> Work:
    model, test = train_briefly(_trainer(CORPORA["babi5"], {"name": name}, epochs=0.5)), _split("test")
    return Work("turns", lambda: Done(len(decode(model, test, DecodingConfig()))), warm_ups=0)


def decoding(corpus: str, hops: int) -> Work:
    model = train_briefly(_trainer(CORPORA[corpus], _glmp(hops), epochs=4 if corpus == "smd" else 0.4))
    test, config = _split("test"), DecodingConfig(record=corpus == "smd")
    notes = {"gold_words_per_reply": float(test.sketch_length.mean() - 1)}
    flops = _flops(test, hops).sum()

    def once() -> Done:
        replies = decode(model, test, config)
        notes["words_per_reply"] = fmean(reply.text.count(" ") + 1 for reply in replies)
        return Done(len(test), flops)

    return Work("turns", once, warm_ups=0, notes=notes)


def bundled(name: str, drafts: int | None) -> Work:
    data, responder = CORPORA[name], load_responder(name)
    data.preprocess(downloaded(data), Path())
    test, config = _split("test"), responder.decoding(typed=False, drafts=drafts)
    return Work("turns", lambda: Done(len(decode(responder.model, test, config))))


def chat_turns(rows: int) -> Work:
    chat, questions = load_responder("smd").chat(places(rows)), cycle(QUESTIONS)

    def once() -> Done:
        if (question := next(questions)) == QUESTIONS[0]:
            chat.restart()
        chat.say(question)
        return Done(1)

    return Work("turns", once)


def preprocessing(corpus: str) -> Work:
    """From the downloaded files to the stage's outputs on disk."""
    data = CORPORA[corpus]
    files = downloaded(data)
    data.preprocess(files, Path())
    turns = sum(len(_split(split)) for split in ("train", "dev", "test", "oov") if split in files)

    def once() -> Done:
        data.preprocess(files, Path())
        return Done(turns)

    return Work("turns", once, warm_ups=0)


def whole_run(size: int, restaurants: int) -> Work:
    """Simulate `size` dialogues, preprocess, train an epoch and decode, to show how time and memory scale."""
    data = SimulatedData(source="simulator", train=size, dev=1, test=size // 5, restaurants=restaurants)

    def once() -> Done:
        model = train_briefly(_trainer(data, _glmp(3), epochs=1))
        decode(model, _split("test"), DecodingConfig(longest_reply=12))
        return Done(1)

    _trainer(data.model_copy(update={"train": 5}), _glmp(3), epochs=1).step(0)
    return Work("runs", once, warm_ups=0)


def _glmp(hops: int) -> dict[str, Any]:
    return {"name": "glmp", "hops": hops, "dropout": 0.2, "embedding_scale": 0.2}


def _trainer(data: DataSet, settings: dict[str, Any], epochs: float) -> Trainer[DialogueTask]:
    data.preprocess(downloaded(data), Path())
    model = MODELS[settings["name"]].model_validate(settings | {"width": WIDTH})
    config = TrainingConfig(epochs=epochs, batch_size=32, learning_rate=4e-3)
    return Trainer(make_task(model, Path(), torch.device("cpu"))[0], config, seed=0)


def _split(split: str) -> Examples:
    return load_examples(Path(f"{split}.safetensors"))


def _flops(examples: Examples, hops: int) -> Array:
    """FLOPs of each turn's forward pass. A GRU step is six products of width × width."""
    counts = examples.history_count, examples.sketch_length, examples.slot_count
    words, steps, slots = np.array(counts, float)
    vocabulary_size = len(_split("train").words)
    encoder, decoder = words * (2 * 6 + 2) * WIDTH, steps * (6 * WIDTH + vocabulary_size)
    return np.asarray(2 * WIDTH * (encoder + decoder + 2 * hops * (steps + 1) * slots))
