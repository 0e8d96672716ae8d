"""A lesson's Markdown as HTML that can neither run nor fetch anything."""

from functools import lru_cache
from html import escape

import nh3
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from gnn_viz.views.formulas import typeset

TEXT_TAGS = "a blockquote br code em h1 h2 h3 h4 li ol p pre strong ul"
MATHS_TAGS = "math mfrac mi mn mo mover mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd"
MATHS_TAGS += " mtext mtr munder munderover"


def _maths(latex: str, _: object) -> str:
    try:
        return typeset(latex)
    except Exception:  # latex2mathml's errors share no base class
        return escape(latex)


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")
_MARKDOWN.use(dollarmath_plugin, allow_space=False, allow_digits=False, renderer=_maths)


@lru_cache(maxsize=512)
def as_html(markdown: str) -> str:
    return nh3.clean(
        _MARKDOWN.render(markdown),
        tags={*TEXT_TAGS.split(), *MATHS_TAGS.split()},
        attributes={
            "a": {"href"},
            "mo": {"stretchy", "fence"},
            "mover": {"accent"},
            "mi": {"mathvariant"},
        },
        url_schemes={"http", "https", "mailto"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
