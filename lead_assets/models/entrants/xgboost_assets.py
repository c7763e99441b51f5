"""XGBoost on the counts, and on individual campaigns, pages and forms."""

from lead_assets.features.plan import Feature
from lead_assets.models.entrants.xgboost_counts import XGBoostCounts
from lead_assets.models.lessons import Lesson
from lead_assets.models.model import Unfit


class XGBoostAssets(XGBoostCounts):
    @classmethod
    def features(cls, lesson: Lesson) -> list[Feature]:
        assets = [feature for feature in lesson.features if feature.family == "asset"]
        if not assets:
            raise Unfit("No activity names a campaign, page or form.")
        return super().features(lesson) + assets
