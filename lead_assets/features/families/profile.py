"""What the records say of a subject, and how old they are."""

import polars as pl

from lead_assets.features.attributes import DERIVED_FROM, label_of
from lead_assets.features.plan import describe
from lead_assets.features.snapshots import Columns, Snapshots
from lead_assets.features.windows import DAY

_SAME_FACT = DERIVED_FROM | {"city": "country"}


def attribute_features(snapshots: Snapshots) -> Columns:
    for attribute in snapshots.vocabulary.attributes:
        name, values = attribute.column, snapshots.attribute(attribute)
        topic, label = f"column:{_SAME_FACT.get(name, name)}", label_of(name)
        if attribute.kind == "date":
            days = (snapshots.moments - values).dt.total_seconds() / DAY
            feature = describe(
                "attribute", topic, f"{label}, in days ago", unit="days_ago", about=name
            )
            yield feature, days.set(days.fill_null(0) <= 0, None)
        else:
            text = attribute.kind == "text"
            yield describe("attribute", topic, label, categorical=text, about=name), values


def age_features(snapshots: Snapshots) -> Columns:
    if not snapshots.vocabulary.dated:
        return
    members, dated = snapshots.members, pl.col("created_at").is_not_null()
    founder = dated & pl.when(dated).then("subject").is_first_distinct()
    says = ("", "", "Created {}" if snapshots.grain == "lead" else "First contact added {}")
    age = describe("age", "age", "Days since created", unit="days_ago", says=says)
    yield age, members.days_since(founder)
    if snapshots.grain == "account":
        label = "Days since the newest contact was added"
        says = ("", "", "Newest contact added {}")
        yield describe("age", "age", label, unit="days_ago", says=says), members.days_since(dated)
