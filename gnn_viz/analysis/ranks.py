"""Spearman's rank correlation."""

import numpy as np
import pandas as pd


def rank_correlations(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Each column of `one` against each of `other`; NaN where a column is constant."""
    left, right = (pd.DataFrame(v).rank().to_numpy() - (len(v) + 1) / 2 for v in (one, other))
    lengths = np.outer(np.linalg.norm(left, axis=0), np.linalg.norm(right, axis=0))
    return np.divide(left.T @ right, lengths, out=np.full(lengths.shape, np.nan), where=lengths > 0)
