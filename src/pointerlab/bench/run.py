"""The benchmark cases. Each runs in its own process and temporary folder."""

import contextlib
import multiprocessing
import pkgutil
import resource
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatchcase
from typing import Any

from pointerlab.bench.work import Work, rates
from pointerlab.common.console import say
from pointerlab.common.errors import PointerlabError

BASELINES = "s2s", "s2s-attn", "ptr-unk", "mem2seq", "mn", "gmn", "qrn"

# A case is a function of this package and its arguments. Naming the function keeps --list fast.
CASES: dict[str, tuple[Any, ...]] = {
    "yardstick": ("machine:yardstick",),
    "glmp-babi1-k1-train": ("dialogue:training", "babi1", 1),
    "glmp-babi5-k3-train": ("dialogue:training", "babi5", 3),
    "glmp-smd-k3-train": ("dialogue:training", "smd", 3),
    "glmp-babi5-k3-decode": ("dialogue:decoding", "babi5", 3),
    "glmp-smd-k3-decode": ("dialogue:decoding", "smd", 3),
    **{f"{name}-babi5-train": ("dialogue:baseline_training", name) for name in BASELINES},
    **{f"{name}-babi5-decode": ("dialogue:baseline_decoding", name) for name in BASELINES},
    "babi5-preprocess": ("dialogue:preprocessing", "babi5"),
    "smd-preprocess": ("dialogue:preprocessing", "smd"),
    "ptrnet-hull50-train": ("geometry:training", "ptrnet", 50, 50),
    "ptrnet-hull5-50-train": ("geometry:training", "ptrnet", 5, 50),
    **{f"{name}-hull50-train": ("geometry:training", name, 50, 50) for name in ("lstm", "lstm-attn")},
    "ptrnet-hull50-beam8": ("geometry:beam", "hull", 50, 8),
    "ptrnet-tsp10-beam8": ("geometry:beam", "tsp", 10, 8),
    "hull50-labels": ("geometry:labels", "hull", 50, 20_000),
    "delaunay50-labels": ("geometry:labels", "delaunay", 50, 2000),
    "tsp10-labels": ("geometry:labels", "tsp", 10, 20_000),
    "tsp20-labels": ("geometry:labels", "tsp", 20, 1000),
    **{f"tsp50-{name}": ("geometry:tours", name) for name in ("optimal", "a1", "a2", "a3")},
    **{
        f"bundled-{problem}{n}": ("geometry:bundled", problem, n)
        for problem in ("hull", "delaunay", "tsp")
        for n in (50, 10_000)
    },
    "bundled-smd": ("dialogue:bundled", "smd", None),
    "bundled-smd-greedy": ("dialogue:bundled", "smd", 1),
    "bundled-babi5": ("dialogue:bundled", "babi5", None),
    "chat-200-rows": ("dialogue:chat_turns", 200),
    "chat-20000-rows": ("dialogue:chat_turns", 20_000),
    "scale-1x": ("dialogue:whole_run", 200, 20),
    "scale-corpus-10x": ("dialogue:whole_run", 2000, 20),
    "scale-kb-10x": ("dialogue:whole_run", 200, 200),
    "command-help": ("commands:command", "--help"),
    "command-score-smd": ("commands:score_smd",),
    "command-score-tsp": ("commands:score_tsp",),
    "command-report": ("commands:on_paper_reports", "report"),
    "command-check": ("commands:on_paper_reports", "check"),
    "command-compare-smd": ("commands:on_paper_reports", "compare", "smd-glmp-k1", "smd-glmp-k3"),
    "command-chat": ("commands:first_reply",),
    "command-solve-tsp50": ("commands:solve", "tsp", 1),
    "command-solve-hull50-file": ("commands:solve", "hull", 500),
    "command-respond-file": ("commands:on_dialogues", "respond", "--model", "smd", "dialogues.jsonl"),
    "command-convert-file": ("commands:on_dialogues", "convert", "dialogues.jsonl", "out.txt", "--force"),
}

Result = dict[str, Any]


def cases_matching(patterns: Sequence[str]) -> list[str]:
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in CASES):
            raise PointerlabError(f"no case matches {pattern!r}; `pointerlab bench --list` names them")
    return [name for name in CASES if any(fnmatchcase(name, pattern) for pattern in patterns or ["*"])]


def run_cases(names: list[str], threads: int, seconds: float) -> dict[str, Result]:
    results: dict[str, Result] = {}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in names:
            say(f"Timing {name}")
            results[name] = pool.submit(_measure, name, threads, seconds).result()
    return results


def _measure(name: str, threads: int, seconds: float) -> Result:
    maker, *arguments = CASES[name]
    make_work = pkgutil.resolve_name(f"pointerlab.bench.{maker}")
    is_command = maker.startswith("commands:")
    if not is_command:
        import torch

        from pointerlab.training.machine import set_up

        # The yardstick compares machines, so it is always timed on one thread.
        set_up("cpu", 1 if name == "yardstick" else threads)
        torch.manual_seed(0)
    clock = time.perf_counter if is_command or threads > 1 else time.process_time
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        work: Work = make_work(*arguments)
        rate = rates(work, seconds, clock)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN if is_command else resource.RUSAGE_SELF)
    result: Result = {"per_second": rate.items, "unit": work.unit, **work.notes}
    result["peak_memory_mb"] = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    if rate.flops:
        from pointerlab.bench.machine import peak_flops

        share = rate.flops / peak_flops(work.precision, clock)
        result |= {"precision": work.precision, "gflops": rate.flops / 1e9, "share_of_peak": share}
    return result


def table(results: dict[str, Result]) -> str:
    lines = [f"{'case':24}{'rate':>28}{'peak MB':>9}  share of the matrix-product peak"]
    for name, result in results.items():
        rate, unit = result["per_second"], result["unit"]
        speed = f"{rate:,.0f} {unit}/s" if rate >= 30 else f"{1 / rate:.3g} s each"
        share = f"{result['share_of_peak']:.0%} in {result['precision']}" if "share_of_peak" in result else ""
        lines.append(f"{name:24}{speed:>28}{result['peak_memory_mb']:>9.0f}  {share}".rstrip())
    return "\n".join(lines)
