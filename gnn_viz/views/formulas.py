"""Typeset formulas, with the same symbols and colours everywhere.

In the LaTeX here, `<c>...</>`, `<v>...</>` and `<w>...</>` colour a term as a coefficient, a node's
value or a weight, and `@` stands for the node on show. Users' text never enters it.
"""

import re
from functools import lru_cache

from latex2mathml.converter import convert

MATRIX = {
    "sum": r"A",
    "self-loops": r"\hat{A}",
    "symmetric": r"\hat{D}^{-\text{½}}\hat{A}\,\hat{D}^{-\text{½}}",
    "mean": r"\hat{D}^{-1}\hat{A}",
}
COEFFICIENT = {
    "sum": r"A_{@j}",
    "self-loops": r"\hat{A}_{@j}",
    "symmetric": r"\frac{\hat{A}_{@j}}{\sqrt{\hat{d}_{@}\,\hat{d}_j}}",
    "mean": r"\frac{\hat{A}_{@j}}{\hat{d}_{@}}",
}


def typeset(latex: str) -> str:
    """With hats that sit on their letters."""
    return (
        convert(latex).replace("<mover>", '<mover accent="true">').replace("&#x0005E;", "&#x002C6;")
    )


class MathML(str):
    """Markup that remembers its source, for the LaTeX export."""

    source = ""


@lru_cache(maxsize=2048)
def mathml(source: str) -> MathML:
    latex = re.sub(r"<([cvw])>", r"{\\color{\1}", source).replace("</>", "}")
    markup = typeset(latex.replace("@j", r"@{,}j").replace("@", r"\text{NODE}"))
    markup = markup.replace("<mtext>NODE", '<mtext data-slot="node">i')
    made = MathML(re.sub(r'mathcolor="([cvw])"', r'class="term-\1"', markup))
    made.source = source
    return made


def neighbour_sum(rule: str, depth: int) -> str:
    """The sum over one node's senders, for the layer that makes depth `depth`."""
    senders = r"N(@)" if rule == "sum" else r"N(@) \cup \{@\}"
    return rf"\sum_{{j \in {senders}}} <c>{COEFFICIENT[rule]}</> \, <v>h_j^{{({depth - 1})}}</>"
