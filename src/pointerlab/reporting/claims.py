"""What the papers claim, each put to our own runs."""

from typing import NamedTuple

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.common.tally import Tally
from pointerlab.reporting.bootstrap import SAMPLES, Interval, redraw
from pointerlab.reporting.cells import BABI_TASKS, Cell
from pointerlab.reporting.evidence import Evidence
from pointerlab.reporting.markdown import literal, table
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
    system: System
    rival: System | None
    """None stands for a score of zero."""


def _oov(model: str, rival: str) -> Comparison:
    measure = "bAbI 1–5 OOV, mean response accuracy"
    return Comparison(measure, BABI_TASKS, "oov", "response_accuracy", (model, ""), (rival, ""))


def _smd(metric: str, model: str, rival: str) -> Comparison:
    return Comparison(f"SMD, {METRICS[metric].label}", ("smd",), "test", metric, (model, ""), (rival, ""))


def _hull(n: int, trained_on: str, rival: System | None) -> Comparison:
    return Comparison(
        f"Hull, n = {n}, accuracy", ("hull",), f"n{n}", "accuracy", ("ptrnet", trained_on), rival
    )


def _tsp(n: int) -> Comparison:
    return Comparison(
        f"TSP, n = {n}, tour length", ("tsp",), f"n{n}", "tour_length", ("ptrnet", "5-20"), ("a1", "")
    )


CLAIMS = {
    "H helps on OOV": [_oov("glmp-k1", "glmp-k1-no-h")],
    "G helps on SMD": [_smd("entity_f1", "glmp-k1", "glmp-k1-no-g")],
    "GLMP beats Mem2Seq": [
        _oov("glmp-k3", "mem2seq"),
        *(_smd(metric, "glmp-k3", "mem2seq") for metric in ("entity_f1", "bleu")),
    ],
    "Three hops beat one": [_smd(metric, "glmp-k3", "glmp-k1") for metric in ("entity_f1", "bleu")],
    "Pointing beats attention": [_hull(50, "50", ("lstm-attn", "50"))],
    "Ptr-Net generalises to larger n": [
        _hull(100, "5-50", None),
        _hull(200, "5-50", None),
        _tsp(25),
        _tsp(30),
    ],
}
METHOD = (
    "A claim holds when each of its 95% intervals lies wholly on its side of zero. An interval comes from "
    f"{SAMPLES:,} paired bootstrap samples of whole dialogues or instances, widened by the spread of the "
    "seeds. Where a side has one seed, the interval leaves out the variance between seeds. At a larger n the "
    "fixed-size baselines cannot answer at all, so hulls are set against zero there, and tours against `a1`."
)


def claims_markdown(evidence: Evidence) -> list[str]:
    rows = []
    for claim, comparisons in CLAIMS.items():
        outcomes = [_tested(evidence, comparison) for comparison in comparisons]
        if all(outcomes):
            support = {row[-1] for row in outcomes}
            partly = "holds in part" if support == {"yes", "unclear"} else "does not hold"
            verdict = "holds" if support == {"yes"} else partly
            heads = [[claim, f"**{verdict}**"], *[["", ""]] * (len(outcomes) - 1)]
            rows += [head + row for head, row in zip(heads, outcomes, strict=True)]
        elif evidence.plan.published == "all":
            rows.append([claim, "not run", *[""] * 5])
    header = ["Claim", "Verdict", "Measure", "System", "Against", "Difference [95% interval]", "Supports it"]
    return ["## The papers' claims", METHOD, table(header, rows)] if rows else []


def _tested(evidence: Evidence, comparison: Comparison) -> list[str]:
    """Its part of a row, or nothing if a run is missing or the two had different tests."""
    metric, systems = comparison.metric, list(filter(None, (comparison.system, comparison.rival)))
    by_task: list[list[Array]] = []
    for index, task in enumerate(comparison.tasks):
        sides = _tallies(evidence, [Cell(task, comparison.split, *system, metric) for system in systems])
        if not sides:
            return []
        by_task.append(
            [side[metric] for side in redraw(sides, summariser(evidence.scorers[task]), seed=index)]
        )
    means = np.array(by_task).mean(0)
    ours, theirs = means[0], means[1] if comparison.rival else np.zeros(1)
    interval, decimals = Interval.of(ours - theirs), METRICS[metric].decimals
    gains = sorted(-end if METRICS[metric].lower_is_better else end for end in interval[1:])
    difference, low, high = (f"{value:+z.{decimals}f}".replace("-", "−") for value in interval)
    shown = [
        f"{literal(model)} {figure_text(values[0], decimals)}"
        for (model, _), values in zip(systems, (ours, theirs), strict=False)
    ]
    support = "yes" if gains[0] > 0 else "no, the reverse" if gains[1] < 0 else "unclear"
    return [comparison.measure, *[*shown, "0"][:2], f"{difference} [{low}, {high}]", support]


def _tallies(evidence: Evidence, cells: list[Cell]) -> list[list[Tally]]:
    runs = [str(evidence.measured[cell].run) if cell in evidence.measured else "" for cell in cells]
    if not set(runs) <= evidence.details.keys():
        return []
    if len({evidence.plan.read_record(run).data.get(f"{cells[0].split}.txt") for run in runs}) > 1:
        return []
    return [list(evidence.details[run].tallies[cells[0].split].values()) for run in runs]
