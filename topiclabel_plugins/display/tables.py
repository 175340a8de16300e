"""The table of labels: for a terminal, a notebook, Markdown and LaTeX."""

import html
import re
import shutil
from collections.abc import Sequence

from wcwidth import wcswidth

from topiclabel_plugins.display.rows import Row, footnotes, one_line, rows_of, unplaced_note
from topiclabel_plugins.labels.topic_labels import TopicLabels

_HEADER = Row("Topic", "Label", "Share", ("Top words",), weak=False, by_person=False)
_FEWEST_WORDS = 3

# Entities for the three that HTML reads, since not every Markdown lets a backslash escape them.
_MARKDOWN = str.maketrans(
    {char: f"\\{char}" for char in "\\`*_[]{}|~^$@"} | {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
)
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\ufffd": "?",  # LuaTeX takes this character for a decoding error, and stops.
    }
)
_LATEX_LIGATURE = re.compile(r"([-',])(?=\1)")
_LATEX_ROWS_PER_PAGE = 10
_LATEX_GUARD = r"""% In this table, a character that pdfLaTeX lacks gives a box and a warning.
% For other scripts, use LuaLaTeX or XeLaTeX with a font that has them.
\makeatletter
\def\topiclabel@lack{\@latex@warning{A topic label has a character that needs LuaLaTeX}\fbox{?}}
\def\UTFviii@undefined@err#1{\topiclabel@lack}
\def\TextSymbolUnavailable#1{\@ifundefined{T1\string#1}{\topiclabel@lack}%
  {\fontencoding{T1}\selectfont#1}}
\makeatother"""


def text_table(labels: TopicLabels) -> str:
    """Return the table for a terminal, with as many top words as fit its width."""
    rows = rows_of(labels)
    if not rows:
        return "\n".join(["No topics.", *unplaced_note(labels)])
    rows = [_HEADER, *rows]
    columns = [
        _padded([row.id for row in rows], right=True),
        _padded([f"{row.label} {row.mark('(?)', '(*)')}".rstrip() for row in rows]),
    ]
    if any(row.share for row in rows[1:]):
        columns.append(_padded([row.share for row in rows], right=True))
    lines = ["  ".join(cells) for cells in zip(*columns, strict=True)]
    if any(row.words for row in rows[1:]):
        room = shutil.get_terminal_size((100, 24)).columns - wcswidth(lines[0]) - 2
        lines = [
            f"{line}  {_fitting(row.words, room)}" for line, row in zip(lines, rows, strict=True)
        ]
    notes = footnotes(rows, "(?)", "(*)") + unplaced_note(labels)
    return "\n".join(line.rstrip() for line in lines + (["", *notes] if notes else []))


def html_table(labels: TopicLabels) -> str:
    """Return the table for a notebook. It takes its colours from the notebook's theme."""
    rows = rows_of(labels)
    table = _cells(rows)
    sides = ["right" if name in ("Topic", "Share") else "left" for name in table[0]]

    def line(tag: str, cells: Sequence[str]) -> str:
        inner = (
            f'<{tag} style="text-align:{side}">{cell}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(inner)}</tr>"

    body = []
    for entry, row, plain in zip(labels.entries, rows, table[1:], strict=True):
        cells = [f"<bdi>{html.escape(cell)}</bdi>" for cell in plain]
        cells[1] = f"<strong>{cells[1]}</strong>"
        if row.weak:
            reason = html.escape(one_line(entry.evidence.reason))
            cells[1] += f' <em title="{reason}">(weak)</em>'
        elif row.by_person:
            cells[1] += " <em>(set by a person)</em>"
        body.append(line("td", cells))
    notes = "".join(f"<p>{html.escape(note)}</p>" for note in unplaced_note(labels))
    # Without these classes, MathJax reads whatever lies between two dollar signs as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore"><table>'
        f"<thead>{line('th', table[0])}</thead><tbody>{''.join(body)}</tbody></table>{notes}</div>"
    )


def markdown_table(labels: TopicLabels) -> str:
    """Return the table in Markdown, as GitHub, Pandoc and Quarto read it."""
    rows = rows_of(labels)
    header, *body = [[cell.translate(_MARKDOWN) for cell in cells] for cells in _cells(rows)]
    for row, cells in zip(rows, body, strict=True):
        cells[1] += row.mark("†", "‡")
    rule = ["--:" if name in ("Topic", "Share") else ":--" for name in header]
    lines = [f"| {' | '.join(cells)} |" for cells in (header, rule, *body)]
    notes = footnotes(rows, "†", "‡")
    return "\n".join(lines + (["", " ".join(notes)] if notes else [])) + "\n"


def latex_table(labels: TopicLabels) -> str:
    """Return the table in LaTeX: a ``tabular``, or a ``longtable`` if it may need a second page."""
    rows = rows_of(labels)
    marks = r"\textsuperscript{\dag}", r"\textsuperscript{\ddag}"
    header, *body = [[_latex(cell) for cell in cells] for cells in _cells(rows)]
    for row, cells in zip(rows, body, strict=True):
        cells[1] += row.mark(*marks)
    # The two text columns share what the numbers and the gaps between columns leave.
    rest = r"\dimexpr(\linewidth-6em-6\tabcolsep)"
    thirds = {"Label": 1, "Top words": 2} if "Top words" in header else {"Label": 3}
    widths = {name: rf"p{{{rest}*{part}/3\relax}}" for name, part in thirds.items()}

    def line(cells: Sequence[str]) -> str:
        # Braces keep a leading bracket or star from being read as an argument of the line before.
        parts = [
            rf"\raggedright {cell}" if name in widths else f"{{{cell}}}"
            for name, cell in zip(header, cells, strict=True)
        ]
        return " & ".join(parts) + r" \tabularnewline"

    long = len(rows) > _LATEX_ROWS_PER_PAGE
    kind = "longtable" if long else "tabular"
    lines = [
        rf"\begin{{{kind}}}{{@{{}}{''.join(widths.get(name, 'r') for name in header)}@{{}}}}",
        r"\toprule",
        line(header),
        r"\midrule" + (r"\endhead" if long else ""),
        " \\addlinespace[0.3em]\n".join(map(line, body)),
        r"\bottomrule",
        rf"\end{{{kind}}}",
    ]
    if notes := footnotes(rows, *marks):
        lines.append(rf"\par\smallskip\noindent{{\footnotesize {' '.join(notes)}\par}}")
    table = "\n".join(lines)
    return "\n".join(
        [
            rf"% Needs \usepackage{{booktabs{',longtable' if long else ''}}}",
            r"\begingroup\small",
            *([_LATEX_GUARD] if not table.isascii() or r"\textquotedbl" in table else []),
            table if long else rf"\noindent{table}",
            "\\par\\endgroup\n",
        ]
    )


def _cells(rows: Sequence[Row]) -> list[list[str]]:
    """The header and the rows, without the columns that no topic fills."""
    table = [[row.id, row.label, row.share, ", ".join(row.words)] for row in (_HEADER, *rows)]
    kept = [0, 1] + [column for column in (2, 3) if any(cells[column] for cells in table[1:])]
    return [[cells[column] for column in kept] for cells in table]


def _padded(cells: Sequence[str], *, right: bool = False) -> list[str]:
    widths = [wcswidth(cell) for cell in cells]
    widest = max(widths)
    gaps = [" " * (widest - width) for width in widths]
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]


def _fitting(words: Sequence[str], room: int) -> str:
    count = len(words)
    while count > _FEWEST_WORDS and wcswidth(", ".join(words[:count])) > room:
        count -= 1
    return ", ".join(words[:count])


def _latex(text: str) -> str:
    return _LATEX_LIGATURE.sub(r"\1\\kern0pt{}", text.translate(_LATEX))
