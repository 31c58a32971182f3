"""Markdown: every result in its table, then what each run cost."""

import re
from typing import Any

import pandas as pd

from pointerlab.reporting.cells import BABI_TASKS, FURTHER_SPLITS, LISTED_FIRST, OUR_OWN, POINT_SPLITS
from pointerlab.reporting.evidence import Evidence
from pointerlab.reporting.layouts import LAYOUTS, REMAINDER, Layout
from pointerlab.reporting.markdown import literal, plain, signed, table
from pointerlab.reporting.metrics import METRICS
from pointerlab.reporting.results import CELL, count_verdicts, figure_text

HEADINGS = dict(zip(CELL, ["Task", "Tested on", "Model", "Trained on", "Metric"], strict=True))
LABELS = {
    "task": {task: task.replace("babi", "bAbI ") for task in BABI_TASKS} | {"smd": "SMD"},
    "split": {"test": "test", "oov": "OOV"} | {name: name for name in FURTHER_SPLITS},
    "metric": {name: metric.label for name, metric in METRICS.items()}
    | {"human_appropriate": "Appropriate", "human_humanlike": "Humanlike"},
}
OUTDATED = "†"
COMMIT = re.compile(r"\b([0-9a-f]{8})[0-9a-f]{32}\b")
LEGEND = (
    "Under each of our results are the paper's and the verdict: *matches* within the metric's tolerance "
    "band, else *beats* or *short*. A number in square brackets refers to the cause, under the table. A "
    "result that the paper does not report is *new*. Costs are CPU seconds for one seed."
)


def introduction(evidence: Evidence) -> list[str]:
    plan, results, runs = evidence.plan, evidence.results, evidence.runs
    blocks = ["Generated from the metric files in `runs/`. Several seeds are given as mean ± SD."]
    if plan.published == "none":
        blocks[0] += " The data is synthetic, so no published result is comparable."
    elif len(results):
        blocks.append(f"Cells by verdict: {count_verdicts(results)}.")
    if plan.published != "none" and runs.model.isin(OUR_OWN).any() and not any(results.published):
        blocks.append("The papers' systems and published results are in the report of the `paper` profile.")
    if outdated := runs.outdated.sum():
        blocks.append(
            f"{OUTDATED} marks a figure of an outdated run ({outdated} of {len(runs)}). It comes from "
            "the commit in the table of costs, and the current code or parameters may not reproduce it."
        )
    if unfinished := sorted(plan.runs.keys() - set(runs.run)):
        blocks.append(f"Planned, but with no results: {', '.join(map(literal, unfinished))}.")
    return blocks


def table_blocks(results: pd.DataFrame) -> list[str]:
    blocks, rest = [], results
    for layout in LAYOUTS:
        held = results[results.task.isin(layout.tasks)]
        held = held.query(layout.where, engine="python") if len(held) else held
        if (held.model != layout.reference).any():
            blocks += _section(layout, held[~held.metric.isin(layout.left_out)])
            rest = rest.drop(held.index, errors="ignore")
    # A data set that is in none of the papers' tables has one of its own.
    is_known = rest.task.isin(LISTED_FIRST["task"])
    for _, held in rest[~is_known].groupby("task"):
        blocks += _section(Layout(plain(held.title.iloc[0])), held)
    if is_known.any():
        blocks += _section(REMAINDER, rest[is_known])
    if any(results.published):
        blocks[1] += f" {LEGEND}"
    return blocks


def _section(layout: Layout, results: pd.DataFrame) -> list[str]:
    if results.empty:
        return []
    rows, columns = list(layout.rows), list(layout.columns)
    notes = {cause: f"\\[{number}\\]" for number, cause in enumerate(filter(None, results.cause.unique()), 1)}
    if rows == ["split", "trained_on"]:
        results = _with_solvers_repeated(results)
    results = results.assign(note=results.cause.map(notes | {"": ""}))
    entries = _entries(layout, results).unstack(columns).sort_index().sort_index(axis="columns")
    headings = [", ".join(filter(None, labels)) for labels in _labels(entries.columns.to_frame()).to_numpy()]
    row_labels = _labels(entries.index.to_frame()).rename(columns=HEADINGS)
    grid = pd.concat([row_labels, entries.set_axis(headings, axis="columns")], axis="columns")
    if layout.cost_place == "row":
        grid["Cost"] = _costs(results, rows)
    grid = grid.reset_index(drop=True)
    if layout.cost_place == "column" and any(results.run):
        grid.loc[len(grid)] = ["Cost", *_costs(results, columns)]
    footnotes = [f"{note} {plain(cause)}" for cause, note in notes.items()]
    return [f"## {layout.title}", layout.caption, table(grid), *footnotes]


def _with_solvers_repeated(results: pd.DataFrame) -> pd.DataFrame:
    """As in the paper, the classical solvers are shown beside every model that was tested on the same n."""
    rows = results.loc[results.trained_on != "", ["split", "trained_on"]].drop_duplicates()
    is_repeated = (results.trained_on == "") & results.split.isin(rows.split)
    repeated = results[is_repeated].drop(columns="trained_on").merge(rows, on="split")
    return pd.concat([results[~is_repeated], repeated], ignore_index=True).drop_duplicates(CELL)


def _entries(layout: Layout, results: pd.DataFrame) -> pd.Series:
    """The text at each row and column: our figures, the paper's, and the verdicts, a line each."""
    place = [*layout.rows, *layout.columns]
    texts = results[[*place, "published", "verdict", "note"]]
    texts["figure"] = [_our_figure(result) for result in results.itertuples()]
    texts["verdict"] = texts.verdict.replace({"new": "", "not_run": "not run"})
    for part in "verdict", "note":
        texts.loc[texts.duplicated([*place, part]), part] = ""
    for part in "figure", "published", "verdict":
        texts.loc[(results.metric == layout.bracketed) & (texts[part] != ""), part] = "(" + texts[part] + ")"
    if layout.reference:
        texts["figure"] += _changes(layout, results, "ours")
        texts["published"] += _changes(layout, results, "paper")
    entries = texts.groupby(place).agg(lambda parts: _joined(" ", *parts))
    if layout.cost_place == "entry":
        entries["cost"] = _costs(results, place)
    return entries.apply(_entry, axis="columns")


def _entry(texts: pd.Series) -> str:
    if not texts.figure:
        return f"{texts.verdict}<br>paper {texts.published}"
    paper = f"paper {texts.published}" if texts.published else ""
    verdict = _joined(" ", texts.verdict, texts.note)
    return _joined("<br>", f"**{texts.figure}**", paper, _joined(", ", verdict, texts.get("cost", "")))


def _our_figure(result: Any) -> str:
    if not result.run:
        return ""
    decimals = METRICS[result.metric].decimals
    figure = _joined(" ± ", figure_text(result.value, decimals), figure_text(result.std, decimals))
    return figure + OUTDATED if result.outdated else figure


def _changes(layout: Layout, results: pd.DataFrame, side: str) -> list[str]:
    """How far each figure is from the reference model's in the same column."""
    is_reference = results.model == layout.reference
    columns = [results[field] for field in layout.columns]
    references = results[side].where(is_reference).groupby(columns).transform("first")
    changes = (results[side] - references).mask(is_reference)
    return ["" if pd.isna(change) else f" ({signed(change, 2)})" for change in changes]


def _costs(results: pd.DataFrame, fields: list[str]) -> pd.Series:
    by_group = results.groupby(fields).train_seconds.first()
    return by_group.map(lambda seconds: "" if pd.isna(seconds) else f"{seconds:,.0f} s")


def _joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))


def _labels(names: pd.DataFrame) -> pd.DataFrame:
    """Fields of `Cell`, as the tables show them."""
    return names.astype(str).apply(lambda column: column.map(lambda name: _label(column.name, name)))


def _label(field: str, name: str) -> str:
    if field == "split" and (test := re.fullmatch(r"(\D+)(\d+)", name)) and test[1] in POINT_SPLITS:
        return f"n = {test[2]}, {test[1]}".removesuffix(", n")
    return LABELS.get(field, {}).get(name) or literal(name)


def band_blocks(results: pd.DataFrame) -> list[str]:
    rows = []
    for name in results.query("run != '' and published != ''").metric.drop_duplicates().sort_values():
        metric = METRICS[name]
        rows.append([metric.label, f"± {metric.band:.0%}" if metric.relative else f"± {metric.band:.1f}"])
    caption = "How far from the paper's figure ours may lie and still match."
    return ["## Bands", caption, table(pd.DataFrame(rows, columns=["Metric", "Band"]))] if rows else []


def cost_blocks(runs: pd.DataFrame) -> list[str]:
    if runs.empty:
        return []
    caption = (
        "CPU time to train one seed, dev evaluations included, or for a solver to do all its tests. "
        f"All seeds of all runs took {(runs.seeds * runs.train_seconds).sum() / 3600:.2f} CPU hours."
    )
    costs = {
        "Run": runs.run.map(literal),
        **_labels(runs[["task", "model", "trained_on"]]).rename(columns=HEADINGS),
        "Seeds": runs.seeds.map("{:.0f}".format),
        "CPU seconds": runs.train_seconds.map("{:,.0f}".format),
        "Hardware": runs.hardware.map(literal),
        "Trained at": runs.commit.str.replace(COMMIT, r"\1", regex=True).map(literal),
        "Scored at": runs.scored_commit.str.replace(COMMIT, r"\1", regex=True).map(literal),
    }
    return ["## Cost", caption, table(pd.DataFrame(costs))]
