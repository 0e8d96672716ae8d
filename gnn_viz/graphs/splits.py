"""Which nodes train, which validate, and which test."""

from collections.abc import Iterator, Sequence

import numpy as np

SPLITS = ("train", "validation", "test")
TRAIN, VALIDATION, TEST = range(3)
UNUSED = UNLABELLED = -1

TRAIN_SHARE, VALIDATION_SHARE = 0.3, 0.2


def stratified(labels: np.ndarray) -> np.ndarray:
    """Split each class 30/20/50. Every class trains, and one of two or more nodes also tests."""
    split = np.full(len(labels), UNUSED)
    for members in _shuffled_classes(labels):
        train = max(1, round(TRAIN_SHARE * len(members)))
        validation = int(VALIDATION_SHARE * len(members))
        split[members] = TEST
        split[members[:train]] = TRAIN
        split[members[train : train + validation]] = VALIDATION
    return split


def training_on(rows: Sequence[int] | np.ndarray, split: np.ndarray) -> np.ndarray:
    """Train on exactly these rows. Nodes that no longer train join the test set."""
    split = np.where(split == TRAIN, TEST, split)
    split[np.asarray(rows, dtype=int)] = TRAIN
    return split


def first_of_each_class(count: int, labels: np.ndarray, split: np.ndarray) -> np.ndarray:
    """Up to `count` rows of each class, taking validation and test nodes last.

    A larger count keeps the rows of a smaller one, so that the two can be compared.
    """
    reluctance = np.array([0, 2, 3, 1])[split]
    chosen = [
        members[np.argsort(reluctance[members], kind="stable")][:count]
        for members in _shuffled_classes(labels)
    ]
    return np.concatenate([np.empty(0, dtype=int), *chosen])


def _shuffled_classes(labels: np.ndarray) -> Iterator[np.ndarray]:
    order = np.random.default_rng(0).permutation(np.flatnonzero(labels != UNLABELLED))
    order = order[np.argsort(labels[order], kind="stable")]
    if len(order):
        yield from np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
