"""The cases, each timed in a process and a folder of its own, and their ratios to the peers."""

import contextlib
import importlib
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from pointerlab.bench.work import Work, rates
from pointerlab.common.console import say
from pointerlab.common.errors import PointerlabError

PEERS_YARDSTICK = 535
PROJECT = object()


class Case(NamedTuple):
    maker: str
    """A function of this package, named so that listing the cases imports none of them."""
    arguments: tuple[Any, ...] = ()
    peer: float | None = None
    """The peer's rate on one thread of a machine whose yardstick is `PEERS_YARDSTICK`."""


CASES = {
    "yardstick": Case("machine.yardstick"),
    "glmp-babi1-k1-train": Case("dialogue.training", ("babi1", 1), peer=420),
    "glmp-babi5-k3-train": Case("dialogue.training", ("babi5", 3), peer=56),
    "glmp-smd-k3-train": Case("dialogue.training", ("smd", 3), peer=94),
    "glmp-babi5-k3-decode": Case("dialogue.decoding", ("babi5", 3), peer=90),
    "glmp-smd-k3-decode": Case("dialogue.decoding", ("smd", 3), peer=47),
    **{
        f"{name}-babi5-{job}": Case(f"dialogue.baseline_{maker}", ("babi5", name))
        for job, maker in (("train", "training"), ("decode", "decoding"))
        for name in ("s2s", "s2s-attn", "ptr-unk", "mem2seq", "mn", "gmn", "qrn")
    },
    "babi5-preprocess": Case("dialogue.preprocessing", ("babi5",), peer=1770),
    "smd-preprocess": Case("dialogue.preprocessing", ("smd",)),
    "ptrnet-hull50-train": Case("geometry.training", ("hull", 50, 50), peer=307),
    "ptrnet-hull5-50-train": Case("geometry.training", ("hull", 5, 50), peer=251),
    **{f"{name}-hull50-train": Case("geometry.baseline_training", (name,)) for name in ("lstm", "lstm-attn")},
    "ptrnet-hull50-beam8": Case("geometry.beam", ("hull", 50, 8)),
    "ptrnet-tsp10-beam8": Case("geometry.beam", ("tsp", 10, 8)),
    "hull50-labels": Case("geometry.labels", ("hull", 50, 20_000)),
    "delaunay50-labels": Case("geometry.labels", ("delaunay", 50, 2000)),
    "tsp10-labels": Case("geometry.labels", ("tsp", 10, 20_000)),
    "tsp20-labels": Case("geometry.labels", ("tsp", 20, 1000)),
    **{f"tsp50-{name}": Case("geometry.tours", (name, 50, 50)) for name in ("optimal", "a1", "a2", "a3")},
    **{
        f"bundled-{problem}{n}": Case("geometry.bundled", (problem, n))
        for problem in ("hull", "delaunay", "tsp")
        for n in (50, 10_000)
    },
    "bundled-smd": Case("dialogue.bundled", ("smd", None)),
    "bundled-smd-greedy": Case("dialogue.bundled", ("smd", 1)),
    "bundled-babi5": Case("dialogue.bundled", ("babi5", None)),
    "chat-200-rows": Case("places.chat_turns", (200,)),
    "chat-20000-rows": Case("places.chat_turns", (20_000,)),
    "scale-1x": Case("dialogue.whole_run", (200, 20)),
    "scale-corpus-10x": Case("dialogue.whole_run", (2000, 20)),
    "scale-kb-10x": Case("dialogue.whole_run", (200, 200)),
    "command-help": Case("commands.command", ("--help",)),
    "command-score-smd": Case("commands.score_smd"),
    "command-score-tsp": Case("commands.score_tsp"),
    "command-report": Case("commands.on_a_copy", (PROJECT, "report", "paper")),
    "command-check": Case("commands.on_a_copy", (PROJECT, "check", "paper")),
    "command-compare-smd": Case(
        "commands.on_a_copy", (PROJECT, "compare", "paper", "smd-glmp-k1", "smd-glmp-k3")
    ),
    "command-chat": Case("commands.first_reply"),
    "command-solve-tsp50": Case("commands.solve", ("tsp", 50, 1)),
    "command-solve-hull50-file": Case("commands.solve", ("hull", 50, 500)),
    "command-respond-file": Case(
        "commands.on_dialogues", (2000, "respond", "--model", "smd", "dialogues.jsonl")
    ),
    "command-convert-file": Case(
        "commands.on_dialogues", (2000, "convert", "dialogues.jsonl", "out.txt", "--force")
    ),
}

Result = dict[str, Any]


def cases_matching(patterns: Sequence[str]) -> list[str]:
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in CASES):
            raise PointerlabError(f"no case matches {pattern!r}; `pointerlab bench --list` names them")
    return [name for name in CASES if any(fnmatchcase(name, pattern) for pattern in patterns or ["*"])]


def run_cases(names: list[str], threads: int, seconds: float) -> dict[str, Result]:
    if any(CASES[name].peer for name in names):
        names = list(dict.fromkeys(["yardstick", *names]))
    results: dict[str, Result] = {}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in names:
            say(f"Timing {name}")
            results[name] = result = pool.submit(_measure, name, threads, seconds).result()
            if peer := CASES[name].peer:
                result["peer_per_second"] = peer * results["yardstick"]["per_second"] / PEERS_YARDSTICK
                result["ratio"] = result["per_second"] / result["peer_per_second"]
    return results


def _measure(name: str, threads: int, seconds: float) -> Result:
    module, function = CASES[name].maker.split(".")
    arguments = [Path.cwd() if argument is PROJECT else argument for argument in CASES[name].arguments]
    if module != "commands":
        import torch

        from pointerlab.training.machine import set_up

        # The peers were timed on one thread, so the yardstick always is.
        set_up("cpu", 1 if name == "yardstick" else threads)
        torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        work: Work = getattr(importlib.import_module(f"pointerlab.bench.{module}"), function)(*arguments)
        clock = time.perf_counter if work.in_child_process or threads > 1 else time.process_time
        rate = rates(work, seconds, clock)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN if work.in_child_process else resource.RUSAGE_SELF)
    result: Result = {"per_second": rate.items, "unit": work.unit, **work.notes}
    result["peak_memory_mb"] = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    if rate.flops:
        from pointerlab.bench.machine import matrix_products

        peak = max(rates(products, 0.2, clock).flops for products in matrix_products(work.precision))
        result |= {
            "precision": work.precision,
            "gflops": rate.flops / 1e9,
            "share_of_peak": rate.flops / peak,
        }
    return result


def table(results: dict[str, Result]) -> str:
    lines = [f"{'case':24}{'rate':>28}{'× peer':>9}{'peak MB':>9}  share of the matrix-product peak"]
    for name, result in results.items():
        rate, unit = result["per_second"], result["unit"]
        speed = f"{rate:,.0f} {unit}/s" if rate >= 30 else f"{1 / rate:.3g} s each"
        ratio = f"{result['ratio']:.1f}" if "ratio" in result else ""
        share = f"{result['share_of_peak']:.0%} in {result['precision']}" if "share_of_peak" in result else ""
        lines.append(f"{name:24}{speed:>28}{ratio:>9}{result['peak_memory_mb']:>9.0f}  {share}".rstrip())
    return "\n".join(lines)
