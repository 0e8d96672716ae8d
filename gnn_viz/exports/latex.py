"""One node's worksheets as a LaTeX document. It needs only amsmath."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from gnn_viz.text import escape_control_characters
from gnn_viz.views.formulas import MathML
from gnn_viz.views.scene import Bundle, Scene, holds
from gnn_viz.views.view import View

MOST_ROWS, MOST_MATRIX_ROWS = 40, 12
PREAMBLE = r"""% Names in other alphabets need LuaLaTeX, and a font that has them.
\documentclass{article}
\usepackage{amsmath}
\setcounter{MaxMatrixCols}{20}
\setlength{\parindent}{0pt}
\setlength{\oddsidemargin}{-1cm}\setlength{\textwidth}{18cm}
\begin{document}"""
SIGNS = {
    **{sign: rf"\{sign}" for sign in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}", "*": "{*}", "\n": " "},
    **{"×": r"$\times$", "·": r"$\cdot$", "−": "$-$", "√": r"$\surd$", "‖": r"$\|$", "→": r"$\to$"},
}


def worksheets_on_show(scene: Scene, view: View) -> list[Callable[[], Bundle]]:
    state = {name: [value] for name, value in view.values().items()}
    return [
        partial(scene.bundle, panel.feeds[0], view.changed(**panel.fixed))
        for panel in scene.layout.panels()
        if panel.kind == "worksheet" and holds(panel.when, state)
    ]


def to_latex(sheets: Sequence[Bundle], node: int, names: Sequence[str]) -> str:
    parts = [_Writer(sheet, node, names).section() for sheet in sheets]
    return "\n\n".join([PREAMBLE, *parts, r"\end{document}"]) + "\n"


def _text(text: str) -> str:
    return "".join(SIGNS.get(letter, letter) for letter in escape_control_characters(text))


def _number(value: float) -> str:
    if value and not 1e-3 <= abs(value) < 1e4:
        digits, power = f"{value:.2e}".split("e")
        return rf"{digits} \cdot 10^{{{int(power)}}}"
    return f"{value:z.3f}".rstrip("0").rstrip(".")


@dataclass(frozen=True)
class _Writer:
    sheet: Bundle
    node: int
    names: Sequence[str]

    @property
    def _at(self) -> int:
        return int(np.flatnonzero(self.sheet["nodes"] == self.node)[0])

    @property
    def _edges(self) -> range:
        return range(*self.sheet["offsets"][self._at : self._at + 2])

    def section(self) -> str:
        title = _text(self.sheet["title"].replace("{node}", self.names[self.node]))
        return "\n\n".join([rf"\section*{{{title}}}", *map(self._step, self.sheet["steps"])])

    def _step(self, step: Bundle) -> str:
        lines, title, note = [], _text(step["title"]), _text(step["note"])
        if title:
            lines.append(rf"\subsection*{{{title} {{\normalfont\small {note}}}}}")
        if step["formula"]:
            lines.append(rf"\[ {self._maths(step['formula'])} \]")
        rows: list[list[str]] = []
        for row in step["rows"]:
            edges = self._edges[:MOST_ROWS] if row["role"] == "edge" else [0]
            written = [[p for cell in row["cells"] for p in self._cell(cell, e)] for e in edges]
            if row["role"] == "edge" and len(self._edges) > MOST_ROWS:
                written.append([f"and {len(self._edges) - MOST_ROWS} more"])
            if row["role"] == "total":
                written[0][0] = rf"\hline {written[0][0]}"
            rows += written
        body = "".join(" & ".join(cells) + " \\\\\n" for cells in rows)
        columns = "l" + "r" * (max(map(len, rows)) - 1)
        table = rf"{{\footnotesize\setlength{{\tabcolsep}}{{3pt}}\begin{{tabular}}{{{columns}}}"
        return "\n".join([*lines, table, body + r"\end{tabular}}"])

    def _maths(self, formula: MathML) -> str:
        name = self.names[self.node]
        subscript = name if len(name) <= 4 and name.isascii() and name.isalnum() else "i"
        latex = re.sub(r"<[cvw]>", "{", formula.source).replace("</>", "}")
        return latex.replace(r"\text{½}", "1/2").replace("@j", "@,j").replace("@", subscript)

    def _cell(self, cell: Bundle, edge: int) -> list[str]:
        """The columns that this cell fills."""
        values = cell.get("values", ())
        if cell.get("by", "all") != "all":
            values = values[edge if cell["by"] == "edge" else self._at]
        match cell["kind"]:
            case "text":
                return [_text(cell["text"])]
            case "count":
                return ["from"]
            case "sender":
                return [_text(self.names[self.sheet["senders"][edge]])]
            case "maths":
                return [f"${self._maths(cell['mathml'])}$"]
            case "names":
                return [_text(cell["names"][k]) for k in values]
            case "vector":
                return [f"${_number(value)}$" for value in values]
            case "number":
                pattern = re.sub(r"√\((.*?)\)", r"\\sqrt{{\1}}", cell["pattern"]).replace(
                    "·", r"\cdot "
                )
                return [
                    f"${pattern.format(*map(_number, np.atleast_1d(values)))}$".replace("+ -", "- ")
                ]
            case "heat" if max(cell["matrix"][values].shape) <= MOST_MATRIX_ROWS:
                rows = r" \\ ".join(" & ".join(map(_number, row)) for row in cell["matrix"][values])
                return [rf"$\begin{{bmatrix}} {rows} \end{{bmatrix}}$"]
        return [""]
