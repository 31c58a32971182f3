"""Markdown: every result in its table, then what each run cost."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import get_args

from pointerlab.reporting.cells import BABI_TASKS, FURTHER_SPLITS, POINT_SPLITS, in_order
from pointerlab.reporting.layouts import LAID_OUT, LAYOUTS, REMAINDER, Layout, own_layout
from pointerlab.reporting.markdown import literal, plain, table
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
    "split": {"test": "test", "oov": "OOV"} | {name: name for name in FURTHER_SPLITS},
    "metric": {name: metric.label for name, metric in METRICS.items()}
    | {"human_appropriate": "Appropriate", "human_humanlike": "Humanlike"},
}
OUTDATED = "†"
COMMIT = re.compile(r"\b([0-9a-f]{8})[0-9a-f]{32}\b")
LEGEND = (
    "Under each figure of ours are the paper's and the verdict: *matches* within the metric's band, "
    "else *beats* or *short*. A number in square brackets leads to the cause, under the table. A figure with "
    "no paper's under it is *new*: the paper has no such cell. Costs are CPU seconds for one seed."
)


def introduction(plan: Plan, results: list[Result], outcomes: Mapping[str, Outcome]) -> list[str]:
    blocks = ["Generated from the metric files in `runs/`. Several seeds are given as mean ± SD."]
    if plan.published == "none":
        blocks[0] += " The data is synthetic, so these figures compare with no outside result."
    elif results:
        blocks.append(f"Cells by verdict: {count_verdicts(results)}.")
    if outdated := sum(run in plan.outdated for run in outcomes):
        blocks.append(
            f"{OUTDATED} marks a figure of an outdated run ({outdated} of {len(outcomes)}). It comes from "
            "the commit in the table of costs, and today's code or parameters may not give it again."
        )
    if unfinished := sorted(plan.runs.keys() - outcomes.keys()):
        blocks.append(f"Planned, but with no results: {', '.join(map(literal, unfinished))}.")
    return blocks


def table_blocks(plan: Plan, results: list[Result], outcomes: Mapping[str, Outcome]) -> list[str]:
    blocks, shown = [], set[Result]()
    for layout in LAYOUTS:
        held = [result for result in results if layout.holds(result.cell)]
        if any(result.cell.model != layout.reference for result in held):
            blocks += _section(layout, [r for r in held if r.cell.metric not in layout.left_out], outcomes)
            shown.update(held)
    # A data set that is in none of the papers' tables has one of its own.
    titles = {own.task: own.title for own in outcomes.values() if own.task not in LAID_OUT}
    for task, title in titles.items():
        held = [result for result in results if result.cell.task == task and result not in shown]
        blocks += _section(own_layout(plain(title)), held, outcomes) if held else []
        shown.update(held)
    if remainder := [result for result in results if result not in shown]:
        blocks += _section(REMAINDER, remainder, outcomes)
    if blocks and any(result.published for result in results):
        blocks[1] += f" {LEGEND}"
    return blocks


def cost_blocks(results: list[Result], outcomes: Mapping[str, Outcome]) -> list[str]:
    blocks = []
    if bands := _bands(results):
        blocks += ["## Bands", "How far from the paper's figure ours may lie and still match.", bands]
    if outcomes:
        hours = sum(sum(outcome.train_seconds) for outcome in outcomes.values()) / 3600
        caption = (
            "CPU time to train one seed, dev evaluations included, or for a solver to do all its tests. "
            f"All seeds of all runs took {hours:.2f} CPU hours."
        )
        blocks += ["## Cost", caption, _costs(outcomes)]
    return blocks


def count_verdicts(results: list[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    return ", ".join(
        f"{_words(verdict)} {counts[verdict]}" for verdict in get_args(Verdict) if counts[verdict]
    )


def _words(verdict: Verdict) -> str:
    return verdict.replace("_", " ")


def _section(layout: Layout, results: list[Result], outcomes: Mapping[str, Outcome]) -> list[str]:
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
    rows = sorted(grid, key=lambda key: in_order(key, layout.rows))
    causes = list(dict.fromkeys(result.cause for result in results if result.cause))
    # The cost stands once for each run: under its column, after its row, or else in its entry.
    by_column, by_row = layout.rows in (("metric",), ("split",)), layout.columns == ("metric",)

    def entry(row: Position, column: Position) -> str:
        held = grid[row].get(column, [])
        cost = "" if by_column or by_row else _cost(held, outcomes)
        return _entry(layout, held, references.get(column, []), causes, cost)

    header = [HEADINGS[field] for field in layout.rows]
    header += [", ".join(filter(None, map(_label, layout.columns, column))) for column in columns]
    lines = [[*map(_label, layout.rows, row), *(entry(row, column) for column in columns)] for row in rows]
    if by_row:
        header.append("Cost")
        lines = [
            [*line, _cost(chain(*grid[row].values()), outcomes)]
            for line, row in zip(lines, rows, strict=True)
        ]
    if by_column and any(result.run for result in results):
        lines.append(
            ["Cost", *(_cost(chain(*(grid[row].get(key, []) for row in rows)), outcomes) for key in columns)]
        )
    notes = [f"\\[{number}\\] {plain(cause)}" for number, cause in enumerate(causes, 1)]
    return [f"## {layout.title}", layout.caption, table(header, lines), *notes]


def _cost(results: Iterable[Result], outcomes: Mapping[str, Outcome]) -> str:
    return next((f"{outcomes[result.run].seconds_per_seed():,.0f} s" for result in results if result.run), "")


def _repeat_untrained_solvers(grid: dict[Position, dict[Position, list[Result]]]) -> None:
    """As in the paper, the classical solvers stand beside every model that was tested on the same n."""
    for split, trained_on in [row for row in grid if not row[1]]:
        if trained := [row for row in grid if row[0] == split and row[1]]:
            solvers = grid.pop((split, trained_on))
            for row in trained:
                grid[row] = solvers | grid[row]


def _label(field: str, name: str) -> str:
    if field == "split" and (test := re.fullmatch(r"(\D+)(\d+)", name)) and test[1] in POINT_SPLITS:
        return f"n = {test[2]}, {test[1]}".removesuffix(", n")
    return LABELS.get(field, {}).get(name) or literal(name)


def _entry(
    layout: Layout, results: list[Result], references: list[Result], causes: list[str], cost: str
) -> str:
    """One table cell: our figures, the paper's, and the verdicts with the cost, a line each."""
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
    verdicts = _paired(layout, {result: _words(result.verdict) for result in published})
    if len({result.verdict for result in published}) == 1:
        verdicts = _words(published[0].verdict)
    for cause in dict.fromkeys(result.cause for result in results if result.cause):
        verdicts += f" \\[{causes.index(cause) + 1}\\]"
    lines = f"**{ours}**", published and f"paper {theirs}", ", ".join(filter(None, (verdicts, cost)))
    return "<br>".join(str(line) for line in lines if line)


def _paired(layout: Layout, texts: dict[Result, str]) -> str:
    return " ".join(
        f"({text})" if result.cell.metric == layout.bracketed else text for result, text in texts.items()
    )


def _our_figure(result: Result) -> str:
    decimals = METRICS[result.cell.metric].decimals
    parts = (figure_text(part, decimals) for part in (result.value, result.std) if part is not None)
    return " ± ".join(parts) + (OUTDATED if result.outdated else "")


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
    header = [
        "Run",
        "Task",
        "Model",
        "Trained on",
        "Seeds",
        "CPU seconds",
        "Hardware",
        "Trained at",
        "Scored at",
    ]
    rows = [
        [
            literal(run),
            *(_label(field, getattr(outcome, field)) for field in ("task", "model", "trained_on")),
            str(len(outcome.seeds)),
            f"{outcome.seconds_per_seed():,.0f}",
            literal(outcome.hardware),
            *(literal(COMMIT.sub(r"\1", commits)) for commits in (outcome.commit, outcome.scored_commit)),
        ]
        for run, outcome in outcomes.items()
    ]
    return table(header, rows)
