"""The tables of a Markdown text, as a LaTeX document."""

import re
from itertools import pairwise

from markdown_it.token import Token

from pointerlab.reporting.markdown import PARSER

SPECIAL = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After a line break, LaTeX would take a bracket or a star for part of the break.
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
    "−": "$-$",
    "–": "--",
    "×": r"$\times$",
    "†": r"\dag{}",
}
PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,landscape,margin=15mm]{geometry}
\usepackage{array,booktabs,graphicx,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{5pt}
\setlength{\tabcolsep}{4pt}
\newcommand{\lines}[1]{\begin{tabular}[t]{@{}l@{}}#1\end{tabular}}
\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\setcounter{LTchunksize}{500}
\begin{document}
"""
ROWS_A_PAGE = 16
MARKUP = {
    "strong_open": r"\textbf{",
    "em_open": r"\emph{",
    "strong_close": "}",
    "em_close": "}",
    "html_inline": r"\\",
}


def latex_of(markdown: str) -> str:
    """Each table can be copied into another document. It needs the preamble's packages and commands."""
    parts, rows, page_is_full = [PREAMBLE], list[list[str]](), False
    for opening, token in pairwise(PARSER.parse(markdown)):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            parts.append(_table(rows))
            rows, page_is_full = [], len(rows) > 3
        elif token.type == "inline" and opening.type in ("th_open", "td_open"):
            text = _inline(token)
            rows[-1].append(rf"\lines{{{text}}}" if r"\\" in text else text)
        elif token.type == "inline" and opening.type == "heading_open":
            page_break = r"\clearpage" if page_is_full else ""
            parts.append(f"{page_break}\\subsection*{{{_inline(token)}}}\n")
        elif token.type == "inline":
            parts.append(f"{_inline(token)}\n")
    return "\n".join([*parts, r"\end{document}", ""])


def _table(rows: list[list[str]]) -> str:
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    spacing = r" \addlinespace[2pt]" if any(r"\lines" in row for row in body) else ""
    lines = [r"\toprule", header, r"\midrule", *(row + spacing for row in body), r"\bottomrule"]
    content = "\n".join([f"{{{'l' * len(rows[0])}}}", *lines])
    if len(rows) > ROWS_A_PAGE:
        return f"{{\\scriptsize\\begin{{longtable}}[l]{content}\n\\end{{longtable}}}}\n"
    return f"\\fitted{{\\scriptsize\\begin{{tabular}}{content}\n\\end{{tabular}}}}\n"


def _inline(token: Token) -> str:
    parts = []
    for child in token.children or []:
        text = MARKUP.get(child.type) or _escaped(child.content)
        parts.append(rf"\texttt{{{text}}}" if child.type == "code_inline" else text)
    return "".join(parts)


def _escaped(text: str) -> str:
    """A character that plain pdfLaTeX may have no glyph for is shown by its number."""
    return re.sub(r"[^ -~]|[&%$#_{}\\~^<>|[*]", lambda c: SPECIAL.get(c[0], f"U+{ord(c[0]):04X}"), text)
