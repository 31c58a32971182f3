"""The files of `reports/<profile>/`. They follow from the committed runs alone, byte for byte."""

import json
from collections.abc import Callable
from importlib.resources import files

from pointerlab.common.files import write_atomically
from pointerlab.reporting.browser import page_of
from pointerlab.reporting.claims import claims_markdown
from pointerlab.reporting.evidence import Evidence
from pointerlab.reporting.figures import Figure, figures_of
from pointerlab.reporting.latex import latex_of
from pointerlab.reporting.markdown import literal
from pointerlab.reporting.outcome import mean_of
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.results import results_csv
from pointerlab.reporting.tables import band_blocks, cost_blocks, introduction, table_blocks

RESULTS_FILE, PAGE_FILE = "results.csv", "index.html"
LINKS = (
    "The tables are in [`tables.md`](tables.md), [`tables.tex`](tables.tex) and "
    "[`results.csv`](results.csv). [`index.html`](index.html) has them and this page in one file."
)


def write_report(plan: Plan) -> Evidence:
    """A planned run with no metric file is left out. A faulty one is an error, and nothing is written."""
    evidence = Evidence(plan, {run: plan.read_outcome(run) for run in plan.finished_runs()})
    contents = render_report(evidence, Figure.svg)
    for name, content in contents.items():
        write_atomically(plan.folder / name, content)
    for path in plan.folder.glob("figures/*.svg"):
        if f"figures/{path.name}" not in contents:
            path.unlink()
    return evidence


def render_report(evidence: Evidence, svg_of: Callable[[Figure], str]) -> dict[str, str]:
    """The text of each file, by its path in the folder."""
    plan, results, figures = evidence.plan, evidence.results, figures_of(evidence)
    images = {figure.file: svg_of(figure) for figure in figures}
    opening = [f"# Results of the {literal(plan.profile)} profile", *introduction(evidence)]
    claims, tables = claims_markdown(evidence), table_blocks(results)
    pictures = []
    for figure in figures:
        pictures += [f"## {figure.title}", figure.caption, f"![{figure.title}]({figure.file})"]
    beside_papers = any(evidence.measured.published)
    recipes = [files(__package__).joinpath("recipes.md").read_text("utf-8").strip()] if beside_papers else []
    costs = band_blocks(results) + cost_blocks(evidence.runs)
    everything = _joined(*opening, *claims, *tables, *pictures, *recipes, *costs)
    return {
        RESULTS_FILE: results_csv(results),
        "metrics.json": _headlines_json(evidence),
        "tables.md": _joined(*opening, *tables, *costs),
        "tables.tex": latex_of(_joined(*opening, *claims, *tables, *costs)),
        "README.md": _joined(*opening, LINKS, *claims, *pictures, *recipes),
        PAGE_FILE: page_of(f"Results of {plan.profile}", everything, images),
    } | images


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def _headlines_json(evidence: Evidence) -> str:
    """One figure for each run, because `dvc metrics show` gives each number a column."""
    chosen, headlines = evidence.plan.headlines, {}
    for run, outcome in evidence.outcomes.items():
        if chosen is None or run in chosen:
            cell = outcome.headline
            headlines[run] = {cell.split: {cell.metric: mean_of(outcome.cells()[cell])}}
    return json.dumps(headlines, indent=1) + "\n"
