"""Small pieces of English for notes and captions."""

import re
from collections.abc import Sequence

_INVALID_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def counted(count: int, noun: str, plural: str = "") -> str:
    """'1 node', '2,708 nodes'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int = 5) -> str:
    """'a, b and c', or 'a, b and 7 more'."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def amount(value: float) -> str:
    """Three significant figures, with an exponent only for extremes: '2.5', '2,180', '4.1e37'."""
    if 1e3 <= abs(value) < 1e6:
        return f"{float(f'{value:.3g}'):,.0f}"
    return f"{value:.3g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def fixed(value: float, pattern: str = "z.2f") -> str:
    """With a real minus sign, and a dash for what is not a number."""
    return "–" if value != value else format(value, pattern).replace("-", "−")


def escape_control_characters(text: str) -> str:
    """Write each character that XML 1.0 forbids as its Python escape, such as \\x01."""
    return _INVALID_IN_XML.sub(lambda found: ascii(found[0]).strip("'"), text)
