"""The little Markdown that the report needs."""

import re
from collections.abc import Sequence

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
    """A sentence that shows as it was typed."""
    return re.sub(r"[\\`*_\[\]<>&|~$@#:]", r"\\\g<0>", one_line(text))


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Columns that are empty in every row are left out."""
    filled = [column for column in range(len(header)) if any(row[column] for row in rows)]
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(line[column] for column in filled) + " |" for line in lines)
