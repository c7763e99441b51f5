"""Activities: what a person really did, and the messages that emails amount to."""

from datetime import timedelta

import polars as pl

from lead_assets.crm.systems.common import EMAIL_CLICK, EMAIL_OPEN, EMAIL_SENT

# Mail scanners follow every link on delivery. Nobody reads and clicks this fast.
SCANNER_DELAY = timedelta(seconds=10)
# Apple's privacy proxy gives a bare `Mozilla/5.0`.
_MACHINE_AGENT = (
    r"(?i)^mozilla/5\.0$|proxy|bot[/;)]|\bbot\b|crawler|spider|scanner|headless|python|curl/"
    r"|barracuda|proofpoint|mimecast"
)


def with_details(
    activities: pl.DataFrame, details: pl.DataFrame, campaigns: pl.DataFrame
) -> pl.DataFrame:
    """Fills in what other files say about an activity and its campaign."""
    if details.height:
        names = ["occurred_at", "type", "user_agent"]
        known = details.group_by("activity_id").agg(
            pl.col(names).drop_nulls().last(), pl.col("done").min(), pl.col("deleted").max()
        )
        joined = activities.join(known, on="activity_id", how="left", maintain_order="left")
        activities = joined.with_columns(
            *(pl.coalesce(name, f"{name}_right") for name in (*names, "done")),
            deleted=pl.max_horizontal("deleted", "deleted_right"),
        )[activities.columns]
    if not activities["campaign_id"].count():
        return activities

    def of_campaign(name: str) -> pl.Expr:
        ids = campaigns["campaign_id"]
        return pl.col("campaign_id").replace_strict(ids, campaigns[name], default=None)

    return activities.with_columns(
        asset=pl.coalesce("asset", of_campaign("name"), "campaign_id"),
        type=pl.coalesce(
            pl.when("named_by_campaign").then(of_campaign("type") + " response"), "type"
        ),
    )


def by_machines(activities: pl.DataFrame) -> pl.Series:
    """Which activities the vendor's flag, the user agent or their speed put down to a machine."""
    flagged = activities.select(
        pl.any_horizontal(
            "by_machine", pl.col("user_agent").str.contains(_MACHINE_AGENT)
        ).fill_null(False)
        & (pl.col("type") != EMAIL_SENT)
    ).to_series()
    if not (activities["type"] == EMAIL_SENT).any():
        return flagged
    at, sent = pl.col("occurred_at"), pl.col("sent_at")
    # Times that are rounded to the minute or the day cannot show seconds.
    is_exact = (at.dt.second() != 0) | (sent.dt.second() != 0)
    reactions = _after_sends(activities, [EMAIL_OPEN, EMAIL_CLICK])
    hasty = reactions.filter(at - sent <= SCANNER_DELAY, is_exact)
    return flagged.scatter(hasty["row"], True)


def email_messages(activities: pl.DataFrame) -> pl.DataFrame:
    """A message for each send, clicked if a click on that mailing follows before the next."""
    clicks = (
        _after_sends(activities, [EMAIL_CLICK])
        .group_by("send")
        .agg(clicked_at=pl.col("occurred_at").min())
    )
    return (
        activities.with_row_index("send")
        .filter(pl.col("type") == EMAIL_SENT, pl.col("lead_id").is_not_null())
        .join(clicks, on="send", how="left", maintain_order="left")
        .select(
            "lead_id",
            "clicked_at",
            sent_at="occurred_at",
            channel=pl.lit("email"),
            campaign="asset",
            clicks=pl.col("clicked_at").is_not_null().cast(pl.Int64),
        )
    )


def _after_sends(activities: pl.DataFrame, types: list[str]) -> pl.DataFrame:
    """Activities of these types, each with the row and time of the send that it answers."""
    emails = (
        activities.with_row_index("row")
        .filter(pl.col("type").is_in([EMAIL_SENT, *types]))
        .select("row", "lead_id", "occurred_at", "type", pl.col("mailing").fill_null(""))
        .sort("occurred_at", "row")
    )
    is_send = pl.col("type") == EMAIL_SENT
    sends = emails.filter(is_send).select("lead_id", "mailing", send="row", sent_at="occurred_at")
    return emails.filter(~is_send).join_asof(
        sends,
        left_on="occurred_at",
        right_on="sent_at",
        by=["lead_id", "mailing"],
        coalesce=False,
        check_sortedness=False,
    )
