"""Refusals that reach a record from elsewhere: a log, a list, or a record with its address."""

import polars as pl

from lead_assets.crm.addresses import usable_address
from lead_assets.crm.cells.refusals import channels_named, sense_of
from lead_assets.crm.extraction.part import Part
from lead_assets.crm.headers import plain_words
from lead_assets.crm.staging import OPT_OUTS
from lead_assets.schema import FLAG, TEXT, TIME

_REFUSALS = {"lead_id": TEXT, "email": TEXT, "at": TIME, **dict.fromkeys(OPT_OUTS, FLAG)}
# The end of a number is the same with or without its country's code.
_LOCAL_DIGITS, _FEWEST_DIGITS = 9, 7
_RETURN = r"(?i)^(e.?mail.)?re.?subscri"
_REACTION = r"(?i)e.?mail.?(open|click|repl)|(open|click)\w*.e.?mail"


def gather_refusals(staged: dict[str, pl.DataFrame], parts: list[Part]) -> pl.DataFrame:
    """Every refusal that is not on a record that was kept."""
    listed = staged["opt_outs"]
    # A row that is set aside for another cell's sake still refuses what it refuses.
    set_aside = [
        part.rows.drop_nulls("fault")
        for part in parts
        if part.layout.table == "leads" and part.rows["fault"].count()
    ]
    refusals = [_logged_refusals(staged["activities"])]
    refusals += [
        rows.select("lead_id", "email", *OPT_OUTS)
        for rows in (listed, staged["conversions"], *set_aside)
    ]
    if listed["phone"].count():
        refusals.append(_refusals_by_phone(staged["leads"], listed))
    return pl.concat(refusals, how="diagonal")


def _logged_refusals(activities: pl.DataFrame) -> pl.DataFrame:
    """Unsubscribes and complaints, with their times; and bounces with no sign of life since,
    which no later edit of a record takes back."""
    kinds = activities["type"].drop_nulls().unique()
    bounces = [k for k in kinds if "bounce" in plain_words(k) and "soft" not in plain_words(k)]
    bounces = [
        k
        for k in bounces
        if "mail" in k.lower() or plain_words(k).split()[0] in ("hard", "bounce", "bounced")
    ]
    refusals = {
        k: channels_named(k) for k in kinds if sense_of(k) == "refuses" and k not in bounces
    }
    if not (bounces or refusals):
        return pl.DataFrame(schema=_REFUSALS)
    kind, at = pl.col("type"), pl.col("occurred_at")
    reactions = kinds.filter(kinds.str.contains(_REACTION)).to_list()
    returns = kinds.filter(kinds.str.contains(_RETURN)).to_list()
    log = activities.filter(kind.is_in([*bounces, *refusals, *reactions, *returns]))

    def is_last(after: list[str]) -> pl.Expr:
        later = at.filter(kind.is_in(after)).max().over(pl.coalesce("lead_id", "email"))
        return (at >= later).fill_null(True)

    of_email = [k for k in refusals if refusals[k] == ["email_opt_out"]]
    stands = (kind.is_in(bounces) & is_last(reactions)) | (
        kind.is_in(list(refusals)) & (~kind.is_in(of_email) | is_last(returns))
    )
    refusals |= {bounce: ["email_opt_out"] for bounce in bounces}
    return log.filter(stands).select(
        "lead_id",
        "email",
        at=pl.when(~kind.is_in(bounces)).then(at),
        **{n: kind.is_in([k for k in refusals if n in refusals[k]]) for n in OPT_OUTS},
    )


def _refusals_by_phone(records: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    """The listed refusals, under the id of each record that has their number."""

    def ending(name: str) -> pl.Expr:
        digits = pl.col(name).str.replace_all(r"\D", "")
        return (
            pl.when(digits.str.len_chars() >= _FEWEST_DIGITS)
            .then(digits.str.tail(_LOCAL_DIGITS))
            .alias("phone")
        )

    numbers = pl.concat(records.select("lead_id", ending(name)) for name in ("phone_1", "phone_2"))
    return listed.select(ending("phone"), *OPT_OUTS).join(numbers, on="phone").drop("phone")


def with_refusals(leads: pl.DataFrame, refusals: pl.DataFrame) -> pl.DataFrame:
    """A refusal stands, unless the record permits the channel and was changed after it."""
    if refusals.is_empty():
        return leads
    for name in OPT_OUTS:
        refused = refusals.filter(name)
        for key in ("lead_id", "email"):
            if not refused[key].count():
                continue
            is_dated = ~pl.col("at").has_nulls()
            latest = refused.group_by(key).agg(pl.when(is_dated).then(pl.col("at").max()))
            latest = latest.filter(
                (usable_address(pl.col(key)) if key == "email" else pl.col(key)).is_not_null()
            )
            stands = pl.col(key).is_in(latest[key].implode())
            if latest["at"].count():
                at = pl.col(key).replace_strict(latest[key], latest["at"], default=None)
                stands &= ~(~pl.col(name) & (pl.col("modified_at") > at)).fill_null(False)
            leads = leads.with_columns(pl.when(stands).then(True).otherwise(name).alias(name))
    return leads


def refusals_by_address(records: pl.DataFrame, shared: list[str]) -> pl.DataFrame:
    """What one record refuses, every record with its address does, also in a flat table. Of
    different people with one address, that holds only for email."""
    is_own = ~pl.col("email").is_in(shared)
    return records.filter(pl.any_horizontal(OPT_OUTS)).select(
        "email", "email_opt_out", pl.col("sms_opt_out", "do_not_call") & is_own
    )
