"""`tables.md`: every result in its table, then what each run cost."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import get_args

from pointerlab.reporting.cells import BABI_TASKS, in_order
from pointerlab.reporting.layouts import LAYOUTS, REMAINDER, Layout
from pointerlab.reporting.markdown import literal, table
from pointerlab.reporting.metrics import METRICS, Verdict
from pointerlab.reporting.outcome import Outcome
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.results import Result, figure_text

Position = tuple[str, ...]

HEADINGS = {
    "task": "Task",
    "split": "Tested on",
    "model": "Model",
    "trained_on": "Trained on",
    "metric": "Metric",
}
LABELS = {
    "task": {task: task.replace("babi", "bAbI ") for task in BABI_TASKS} | {"smd": "SMD"},
    "split": {"test": "test", "oov": "OOV"},
    "metric": {name: metric.label for name, metric in METRICS.items()}
    | {"human_appropriate": "Appropriate", "human_humanlike": "Humanlike"},
}
LEGEND = (
    "Under each figure of ours are the paper's and the verdict: *matches* within the metric's band, "
    "else *beats* or *short*. A figure with nothing under it is *new*: the paper has no such cell."
)


def tables_markdown(plan: Plan, results: list[Result], outcomes: Mapping[str, Outcome]) -> str:
    blocks = [f"# Results of the {literal(plan.profile)} profile", *_introduction(plan, results)]
    if unfinished := sorted(plan.runs.keys() - outcomes.keys()):
        blocks.append(f"Planned, but with no results: {', '.join(map(literal, unfinished))}.")
    shown: set[Result] = set()
    for layout in LAYOUTS:
        held = [result for result in results if layout.holds(result.cell)]
        if any(result.cell.model != layout.reference for result in held):
            blocks += _section(layout, held)
            shown.update(held)
    if remainder := [result for result in results if result not in shown]:
        blocks += _section(REMAINDER, remainder)
    if bands := _bands(results):
        blocks += ["## Bands", "How far from the paper's figure ours may lie and still match.", bands]
    if outcomes:
        blocks += ["## Cost", "CPU time to train one seed, dev evaluations included.", _costs(outcomes)]
    return "\n\n".join(blocks) + "\n"


def count_verdicts(results: list[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    return ", ".join(
        f"{_words(verdict)} {counts[verdict]}" for verdict in get_args(Verdict) if counts[verdict]
    )


def _words(verdict: Verdict) -> str:
    return verdict.replace("_", " ")


def _introduction(plan: Plan, results: list[Result]) -> list[str]:
    origin = "Generated from the metric files in `runs/`. Several seeds are given as mean ± SD."
    if plan.published == "none":
        return [f"{origin} The data is synthetic, so these figures compare with no outside result."]
    return [f"{origin} {LEGEND}", f"Cells by verdict: {count_verdicts(results)}."] if results else [origin]


def _section(layout: Layout, results: list[Result]) -> list[str]:
    grid: dict[Position, dict[Position, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        row, column = (
            tuple(getattr(result.cell, field) for field in axis) for axis in (layout.rows, layout.columns)
        )
        grid[row][column].append(result)
    if layout.rows == ("split", "trained_on"):
        _repeat_untrained_solvers(grid)
    columns = sorted(
        {key for row in grid.values() for key in row}, key=lambda key: in_order(key, layout.columns)
    )
    references = next((grid[row] for row in grid if row[0] == layout.reference), {})
    header = [HEADINGS[field] for field in layout.rows]
    header += [", ".join(filter(None, map(_label, layout.columns, column))) for column in columns]
    lines = [
        [
            *map(_label, layout.rows, row),
            *(_entry(layout, grid[row].get(column, []), references.get(column, [])) for column in columns),
        ]
        for row in sorted(grid, key=lambda key: in_order(key, layout.rows))
    ]
    return [f"## {layout.title}", layout.caption, table(header, lines)]


def _repeat_untrained_solvers(grid: dict[Position, dict[Position, list[Result]]]) -> None:
    """As in the paper, the classical solvers stand beside every model that was tested on the same n."""
    for split, trained_on in [row for row in grid if not row[1]]:
        if trained := [row for row in grid if row[0] == split and row[1]]:
            solvers = grid.pop((split, trained_on))
            for row in trained:
                grid[row] = solvers | grid[row]


def _label(field: str, name: str) -> str:
    if field == "split" and re.fullmatch(r"n\d+", name):
        return f"n = {name[1:]}"
    return LABELS.get(field, {}).get(name) or literal(name)


def _entry(layout: Layout, results: list[Result], references: list[Result]) -> str:
    """One table cell: our figures, and on a second line the paper's with the verdicts."""
    if not results:
        return ""
    measured = [result for result in results if result.value is not None]
    published = [result for result in results if result.published is not None]
    ours = _paired(layout, {result: _our_figure(result) for result in measured})
    theirs = _paired(layout, {result: str(result.published) for result in published})
    if references and references != results:
        ours += _change(results[0].value, references[0].value)
        theirs += _change(results[0].published, references[0].published)
    if not measured:
        return f"{_words(results[0].verdict)}<br>paper {theirs}"
    if not published:
        return f"**{ours}**"
    verdicts = _paired(layout, {result: _words(result.verdict) for result in published})
    return f"**{ours}**<br>paper {theirs}: {verdicts}"


def _paired(layout: Layout, texts: dict[Result, str]) -> str:
    return " ".join(
        f"({text})" if result.cell.metric == layout.bracketed else text for result, text in texts.items()
    )


def _our_figure(result: Result) -> str:
    decimals = METRICS[result.cell.metric].decimals
    return " ± ".join(figure_text(part, decimals) for part in (result.value, result.std) if part is not None)


def _change(figure: float | str | None, reference: float | str | None) -> str:
    if figure is None or reference is None:
        return ""
    return f" ({float(figure) - float(reference):+z.2f})".replace("-", "−")


def _bands(results: list[Result]) -> str:
    judged = {result.cell.metric for result in results if result.published and result.value is not None}
    rows = [
        [metric.label, f"± {metric.band:.0%}" if metric.relative else f"± {metric.band:.1f}"]
        for name, metric in METRICS.items()
        if name in judged
    ]
    return table(["Metric", "Band"], rows) if rows else ""


def _costs(outcomes: Mapping[str, Outcome]) -> str:
    header = ["Run", "Task", "Model", "Trained on", "Seeds", "CPU seconds", "Hardware", "Commit"]
    rows = [
        [
            literal(run),
            *(_label(field, getattr(outcome, field)) for field in ("task", "model", "trained_on")),
            str(len(outcome.seeds)),
            f"{outcome.seconds_per_seed():,.0f}",
            literal(outcome.hardware),
            literal(re.sub(r"\b([0-9a-f]{8})[0-9a-f]{32}\b", r"\1", outcome.commit)),
        ]
        for run, outcome in outcomes.items()
    ]
    return table(header, rows)
