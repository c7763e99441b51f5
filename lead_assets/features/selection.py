"""Feature selection."""

# Quiet, repeatable and on one thread.
LIGHTGBM_BASICS = {
    "objective": "binary",
    "max_bin": 63,
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "verbosity": -1,
}
