"""LaTeX in plain ASCII, for any engine and a basic installation."""

import re
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

from pylatexenc import latexencode

from proofcheck.formulas import typeset
from proofcheck.views.blocks import (
    Badge,
    Block,
    Bullets,
    Code,
    Command,
    Figure,
    FileLink,
    Heading,
    Inline,
    InlineMath,
    Link,
    Listing,
    Math,
    Paragraph,
    Proved,
    Strong,
    Table,
    Text,
    inlines,
    words_of,
)

_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=25mm]{geometry}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage{amsmath,amssymb,amsthm,array,color,graphicx}
\definecolor{link}{rgb}{0.04,0.36,0.68}
\definecolor{holds}{rgb}{0.11,0.43,0.24}
\definecolor{fails}{rgb}{0.70,0.15,0.12}
\usepackage[colorlinks,linkcolor=link,filecolor=link,urlcolor=link]{hyperref}
\newtheorem*{theorem}{Theorem}
\setcounter{secnumdepth}{0}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\setlength{\extrarowheight}{2pt}
\setlength{\lineskiplimit}{2pt}
\setlength{\lineskip}{3pt}
\everymath{\displaystyle}
\sloppy
\raggedbottom
\begin{document}"""
_HEADINGS = [
    "",
    r"{\LARGE\bfseries\raggedright %s\par}",
    r"\section{%s}",
    r"\subsection{%s}",
    r"\subsubsection{%s}",
    r"\subsubsection{%s}",
]
_COLOURS = {"proved": "holds", "verified": "holds", "refuted": "fails"}
_ROWS = 16  # of one piece of a table, which has its own header and stays on one page
_LINE = 92  # characters that fit across a table

# The library's macros for other characters need packages that a basic installation lacks.
_NOT_BASIC = (
    "[^ -~\xa0-\u0148\u014a-\u017f\u02e2\u0391-\u03c9\u1d62\u2010-\u205f\u2070-\u209c\u2115-\u211a"
    "\u211d\u2122-\u2124\u2190-\u2199\u21a6\u21d0-\u21d5\u2200-\u221e\u2220-\u222e\u223c\u2248"
    "\u2260-\u2277\u227a-\u22a5\u22c0-\u22c6\u2308-\u230b\u2c7c]"
)
_RELATIONS = dict(zip("<>≤≥", [r"\leq", r"\geq"] * 2))
_MARKS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar"}
_OWN_RULES: dict[str, Any] = {
    r"\bn ([≤≥]) ([0-9]+)\b(?![/.][0-9])": lambda x: f"$n {_RELATIONS[x[1]]} {x[2]}$",
    "([<>])=": lambda x: f"${_RELATIONS[x[1]]}$",
    "([μθP])([\u0302-\u0304])": lambda x: f"${_MARKS[x[2]]}{{{_escaped(x[1])}}}$",
    "[⁰¹²³⁴-⁹⁺⁻ⁱⁿˢ]+": lambda x: f"$^{{{_lowered(x[0])}}}$",
    "·": r"$\\cdot$\\allowbreak{}",
    r"[][`]|[-,](?=[-,])": r"{\g<0>}",  # these could start an option or a ligature
    _NOT_BASIC: lambda x: _code_point(x[0]),
}


def as_latex(blocks: Sequence[Block]) -> str:
    return "\n\n".join([_PREAMBLE, *map(_block, blocks), r"\end{document}"]) + "\n"


def as_theorems(blocks: Sequence[Block], comment: str) -> str:
    """Return the proved statements alone, to be copied into a paper."""
    theorems = (_block(block) for block in blocks if isinstance(block, Proved))
    return "\n\n".join([f"% {comment}", *theorems]) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(level, text, anchor):
            bookmark = re.sub(r"[^A-Za-z0-9 .,:-]", "", text)
            title = rf"\texorpdfstring{{{_escaped(text)}}}{{{bookmark}}}"
            return _HEADINGS[level] % title + (rf"\label{{{anchor}}}" if anchor else "")
        case Paragraph(text, is_aside):
            return rf"{{\small {_text(text)}\par}}" if is_aside else _text(text)
        case Proved(name, text):
            return f"\\begin{{theorem}}[{_escaped(name)}]\n{_text(text)}\n\\end{{theorem}}"
        case Bullets(items, numbered):
            kind, lines = "enumerate" if numbered else "itemize", map(_text, items)
            body = "".join(f"\\item {line}\n" for line in lines)
            return f"\\begin{{{kind}}}\\raggedright\\itemsep=0pt\n{body}\\end{{{kind}}}"
        case Table(header, rows):
            return _table(Table(header or [""] * len(rows[0]), rows))
        case Math(latex):
            return rf"\[ {latex} \]"
        case Command(line):
            return rf"{{\small\ttfamily\raggedright {_escaped(line)}\par}}"
        case Listing(text):
            return "\n".join(_block(Command(line)) for line in text.splitlines())
        case Figure(name, _, _, inches):
            share = min(inches / 7.5, 1)
            return rf"\includegraphics[width={share:.2f}\linewidth]{{figures/{name}.png}}"


def _table(table: Table) -> str:
    by_column = zip(table.header, *table.rows)
    widths = [max(len(words_of(cell)) for cell in column) + 3 for column in by_column]
    columns = "l" * len(widths)
    if sum(widths) > _LINE:  # the long columns share what the short ones leave, and wrap
        long = [width > _LINE / len(widths) for width in widths]
        left = 1 - sum(w for w, is_long in zip(widths, long) if not is_long) / _LINE
        shares = [min(w, 40) if is_long else 0 for w, is_long in zip(widths, long)]
        wrapped = r">{\raggedright\arraybackslash}p{\dimexpr%.2f\linewidth-2\tabcolsep}"
        columns = "".join(wrapped % (left * s / sum(shares)) if s else "l" for s in shares)
    head = " & ".join(_inline(Strong(title)) for title in table.header) + " \\\\ \\hline\n"
    lines = ["{}" + " & ".join(map(_text, row)) + " \\\\\n" for row in table.rows]
    return "\n\n".join(
        f"{{\\small\\everymath{{}}\\begin{{tabular}}{{@{{}}{columns}}}\n{head * any(table.header)}"
        f"{''.join(lines[start : start + _ROWS])}\\end{{tabular}}\\par}}"
        for start in range(0, len(lines), _ROWS)
    )


def _text(text: Text) -> str:
    return "".join(map(_inline, inlines(text)))


def _inline(part: Inline) -> str:
    match part:
        case Strong(text):
            return rf"\textbf{{{_escaped(text)}}}"
        case Code(text):
            return rf"\texttt{{{_escaped(text)}}}"
        case Link(text, anchor):
            return rf"\hyperref[{anchor}]{{{_escaped(text)}}}"
        case FileLink(text, path):
            return rf"\href{{{path}}}{{{_escaped(text)}}}"
        case InlineMath(formula):
            return f"${typeset.as_latex(formula)}$"
        case Badge(verdict):
            return rf"\textcolor{{{_COLOURS.get(verdict, 'black')}}}{{{_inline(Strong(verdict))}}}"
    return _escaped(part)


def _escaped(text: str) -> str:
    return str(_ENCODER.unicode_to_latex(re.sub(r"\s", " ", text)))


def _lowered(exponent: str) -> str:
    return normalize("NFKC", exponent).replace("\N{MINUS SIGN}", "-")


def _code_point(character: str) -> str:
    return f"{{[}}U+{ord(character):04X}{{]}}"


_RULES = [(re.compile(pattern), latex) for pattern, latex in _OWN_RULES.items()]
_ENCODER = latexencode.UnicodeToLatexEncoder(
    conversion_rules=[
        latexencode.UnicodeToLatexConversionRule(latexencode.RULE_REGEX, _RULES),
        "defaults",
    ],
    unknown_char_policy=_code_point,
    unknown_char_warning=False,
)
