import numpy as np

from lead_assets.features.selection import floating_search, select_columns

ROWS = 2000
DICE = np.random.default_rng(0)
STRONG, WEAK, NOISE = DICE.normal(size=(3, ROWS))
LABEL = 2 * STRONG + WEAK + DICE.normal(size=ROWS) / 2 > 1


def selected(*columns):
    return select_columns(np.column_stack(columns), LABEL, np.ones(ROWS))


def test_constants_copies_and_unused_columns_go_and_the_strongest_comes_first():
    too_rare = np.arange(ROWS) == 0
    assert selected(np.ones(ROWS), WEAK, STRONG, -STRONG, np.full(ROWS, np.nan), too_rare) == [2, 1]


def test_a_column_that_differs_only_in_its_blanks_stays():
    assert 1 in selected(np.zeros(ROWS), np.where(LABEL, np.nan, 0))


def test_one_shared_outlier_does_not_make_columns_alike():
    assert selected(np.r_[1e6, STRONG[1:]], np.r_[1e6, WEAK[1:]]) == [0, 1]


def test_the_floating_search_keeps_what_predicts():
    matrix = np.column_stack([NOISE, WEAK, STRONG])
    assert floating_search(matrix, LABEL, np.arange(ROWS) % 2 == 0) == [1, 2]
