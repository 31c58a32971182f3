"""The files of `reports/<profile>/`. They follow from the committed runs alone, byte for byte."""

import json
from collections.abc import Callable
from importlib.resources import files

from pointerlab.common.files import write_atomically
from pointerlab.reporting.claims import claims_markdown
from pointerlab.reporting.evidence import Evidence
from pointerlab.reporting.figures import Figure, figures_of
from pointerlab.reporting.latex import latex_of
from pointerlab.reporting.markdown import literal
from pointerlab.reporting.page import page_of
from pointerlab.reporting.plan import Plan
from pointerlab.reporting.results import results_table
from pointerlab.reporting.tables import cost_blocks, introduction, table_blocks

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
    opening = [
        f"# Results of the {literal(plan.profile)} profile",
        *introduction(plan, results, evidence.outcomes),
    ]
    claims, tables = claims_markdown(evidence), table_blocks(plan, results, evidence.outcomes)
    pictures = [
        block
        for figure in figures
        for block in (f"## {figure.title}", figure.caption, f"![{figure.title}]({figure.file})")
    ]
    beside_papers = any(result.published and result.run for result in results)
    recipes = [files(__package__).joinpath("recipes.md").read_text("utf-8").strip()] if beside_papers else []
    costs = cost_blocks(results, evidence.outcomes)
    return {
        RESULTS_FILE: results_table(results, evidence.outcomes).to_csv(index=False, lineterminator="\n"),
        "metrics.json": _headlines_json(evidence),
        "tables.md": _joined(*opening, *tables, *costs),
        "tables.tex": latex_of(_joined(*opening, *claims, *tables, *costs)),
        "README.md": _joined(*opening, LINKS, *claims, *pictures, *recipes),
        PAGE_FILE: page_of(
            f"Results of {plan.profile}",
            _joined(*opening, *claims, *tables, *pictures, *recipes, *costs),
            images,
        ),
    } | images


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def _headlines_json(evidence: Evidence) -> str:
    """One figure for each run, because `dvc metrics show` gives each number a column."""
    chosen = evidence.plan.headlines
    cells = {run: own.headline for run, own in evidence.outcomes.items() if chosen is None or run in chosen}
    headlines = {
        run: {cell.split: {cell.metric: evidence.measured[cell].value}} for run, cell in cells.items()
    }
    return json.dumps(headlines, indent=1) + "\n"
