"""What people call their columns. Earlier words are better evidence than later ones."""

import re
import unicodedata
from collections.abc import Iterable

WORDS = {
    "source": "source src from sourceid startid fromnodeid start origin origen "
    "origem quelle von sender follower u",
    "target": "target dst tgt to targetid endid tonodeid end destination dest "
    "destino ziel nach recipient receiver followee v",
    "weight": "weight weights peso poids gewicht value strength score count frequency w",
    "id": "id nodeid key node vertex nodo noeud sommet knoten index suid uid code",
    "name": "name label title nombre nom nome nme displayname caption",
    "label": "class classes label labels category group community modularity cluster club party "
    "faction ideology type kind genre topic department conference zone value gt target line ligne "
    "linea clase classe grupo groupe categoria klasse gruppe",
    "x": "x posx longitude lon lng long longitud",
    "y": "y posy latitude lat latitud",
    "split": "split set subset partition mask",
    "direction": "type direction directed",
    "styling": "color colour size shape selected hidden z r g b fill width height",
    "moment": "time timestamp date datetime year day",
}
_RANKS = {role: {w: k for k, w in enumerate(words.split())} for role, words in WORDS.items()}


def words_in(name: object) -> list[str]:
    """'Línea_ID' and 'lineaId' both give linea and id."""
    plain = unicodedata.normalize("NFKD", str(name)).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain).lower())


def rank(name: object, role: str, whole: bool = False) -> float:
    """How strongly a column's name suggests the role: 0 is best, and infinity is not at all."""
    ranks, words = _RANKS[role], words_in(name)
    best = ranks.get("".join(words), float("inf"))
    if not whole:
        best = min(
            [best, *(100 + ranks[word] for word in words if len(word) > 1 and word in ranks)]
        )
    return best


def suggests(name: object, role: str, whole: bool = False) -> bool:
    return rank(name, role, whole) < float("inf")


def is_row_number(name: str) -> bool:
    """What pandas and R call a column that only counts the rows."""
    return bool(re.fullmatch(r"\(unnamed\)|unnamed: \d+|\.\.\.1", name, re.IGNORECASE))


def best_named(names: Iterable[str], role: str, whole: bool = False) -> str | None:
    fitting = [name for name in names if suggests(name, role, whole)]
    return min(fitting, key=lambda name: rank(name, role, whole), default=None)
