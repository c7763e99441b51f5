"""CatBoost on the few numeric features that a floating search keeps, and the categorical ones."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from lead_assets.features.selection import floating_search
from lead_assets.models.encoding import numbers
from lead_assets.models.entrants.catboost_trees import CatBoost
from lead_assets.models.folds import account_hashes
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Params, Unfit

# The search fits hundreds of models.
SEARCH_ROWS = 6000


class CatBoostShortlist(CatBoost):
    wider_grid = []

    @classmethod
    def candidates(cls, lesson: Lesson, grid: list[Params]) -> Iterator[tuple[Params, Self]]:
        """The search runs once, and its result goes on to the later splits as a parameter."""
        sample = lesson.thinned(SEARCH_ROWS)
        names = [feature.name for feature in lesson.selected if not feature.categorical]
        if len(names) < 2:
            raise Unfit("There are too few numeric features to search among.")
        held_out = account_hashes(sample.rows) % 3 == 0
        kept = floating_search(numbers(sample.rows, names), sample.label, held_out)
        shortlist = {"shortlist": [names[column] for column in kept]}
        return super().candidates(lesson, [params | shortlist for params in grid])

    @classmethod
    def fit(cls, lesson: Lesson, params: Params) -> Self:
        kept = [f for f in lesson.features if f.categorical or f.name in params["shortlist"]]
        return super().fit(replace(lesson, selected=kept), {"trees": params["trees"]})
