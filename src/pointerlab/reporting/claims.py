"""The papers' claims, each tested on our own runs."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pointerlab.reporting.bootstrap import SAMPLES, Interval, redraw
from pointerlab.reporting.cells import BABI_TASKS, Cell
from pointerlab.reporting.evidence import Evidence
from pointerlab.reporting.markdown import literal, signed, table
from pointerlab.reporting.metrics import METRICS
from pointerlab.reporting.results import figure_text
from pointerlab.reporting.scorers import summariser

System = tuple[str, str]
"""A model, and what it was trained on."""


class Comparison(NamedTuple):
    measure: str
    tasks: tuple[str, ...]
    """With several, their mean."""
    split: str
    metric: str
    systems: list[System]
    """The one that is claimed to be better, then its rival. With no rival, it is compared with zero."""


def _oov(model: str, rival: str) -> Comparison:
    measure = "bAbI 1–5 OOV, mean response accuracy"
    return Comparison(measure, BABI_TASKS, "oov", "response_accuracy", [(model, ""), (rival, "")])


def _smd(metric: str, model: str, rival: str) -> Comparison:
    return Comparison(f"SMD, {METRICS[metric].label}", ("smd",), "test", metric, [(model, ""), (rival, "")])


def _hull(n: int, *systems: System) -> Comparison:
    return Comparison(f"Hull, n = {n}, accuracy", ("hull",), f"n{n}", "accuracy", list(systems))


def _tsp(n: int, *systems: System) -> Comparison:
    return Comparison(f"TSP, n = {n}, tour length", ("tsp",), f"n{n}", "tour_length", list(systems))


CLAIMS = {
    "H helps on OOV": [_oov("glmp-k1", "glmp-k1-no-h")],
    "G helps on SMD": [_smd("entity_f1", "glmp-k1", "glmp-k1-no-g")],
    "GLMP beats Mem2Seq": [
        _oov("glmp-k3", "mem2seq"),
        *(_smd(metric, "glmp-k3", "mem2seq") for metric in ("entity_f1", "bleu")),
    ],
    "Three hops beat one": [_smd(metric, "glmp-k3", "glmp-k1") for metric in ("entity_f1", "bleu")],
    "Pointing beats attention": [_hull(50, ("ptrnet", "50"), ("lstm-attn", "50"))],
    "Ptr-Net generalises to larger n": [
        *(_hull(n, ("ptrnet", "5-50")) for n in (100, 200)),
        *(_tsp(n, ("ptrnet", "5-20"), ("a1", "")) for n in (25, 30)),
    ],
}
METHOD = (
    "A claim holds when each of its 95% intervals excludes zero in the claimed direction. An interval comes "
    f"from {SAMPLES:,} paired bootstrap samples of whole dialogues or instances, widened by the variance "
    "between seeds, except for a system with one seed. The fixed-size baselines cannot run at a larger n, so "
    "there hull accuracy is compared with zero, and tour length with `a1`."
)


def claims_markdown(evidence: Evidence) -> list[str]:
    rows = []
    for claim, comparisons in CLAIMS.items():
        tests = [_tested(evidence, comparison) for comparison in comparisons]
        if all(tests):
            support = {test["Supports it"] for test in tests}
            partly = "holds in part" if support == {"yes", "unclear"} else "does not hold"
            verdict = "holds" if support == {"yes"} else partly
            rows += [{"Claim": claim, "Verdict": f"**{verdict}**"} | tests[0], *tests[1:]]
        elif evidence.plan.published == "all":
            rows.append({"Claim": claim, "Verdict": "not run"})
    return ["## The papers' claims", METHOD, table(pd.DataFrame(rows))] if rows else []


def _tested(evidence: Evidence, comparison: Comparison) -> dict[str, str]:
    """The comparison's table columns. Empty if a run is missing or the runs had different test sets."""
    measure, tasks, split, metric, systems = comparison
    by_task = []
    for index, task in enumerate(tasks):
        runs = [evidence.run_of.get(Cell(task, split, *system, metric), "") for system in systems]
        if not set(runs) <= evidence.details.keys():
            return {}
        if len({evidence.plan.read_record(run).data.get(f"{split}.txt") for run in runs}) > 1:
            return {}
        sides = [list(evidence.details[run].tallies[split].values()) for run in runs]
        redrawn = redraw(sides, summariser(evidence.outcomes[runs[0]].scorer), seed=index)
        by_task.append([side[metric] for side in redrawn])
    means, has_rival = np.array(by_task).mean(0), len(systems) > 1
    interval = Interval.of(means[0] - means[1] if has_rival else means[0])
    decimals = METRICS[metric].decimals
    gains = sorted(-end if METRICS[metric].lower_is_better else end for end in interval[1:])
    difference, low, high = (signed(value, decimals) for value in interval)
    shown = [
        f"{literal(model)} {figure_text(values[0], decimals)}"
        for (model, _), values in zip(systems, means, strict=True)
    ]
    return {
        "Measure": measure,
        "System": shown[0],
        "Against": shown[1] if has_rival else "0",
        "Difference [95% interval]": f"{difference} [{low}, {high}]",
        "Supports it": "yes" if gains[0] > 0 else "no, the reverse" if gains[1] < 0 else "unclear",
    }
