"""Exact SHAP values of oblivious trees, worked out once for each leaf.

Such a tree asks every row the same questions, one for each level, and the answers are the bits of
its leaf's number. So all the rows in a leaf have the same SHAP values.
"""

from functools import cache
from typing import NamedTuple

import numpy as np


class LeafTable(NamedTuple):
    columns: np.ndarray
    values: np.ndarray
    """A row for each of `columns`, and a value for each leaf."""
    base: float


def leaf_table(bits: np.ndarray, outputs: np.ndarray, weights: np.ndarray) -> LeafTable:
    """`bits` has, for each column, the bits that its questions set. `weights` are from training.

    >>> table = leaf_table(np.array([0, 1]), np.array([0.0, 4.0]), np.array([3.0, 1.0]))
    >>> table.columns.tolist(), table.values.tolist(), table.base
    ([1], [[-1.0, 3.0]], 1.0)
    """
    columns, leaves = np.flatnonzero(bits), np.arange(len(outputs))
    # The share of a row that reaches a leaf past one column's questions: by the training weights
    # while that column is hidden, and all or nothing once it is shown.
    hidden = np.ones((len(columns), 1, len(leaves)))
    shown = np.ones((len(columns), len(leaves), len(leaves)))
    for bit in range(len(leaves).bit_length() - 1):
        place = np.argmax(bits[columns] >> bit & 1)
        node, parent = (np.bincount(leaves >> n, weights)[leaves >> n] for n in (bit, bit + 1))
        hidden[place] *= node / np.where(parent > 0, parent, 1)
        shown[place] *= (leaves[:, None] ^ leaves) >> bit & 1 == 0

    # A Shapley value is a column's effect with each other column shown by one chance, averaged
    # over that chance. The effect is a polynomial in it, so a few points give the exact average.
    chances, importance = _quadrature(len(columns) // 2 + 1)
    reaches = hidden + chances[:, None, None, None] * (shown - hidden)
    past_others = reaches.prod(axis=1, keepdims=True) / np.where(reaches > 0, reaches, 1)
    values = (np.tensordot(importance, past_others, 1) * (shown - hidden)) @ outputs
    return LeafTable(columns, values.astype(np.float32), float(outputs @ weights / weights.sum()))


@cache
def _quadrature(points: int) -> tuple[np.ndarray, np.ndarray]:
    """Gauss-Legendre, from 0 to 1."""
    nodes, weights = np.polynomial.legendre.leggauss(points)
    return (nodes + 1) / 2, weights / 2
