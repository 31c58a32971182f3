"""The HTML pages: the report as one file that loads nothing else, and the error browser."""

import re
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from pointerlab.common.files import read_json, write_atomically
from pointerlab.geometry.problems import PROBLEMS
from pointerlab.reporting.markdown import PARSER
from pointerlab.reporting.outcome import Outcome

TEMPLATES = Environment(
    loader=PackageLoader("pointerlab.reporting"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
VERDICTS = {"short": "bad", "does not hold": "bad", "beats": "good", "holds": "good"}
VERDICT = re.compile(rf"\b({'|'.join(VERDICTS)})\b(?! \w)")


def _render(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(f"{template}.html").render(values)


def page_of(title: str, markdown: str, images: Mapping[str, str]) -> str:
    """`images` has the SVG for each path that `markdown` shows."""
    tokens, contents, in_table = PARSER.parse(markdown), [], False
    for index, token in enumerate(tokens):
        in_table = {"tbody_open": True, "tbody_close": False}.get(token.type, in_table)
        if token.type == "heading_open" and token.tag == "h2":
            heading = tokens[index + 1].content
            token.attrs["id"] = re.sub(r"\W+", "-", heading.lower()).strip("-")
            contents.append((token.attrs["id"], re.sub(r" \(.*", "", heading)))
        for child in token.children or []:
            if child.type == "image":
                svg = images[str(child.attrs["src"])]
                child.attrs["src"] = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
            elif child.type == "text" and in_table:
                child.type, child.content = "html_inline", _coloured(child.content)
    body = PARSER.renderer.render(tokens, PARSER.options, {})
    # A wide table scrolls by itself, and the keyboard can reach it.
    body = body.replace("<table>", '<div class="wide" tabindex="0"><table>')
    body = body.replace("</table>", "</table></div>")
    return _render("report", title=title, contents=contents, body=Markup(body))


def _coloured(text: str) -> str:
    return VERDICT.sub(lambda word: f'<span class="{VERDICTS[word[0]]}">{word[0]}</span>', str(escape(text)))


def write_browser(folder: Path, predictions: Path, outcomes: Mapping[str, Outcome]) -> None:
    """The worst predictions that are on this machine. They quote the corpora, so they are never committed."""
    pages = {}
    for run, outcome in outcomes.items():
        problem = PROBLEMS.get(outcome.scorer)
        for seed in outcome.seeds:
            if (file := predictions / run / f"seed{seed}" / "worst.json").exists():
                name, splits = f"{run}-seed{seed}.html", read_json(file)
                page = _render("errors", title=f"{run}, seed {seed}", splits=splits, problem=problem)
                write_atomically(folder / name, page)
                cases = sum(map(len, splits.values()))
                pages[name] = {"run": run, "seed": seed, "outcome": outcome, "cases": cases}
    write_atomically(folder / "index.html", _render("error_index", title="Worst predictions", pages=pages))
    for stale in {path.name for path in folder.glob("*-seed*.html")} - pages.keys():
        (folder / stale).unlink()
