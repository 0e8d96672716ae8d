"""Node columns as labels, features and splits."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from gnn_viz.errors import InputError
from gnn_viz.graphs.cells import NO_VALUE, as_texts, numbers_or_none
from gnn_viz.graphs.features import Features
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.splits import TEST, TRAIN, UNUSED, VALIDATION
from gnn_viz.text import counted, listed

SPLIT_WORDS = {
    **dict.fromkeys(["train", "training"], TRAIN),
    **dict.fromkeys(["val", "valid", "validation", "dev"], VALIDATION),
    **dict.fromkeys(["test", "testing"], TEST),
}
MAX_FRACTIONAL_CLASSES = 20
MAX_SMALL_CLASSES = 20  # up to this many, classes may be of any size
MIN_CLASS_SIZE = 10  # on average


def as_classes(
    column: pd.Series, unlabelled_at_minus_one: bool = False
) -> tuple[np.ndarray, tuple[str, ...]]:
    """Number the distinct values in their natural order. A blank becomes -1."""
    numbers = None if column.dtype == bool else numbers_or_none(column)
    if numbers is not None:
        if unlabelled_at_minus_one and numbers.min() == -1 and {0, 1} <= set(numbers):
            numbers = numbers.mask(numbers == -1)
        codes, values = pd.factorize(numbers, sort=True)
        # Codes such as 01 keep their spelling, unless that would merge two of them.
        texts = as_texts(column)[codes >= 0]
        if texts.str.contains(r"[.,]").any():
            return codes, tuple(as_texts(pd.Series(values)))
        if texts.nunique() == len(values):
            return codes, tuple(texts.groupby(codes[codes >= 0]).first())
    texts = as_texts(column)
    plain = texts.str.lower()
    # "Red" and "red" are one class, under the spelling that comes first.
    codes, _ = pd.factorize(plain.mask(plain.isin(NO_VALUE)), sort=True)
    return codes, tuple(texts[codes >= 0].groupby(codes[codes >= 0]).first())


def is_categorical(column: pd.Series) -> bool:
    """Whether the values are classes, as opposed to measurements or identifiers."""
    numbers = None if column.dtype == bool else numbers_or_none(column)
    values = (as_texts(column) if numbers is None else numbers).dropna()
    distinct_count = values.nunique()
    is_mostly_distinct = distinct_count > len(values) / 2
    if numbers is not None and (values % 1).any():
        # A few repeated fractions, such as fare zones 1.5 and 2.5, are classes.
        return distinct_count <= (2 if is_mostly_distinct else MAX_FRACTIONAL_CLASSES)
    if distinct_count <= MAX_SMALL_CLASSES:
        return True
    # Class codes count up from 0 or 1. Other integers, such as ages, must repeat more often.
    is_code = numbers is None or (values.min() >= -1 and values.max() <= distinct_count)
    return not is_mostly_distinct and (is_code or len(values) >= MIN_CLASS_SIZE * distinct_count)


def is_vector(column: pd.Series) -> bool:
    """Whether each cell is a list of numbers, all of one length."""
    if column.dtype != object or not len(column) or np.ndim(np.array(column.iloc[0], object)) != 1:
        return False
    try:
        return bool(np.isfinite(np.array(column.tolist(), dtype=float)).all())
    except TypeError, ValueError:
        return False


def as_features(table: pd.DataFrame) -> tuple[Features, list[str]]:
    """Scale numeric columns and one-hot the others. Also return notes on what was done."""
    check_limit("feature values", table.size)
    blocks, names, notes = [], list[str](), []
    done: dict[str, list[str]] = {"Scaled to mean 0 and spread 1": [], "One-hot": []}
    scaled, one_hot = done.values()
    for name, column in table.items():
        blanks, filling = 0, ""
        if is_vector(column):
            blocks.append(sp.csc_array(np.array(column.tolist(), dtype=float)))
            names += [f"{name}{k + 1}" for k in range(blocks[-1].shape[1])]
        elif (numbers := numbers_or_none(column)) is not None:
            numbers = numbers / (abs(numbers).max() or 1)
            standard = (numbers - numbers.mean()) / (numbers.std(ddof=0) or 1)
            blocks.append(sp.csc_array(standard.fillna(0).to_numpy()[:, None]))
            names.append(name)
            scaled.append(name)
            blanks, filling = numbers.isna().sum(), "the column's mean"
        else:
            codes, values = as_classes(column)
            rows = np.flatnonzero(codes >= 0)
            shape = (len(column), len(values))
            blocks.append(sp.csc_array((np.ones(len(rows)), (rows, codes[rows])), shape=shape))
            names += [f"{name}={value}" for value in values]
            one_hot.append(name)
            blanks, filling = len(column) - len(rows), "none of its categories"
        if blanks:
            notes.append(f"{name} has {counted(blanks, 'blank')}, taken as {filling}.")
    if len(notes) > 4:
        notes[3:] = [f"{len(notes) - 3} more columns have blanks, handled in the same way."]
    summary = [f"{how}: {listed(columns)}." for how, columns in done.items() if columns]
    return Features.build(sp.hstack(blocks), names), summary + notes


def as_split(column: pd.Series) -> np.ndarray:
    words = as_texts(column).str.lower()
    unknown = words.notna() & ~words.isin([*SPLIT_WORDS, *NO_VALUE, "none", "unused"])
    if unknown.any():
        row = unknown.idxmax()
        raise InputError(
            f"Column {column.name}, row {row}, holds {words[row]!r:.40}. "
            "A split is train, validation, test or blank."
        )
    return words.map(SPLIT_WORDS).fillna(UNUSED).to_numpy(dtype=int)
