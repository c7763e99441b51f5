"""Files that load the scores back into each CRM, by that CRM's own import rules."""

import polars as pl

from lead_assets.crm.mapping import ImportRules
from lead_assets.crm.systems import IMPORTS
from lead_assets.settings import Settings

# Salesforce's, Pardot's and Marketo's text fields hold 255, and a formula gains a `'`.
_MAX_CHARACTERS = 254
# Room for the header, and for the quotes and commas around each cell.
_HEADER_BYTES, _CELL_BYTES = 2_000, 4


def write_back_files(
    lead_list: pl.DataFrame,
    account_list: pl.DataFrame,
    leads: pl.DataFrame,
    accounts: pl.DataFrame,
    settings: Settings,
) -> dict[str, pl.DataFrame]:
    """File name: rows, for each object of each CRM that the drop came from.

    The lists are the exported ones. `leads` and `accounts` are the month's native tables.
    """
    people = leads.select("crm_object", "converted", "account_id", id="lead_id").join(
        lead_list, left_on="id", right_on="lead_id", maintain_order="right"
    )
    # An account takes the score of the buying group that most of its people are in.
    groups = people.group_by("account_id").agg(pl.col("account_key").mode().min())
    companies = (
        accounts.select("crm_object", "account_id", id="account_id")
        .join(groups, on="account_id", how="left", maintain_order="left")
        .join(account_list, on="account_key", how="left", maintain_order="left")
        .with_columns(pl.col("status").fill_null("no_contacts"))
    )
    files = {}
    for rules in IMPORTS:
        records = people if rules.layout.table == "leads" else companies
        records = records.filter(pl.col("crm_object") == rules.layout.title)
        if rules.converted_is_locked:
            records = records.filter(~pl.col("converted").fill_null(False))
        stem = rules.layout.title.lower().replace(" ", "_")
        for number, rows in enumerate(_split(_rows(records, rules, settings), rules), start=1):
            files[f"{stem}.csv" if number == 1 else f"{stem}_{number}.csv"] = rows
    return files


def _rows(records: pl.DataFrame, rules: ImportRules, settings: Settings) -> pl.DataFrame:
    def text(value: pl.Expr) -> pl.Expr:
        line = value.cast(pl.String).str.replace_all(r"\s+", " ").str.head(_MAX_CHARACTERS)
        return line.str.strip_chars().replace("", None)

    def while_scored(value: pl.Expr, withdrawn: str | None) -> pl.Expr:
        return (
            pl.when(pl.col("status") == "scored")
            .then(value)
            .fill_null(pl.lit(withdrawn, pl.String))
        )

    reasons = pl.concat_str("reason_1", "reason_2", "reason_3", separator="; ", ignore_nulls=True)
    score = pl.col("score").cast(pl.Float64).round().cast(pl.Int64).cast(pl.String)
    chance = (pl.col("probability") * 100).round(1).cast(pl.String)
    values = {
        "score": while_scored(score, rules.no_number),
        "tier": while_scored(text(pl.col("tier")), rules.no_text),
        "reasons": while_scored(text(reasons), rules.no_text),
        "next_action": while_scored(text(pl.col("next_action")), rules.no_text),
        "status": pl.col("status"),
        "chance": while_scored(chance, rules.no_number),
        "best_channel": while_scored(text(pl.col("best_channel")), rules.no_text),
    }
    record_id = pl.col("id").str.replace(r"^[^:.]+:", "")  # Without the name of its table.
    return records.filter(record_id.str.contains(rules.id_pattern)).select(
        record_id.alias(rules.id_header),
        *(
            values[name].alias(field.removesuffix(rules.field_suffix) + rules.field_suffix)
            for name, field in settings.write_back_fields
        ),
    )


def _split(rows: pl.DataFrame, rules: ImportRules) -> list[pl.DataFrame]:
    """As many files as the CRM's limit on size calls for."""
    cells = pl.all().fill_null("")
    size = pl.sum_horizontal(cells.str.len_bytes() + cells.str.count_matches('"') + _CELL_BYTES)
    room = rules.max_megabytes * 10**6 - _HEADER_BYTES - rows.width * 4 * _MAX_CHARACTERS
    numbers = rows.select(size.cast(pl.Int64).cum_sum() // room).to_series()
    return [rows.filter(numbers == number) for number in numbers.unique().sort()]
