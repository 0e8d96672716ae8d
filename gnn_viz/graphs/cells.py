"""A column's cells as text or as numbers, however they were typed."""

import numpy as np
import pandas as pd

from gnn_viz.errors import InputError

NO_VALUE = ["null", "nan", "n/a", "#n/a", "<na>"]
NO_NUMBER = [*NO_VALUE, "na", "none", "-", "?"]
_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
PLAIN = rf"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+){_EXPONENT}"
DECIMAL_POINT = rf"{PLAIN}|[-+]?[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})+(?:\.[0-9]+)?"
DECIMAL_COMMA = rf"[-+]?(?:[0-9]+|[1-9][0-9]{{0,2}}(?:\.[0-9]{{3}})+)(?:,[0-9]+)?{_EXPONENT}"


def as_texts(column: pd.Series) -> pd.Series:
    """Each cell as text, letter for letter. Only an empty cell is missing."""
    if column.dtype == object or column.dtype.kind == "f":
        column = column.astype(object).map(_as_text, na_action="ignore")
    texts = column.astype("str")
    return texts.where(texts != "")


def _as_text(value: object) -> str:
    # A column of whole numbers with blanks arrives as floats.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_numbers(column: pd.Series) -> pd.Series:
    """Floats, with NaN for blanks. The error names the first cell that is not a number."""
    if column.dtype.kind in "biuf":
        return _finite(column.astype(float))
    texts = as_texts(column)
    if texts.dropna().str.fullmatch(PLAIN).all():
        return _finite(_floats(texts))
    texts = _plainly_signed(texts.mask(texts.str.lower().isin(NO_NUMBER)))
    filled = texts.dropna()
    if filled.str.fullmatch(PLAIN).all():
        return _finite(_floats(texts))
    point, comma = filled.str.fullmatch(DECIMAL_POINT), filled.str.fullmatch(DECIMAL_COMMA)
    if point.all() and comma.all():
        # Every comma has three digits after it. A file with semicolons has decimal commas.
        if not column.attrs.get("decimal_comma"):
            _refuse(filled, filled.str.contains(","), "its comma may mark decimals or thousands")
    elif point.all():
        return _finite(_floats(texts.str.replace(",", "")))
    elif not comma.all():
        _refuse(filled, ~max(point, comma, key=pd.Series.sum), "that is not a number like the rest")
    return _finite(_floats(texts.str.replace(".", "").str.replace(",", ".")))


def numbers_or_none(column: pd.Series) -> pd.Series | None:
    try:
        # Most text columns give themselves away in their first rows.
        if (
            len(column) > 1000
            and not as_texts(column.head(100)).fillna("0").str.contains(r"\d").any()
        ):
            return None
        numbers = as_numbers(column)
    except InputError:
        return None
    return numbers if numbers.notna().any() else None


def _plainly_signed(texts: pd.Series) -> pd.Series:
    """Without typographic minus signs, accountants' brackets, and spaces between thousands."""
    texts = texts.str.strip().str.replace("[−–]", "-", regex=True)
    texts = texts.str.replace("[\u00a0\u202f']", "", regex=True)
    return texts.str.replace(r"^\((.+)\)$|^([^-]+)-$", r"-\1\2", regex=True)


def _floats(texts: pd.Series) -> pd.Series:
    return texts.astype("float64[pyarrow]").astype(float)


def _finite(numbers: pd.Series) -> pd.Series:
    if np.isinf(numbers).any():
        _refuse(numbers, np.isinf(numbers), "that is not a finite number")
    return numbers


def _refuse(cells: pd.Series, bad: pd.Series, reason: str) -> None:
    row = bad.idxmax()
    raise InputError(
        f"Column {cells.name}, row {row}, holds {str(cells[row])[:40]!r}, and {reason}. "
        "Write it as a plain number, such as 1234.5, or choose another column."
    )


def numeric_share(cells: pd.Series) -> float:
    """The share of the filled cells that look like numbers."""
    filled = _plainly_signed(as_texts(cells).dropna())
    return (
        float(filled.str.fullmatch(f"{DECIMAL_POINT}|{DECIMAL_COMMA}").mean()) if len(filled) else 0
    )
