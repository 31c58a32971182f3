"""Markdown helpers for the report."""

import re

import pandas as pd
from markdown_it import MarkdownIt

from pointerlab.reporting.results import one_line

PARSER = MarkdownIt("commonmark").enable("table")


def literal(name: str) -> str:
    """A code span: unlike escaping, it also stops a code host from making links, mentions and emoji."""
    name = one_line(name).replace("|", r"\|")
    fence = "`" * (1 + max(map(len, re.findall("`+", name)), default=0))
    padding = " " if "`" in name else ""
    return f"{fence}{padding}{name}{padding}{fence}" if name else ""


def plain(text: str) -> str:
    """Escape Markdown's special characters."""
    return re.sub(r"[\\`*_\[\]<>&|~$@#:]", r"\\\g<0>", one_line(text))


def signed(difference: float, decimals: int) -> str:
    return f"{difference:+z.{decimals}f}".replace("-", "−")


def table(texts: pd.DataFrame) -> str:
    """Columns that are empty in every row are left out."""
    texts = texts.fillna("")
    texts = texts.loc[:, (texts != "").any()]
    lines = [texts.columns, ["---"] * len(texts.columns), *texts.to_numpy()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
