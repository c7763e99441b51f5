"""Labelled name lists, and how well a grouping agrees with the true one."""

from pathlib import Path

import polars as pl


def read_lists(folder):
    """Each CSV file in `folder`, which has a `name` and its true `entity_id` on each row."""
    return {
        path.name.split(".")[0]: pl.read_csv(path, infer_schema=False)[["name", "entity_id"]]
        for path in sorted(Path(folder).glob("*.csv*"))
    }


def agreement(found, true):
    """Pairwise and B-cubed figures. A row that is blank in `found` is alone."""
    rows = pl.DataFrame({"found": found, "true": true}).with_columns(
        pl.col("found").fill_null(pl.format("row {}", pl.int_range(pl.len())))
    )
    both, in_found, in_true = (
        rows.select(pl.len().over(by)).to_series().cast(float)
        for by in (["found", "true"], "found", "true")
    )
    precision, recall = (
        (both - 1).sum() / max((size - 1).sum(), 1) for size in (in_found, in_true)
    )
    return {
        "pair_precision": precision,
        "pair_recall": recall,
        "pair_f1": _f1(precision, recall),
        "b_cubed_f1": _f1((both / in_found).mean(), (both / in_true).mean()),
    }


def report(title, figures):
    """Prints the figures of each case, and their mean."""
    mean = pl.DataFrame(list(figures.values())).mean().row(0, named=True)
    print(title)
    for case, row in (figures | {"mean": mean}).items():
        print(f"  {case:20}", "  ".join(f"{key} {value:.3f}" for key, value in row.items()))


def _f1(precision, recall):
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0
