"""Dropping the numeric features that add nothing. Only training rows may be shown to it."""

from typing import Any

import numpy as np

# Of two features this alike, one is enough.
MAX_CORRELATION = 0.99
# The floating search tries each subset it meets, so its cost is the square of this.
MAX_SEARCHED = 24

# Quiet, repeatable and on one thread.
LIGHTGBM_BASICS = {
    "objective": "binary",
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "verbosity": -1,
}
_PROBE = LIGHTGBM_BASICS | {"max_bin": 31, "learning_rate": 0.15, "min_data_in_leaf": 10}


def select_columns(matrix: np.ndarray, label: np.ndarray, weight: np.ndarray) -> list[int]:
    """The columns that vary, repeat no other and matter to LightGBM; most important first."""
    import lightgbm

    kept = _distinct_columns(matrix)
    if not kept:
        return []
    data = lightgbm.Dataset(matrix[:, kept], label, weight=weight)
    probe = lightgbm.train(_PROBE | {"num_leaves": 12, "feature_fraction": 0.5}, data, 40)
    gain = probe.feature_importance("gain")
    ranked = np.argsort(-gain, kind="stable")
    return [kept[column] for column in ranked if gain[column] > 0] or kept


def floating_search(matrix: np.ndarray, label: np.ndarray, held_out: np.ndarray) -> list[int]:
    """Sequential forward floating selection among the first columns, by AUC on held-out rows."""
    from lightgbm import LGBMClassifier
    from mlxtend.feature_selection import SequentialFeatureSelector

    settings: dict[str, Any] = _PROBE | {"n_estimators": 15, "num_leaves": 6, "learning_rate": 0.3}
    search = SequentialFeatureSelector(
        LGBMClassifier(**settings),
        k_features="best",
        floating=True,
        scoring="roc_auc",
        cv=[(np.flatnonzero(~held_out), np.flatnonzero(held_out))],
    )
    return list(search.fit(matrix[:, :MAX_SEARCHED], label).k_feature_idx_)


def _distinct_columns(matrix: np.ndarray) -> list[int]:
    """Neither constant nor a near copy of an earlier column. Blanks count as a value."""
    blank = np.isnan(matrix)
    blanks = blank.sum(axis=0)
    # Compressed, so that one shared outlier cannot make two columns look alike.
    values = np.arcsinh(np.nan_to_num(matrix), dtype=float)
    values -= values.sum(axis=0) / np.maximum(len(matrix) - blanks, 1)
    values[blank] = 0
    length = np.linalg.norm(values, axis=0)
    varies = np.fmax.reduce(matrix, axis=0) > np.fmin.reduce(matrix, axis=0)
    values /= np.where(varies, length, np.inf)
    alike = np.abs(values.T @ values) > MAX_CORRELATION

    kept: list[int] = []
    for column in np.flatnonzero(varies | ((blanks > 0) & (blanks < len(matrix)))).tolist():
        twins = (other for other in kept if alike[column, other])
        if not any(np.array_equal(blank[:, column], blank[:, twin]) for twin in twins):
            kept.append(column)
    return kept
