"""The entrants, one file each. A model's library is imported only when the model is needed."""

from pkgutil import resolve_name

from lead_assets.errors import InputError, did_you_mean
from lead_assets.models.model import Model
from lead_assets.models.result import Part

_CLASSES = {
    "hand_set_points": "hand_set_points:HandSetPoints",
    "decayed_score": "decayed_score:DecayedScore",
    "freshness": "freshness:Freshness",
    "logistic_regression": "logistic_regression:LogisticRegression",
    "scorecard": "scorecard:Scorecard",
    "catboost": "catboost_trees:CatBoost",
    "lightgbm": "lightgbm_trees:LightGBM",
    "xgboost": "xgboost_counts:XGBoostCounts",
    "xgboost_assets": "xgboost_assets:XGBoostAssets",
    "xgboost_ranker": "xgboost_ranker:XGBoostRanker",
    "catboost_shortlist": "catboost_shortlist:CatBoostShortlist",
    "random_forest": "random_forest:RandomForest",
    "stack": "stack:Stack",
}

# These need no outcomes. A cold start takes the first that the data allows.
UNTRAINED = ("hand_set_points", "decayed_score", "freshness")
THOROUGH_ONLY = ("catboost_shortlist", "random_forest", "stack")

SCORECARD = "scorecard"

# A weighted mean of log-odds. It starts from these weights, and held-out rows move them.
BLEND = "blend"
BLEND_WEIGHTS = {"logistic_regression": 0.25, "catboost": 0.25, "lightgbm": 0.5}


def model_class(entrant: str) -> type[Model]:
    return resolve_name(f"{__name__}.{_CLASSES[entrant]}")


def load_part(part: Part) -> Model:
    return model_class(part.entrant).model_validate_json(part.state)


def entrants(thorough: bool, pinned: str | None) -> list[str]:
    """Those to fit. The blend is made of them, and is not listed."""
    known = [*_CLASSES, BLEND]
    if pinned is not None and pinned not in known:
        raise InputError(
            f"org.yaml: `model: {pinned}` is not an entrant.{did_you_mean(pinned.lower(), known)}"
            f" The entrants are: {', '.join(known)}."
        )
    return [name for name in _CLASSES if thorough or name == pinned or name not in THOROUGH_ONLY]
