import catboost
import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from lead_assets.models.entrants import UNTRAINED, entrants, load_part, model_class, stack
from lead_assets.models.entrants.lightgbm_trees import MIN_ROWS_TO_SHARE_OUTPUTS
from lead_assets.models.lessons import Lesson
from lead_assets.models.result import Part
from lead_assets_tests.models.simulated import FEATURES, feature, snapshots

TRAINED = [name for name in entrants(True, None) if name not in UNTRAINED]


def fitted(entrant, lesson):
    kind = model_class(entrant)
    return next(kind.candidates(lesson, kind.grid[:1]))[1]


@pytest.mark.parametrize("entrant", TRAINED)
def test_each_entrant_learns_is_stored_and_explains_itself(entrant, lesson, monkeypatch):
    monkeypatch.setattr(stack, "LEARNERS", 16)
    model = load_part(Part(entrant=entrant, state=fitted(entrant, lesson).model_dump_json()))
    present = snapshots(600, seed=1)
    assert roc_auc_score(present["label"], model.predict(present)) > 0.73

    strange = present.head(40).with_columns(
        source=pl.lit("first seen today"), visits=np.inf, clicks=None, age=-1e18
    )
    rows = pl.concat([present.head(40), strange], how="vertical_relaxed")
    terms = model.terms(rows)
    assert terms.base + terms.values.sum(axis=1) == pytest.approx(model.predict(rows), abs=1e-3)
    assert len(terms.sources) == terms.values.shape[1]


@pytest.mark.parametrize("entrant", ["logistic_regression", "scorecard", "lightgbm", "catboost"])
def test_a_blank_is_not_a_zero(entrant):
    rows = snapshots().with_columns(size=pl.when(~pl.col("label")).then(0.0))
    model = fitted(entrant, Lesson.prepare(rows, FEATURES))
    assert roc_auc_score(rows["label"], model.predict(rows)) > 0.99


@pytest.mark.parametrize("entrant", ["lightgbm", "catboost", "xgboost"])
def test_a_shorter_model_cut_from_a_longer_is_the_shorter_model(entrant, lesson):
    kind = model_class(entrant)
    (_, long), (params, short) = kind.candidates(lesson, [{"trees": 20}, {"trees": 8}])
    assert short.predict(lesson.rows) == pytest.approx(
        kind.fit(lesson, params).predict(lesson.rows)
    )
    assert short.predict(lesson.rows).std() < long.predict(lesson.rows).std()


LIBRARY_SHAP = {
    "lightgbm": lambda booster, matrix: booster.predict(matrix, pred_contrib=True),
    "catboost": lambda booster, matrix: booster.get_feature_importance(
        catboost.Pool(matrix), type="ShapValues"
    ),
}


@pytest.mark.parametrize(
    ("entrant", "shape"),
    [
        *(("lightgbm", {"num_leaves": leaves}) for leaves in (2, 9, 31)),
        # Deep trees ask about a column twice, and have leaves that no row reached.
        *(("catboost", {"depth": depth}) for depth in (1, 3, 6)),
    ],
)
def test_explaining_alike_rows_once_gives_the_library_s_own_shap_values(entrant, shape, lesson):
    model = model_class(entrant).fit(lesson, {"trees": 30} | shape)
    # Blanks where none taught, too: LightGBM then reads them as zeros.
    rows = snapshots(1500, seed=1).with_columns(pl.when(pl.col("age") > 20).then("visits"))
    matrix = model.encoding.matrix(pl.concat([rows, lesson.rows]))
    expected = LIBRARY_SHAP[entrant](model.booster, matrix)
    np.testing.assert_allclose(model.shap(matrix), expected, atol=1e-5)


def test_scoring_alike_rows_once_gives_the_library_s_own_outputs(lesson):
    model = model_class("lightgbm").fit(lesson, {"trees": 30, "num_leaves": 9})
    rows = snapshots(MIN_ROWS_TO_SHARE_OUTPUTS, seed=1)
    matrix = model.encoding.matrix(rows.with_columns(pl.when(pl.col("age") > 20).then("visits")))
    assert (model.margin(matrix) == model.booster.predict(matrix, raw_score=True)).all()


def test_one_wild_value_does_not_bend_the_linear_model(lesson):
    wild = pl.when(pl.int_range(pl.len()) == 0).then(1e15).otherwise("size")
    model = fitted(
        "logistic_regression", Lesson.prepare(snapshots().with_columns(size=wild), FEATURES)
    )
    clean = fitted("logistic_regression", lesson)
    present = snapshots(seed=1)
    assert np.abs(model.predict(present) - clean.predict(present)).mean() < 0.1


def test_thousands_of_categories_keep_the_matrix_narrow():
    rows = snapshots(30_000).with_columns(code=(pl.int_range(pl.len()) % 2500).cast(pl.String))
    model = fitted("logistic_regression", Lesson.prepare(rows, [feature("code", categorical=True)]))
    assert len(model.coefficients) <= 40


@pytest.mark.parametrize("entrant", ["lightgbm", "catboost", "xgboost"])
def test_trees_make_do_with_one_column(entrant):
    lesson = Lesson.prepare(snapshots(600), [feature("visits", "count")])
    kind = model_class(entrant)
    for _, model in kind.candidates(lesson, [*kind.grid, {"trees": 1}]):
        assert roc_auc_score(lesson.label, model.predict(lesson.rows)) > 0.55
