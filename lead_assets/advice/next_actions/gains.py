"""How much each action would raise each subject's score."""

import numpy as np
import polars as pl

from lead_assets.advice.next_actions.actions import Action
from lead_assets.features.build import EVENT_FAMILIES, features_at
from lead_assets.features.families.colleagues import colleague_features
from lead_assets.features.plan import FeaturePlan
from lead_assets.features.snapshots import SUBJECT_COLUMN
from lead_assets.features.timelines import Timelines
from lead_assets.models.encoding import numbers
from lead_assets.models.scoring import BATCH_ROWS, Champion
from lead_assets.parallel import side_by_side

# Every action is tried on the best-scored subjects, whom sales will work, and on an even sample of
# the rest. Any others take the gains of the sampled subjects who are most like them.
BEST_TRIED, OTHERS_TRIED = 1_000, 1_000
MIN_LOOKALIKES = 10


def gains_of(
    actions: list[Action],
    champion: Champion,
    present: pl.DataFrame,
    best_first: np.ndarray,
    timelines: Timelines,
) -> np.ndarray:
    """A row for each subject and a column for each action, in log-odds or points.

    `best_first` has the positions of those who need advice. The other rows mean nothing.
    """
    rest = best_first[BEST_TRIED:]
    sample = rest[:: max(-(-len(rest) // OTHERS_TRIED), 1)]
    tried = np.sort(np.concatenate([best_first[:BEST_TRIED], sample]))
    exact = _exact_gains(actions, champion, present[tried], timelines)
    gains = np.zeros((len(present), len(actions)))
    if len(tried) < len(best_first):
        gains = _gains_of_lookalikes(champion.tournament.plan, present, tried, exact)
    gains[tried] = exact
    return gains


def _gains_of_lookalikes(
    plan: FeaturePlan, present: pl.DataFrame, tried: np.ndarray, exact: np.ndarray
) -> np.ndarray:
    from sklearn.tree import DecisionTreeRegressor

    names = [feature.name for feature in plan.features if not feature.categorical]

    def traits(rows: pl.DataFrame) -> np.ndarray:
        matrix = numbers(rows, names)
        matrix[np.isnan(matrix)] = -1
        return matrix

    tree = DecisionTreeRegressor(min_samples_leaf=MIN_LOOKALIKES, max_features=0.3, random_state=0)
    tree.fit(traits(present[tried]), exact)
    gains = [tree.predict(traits(rows)) for rows in present.iter_slices(BATCH_ROWS)]
    return np.concatenate(gains).reshape(len(present), -1)


def is_lone_contact(rows: pl.DataFrame, timelines: Timelines) -> np.ndarray:
    keys = timelines.people["history_key"]
    return rows["group_id"].is_in(keys.filter(keys.is_unique()).implode()).to_numpy()


def _exact_gains(
    actions: list[Action], champion: Champion, rows: pl.DataFrame, timelines: Timelines
) -> np.ndarray:
    """Every feature that an action touches is computed again, by the code that training used."""
    plan = champion.tournament.plan
    theirs = timelines.only(SUBJECT_COLUMN[plan.grain], rows["subject_id"])
    # Each lead is imagined alone: what is done for them changes nothing about their colleagues.
    moved = [f for f in EVENT_FAMILIES if (f, plan.grain) != (colleague_features, "lead")]
    now = _level(champion, rows)

    def gain(action: Action) -> np.ndarray:
        if not action.for_lone_contacts:
            return _level(champion, features_at(action.imagine(theirs), plan, rows, moved)) - now
        lone, gains = is_lone_contact(rows, timelines), np.zeros(len(rows))
        accounts = timelines.of_accounts(rows["group_id"].filter(lone))
        imagined = features_at(action.imagine(accounts), plan, rows.filter(lone))
        gains[lone] = _level(champion, imagined) - now[lone]
        return gains

    return np.column_stack(side_by_side(gain, actions))


def _level(champion: Champion, rows: pl.DataFrame) -> np.ndarray:
    output, calibration = champion.predict(rows), champion.tournament.calibration
    return calibration.log_odds(output) if calibration else output
