"""The entrants, one file each. A model's library is imported only when the model is needed."""

from pkgutil import resolve_name

from lead_assets.errors import InputError, did_you_mean
from lead_assets.models.model import Model

_CLASSES = {
    "hand_set_points": "hand_set_points:HandSetPoints",
    "decayed_score": "decayed_score:DecayedScore",
    "freshness": "freshness:Freshness",
    "logistic_regression": "logistic_regression:LogisticRegression",
    "catboost": "catboost_trees:CatBoost",
    "xgboost": "xgboost_counts:XGBoostCounts",
    "lightgbm": "lightgbm_trees:LightGBM",
}

# These need no outcomes. A cold start takes the first that the data allows.
UNTRAINED = ("hand_set_points", "decayed_score", "freshness")
THOROUGH_ONLY = ("random_forest", "stack")

BLEND = "blend"
# The blend is this weighted mean of log-odds.
BLEND_WEIGHTS = {"logistic_regression": 1.0, "catboost": 1.0, "lightgbm": 1.0}


def model_class(entrant: str) -> type[Model]:
    return resolve_name(f"{__name__}.{_CLASSES[entrant]}")


def entrants(thorough: bool, pinned: str | None) -> list[str]:
    """Those to fit. The blend is made of them, and is not listed."""
    known = [*_CLASSES, BLEND]
    if pinned is not None and pinned not in known:
        raise InputError(
            f"org.yaml: `model: {pinned}` is not an entrant.{did_you_mean(pinned.lower(), known)}"
            f" The entrants are: {', '.join(known)}."
        )
    return [name for name in _CLASSES if thorough or name == pinned or name not in THOROUGH_ONLY]
