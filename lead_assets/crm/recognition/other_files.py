"""Deals, accounts and logs that their headers did not give away."""

from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.by_headers import native_match, stem_of
from lead_assets.crm.recognition.links import is_about
from lead_assets.crm.recognition.reading import Finding, Reading
from lead_assets.crm.recognition.status_columns import is_status, stages_in
from lead_assets.crm.recognition.survey import Survey


def settle_deals(survey: Survey, reading: Reading) -> None:
    if survey.has_crm_table("opportunities"):
        return
    settings = survey.settings
    is_marked = survey.people and native_match(reading.sheet, "opportunities", settings).is_marked
    has_key = any(
        is_about(each, "opportunities") and each.is_named_as_id and each.is_nearly_unique
        for each in reading.columns
    )
    is_named = is_marked or has_key or reading.is_called(hints.DEAL_FILES)
    endings = [
        column
        for column in reading.columns
        if is_status(column, settings) and {"won", "lost"} <= set(stages_in(column, settings))
    ]
    # Payments succeed and fail too, but are no deals.
    if not (is_named or (endings and not reading.is_called(hints.CONVERSION_FILES))):
        return
    fields = survey.fields(reading, "opportunities")
    clear = {name for name, each in fields.items() if each.is_clear}
    if (fields.keys() - clear) & {"lead_id", "created_at"}:
        return
    has_party = bool(clear & {"lead_id", "email", "account_id"})
    answers = (fields[name].columns[0] for name in clear & {"stage", "won"})
    has_outcome = any(each.is_flag or each.is_choice for each in answers)
    is_dated = "created_at" in clear and (has_party or "opportunity_id" in clear)
    is_whole = clear >= {"opportunity_id", "created_at"} and clear & {"amount", "closed_at"}
    if is_named and (has_outcome or is_dated):
        survey.read_as(
            reading, "opportunities", "it or its key is named so, and it has dates or stages"
        )
    elif endings and has_party and is_whole:
        survey.read_as(reading, "opportunities", f"{endings[0].header} says won and lost")


def settle_accounts(survey: Survey, reading: Reading) -> None:
    if survey.has_crm_table("accounts"):
        return
    about = survey.link_to(reading, "leads")
    if about and about.is_clear and about.key is about.target.key:
        return
    link = survey.link_from(reading, "leads", "opportunities")
    is_named = reading.is_called(hints.ACCOUNT_FILES)
    if link and link.is_clear and not link.column.says(hints.SOMEONE_ELSE):
        has_sites = any(c.kind == "website" and c.is_nearly_unique for c in reading.columns)
        is_own_key = link.key.is_unique and (link.key.position == 0 or not survey.has_crm_people)
        if is_named or (is_own_key and (has_sites or is_about(link.column, "accounts"))):
            why = f"{link.column.header} in {link.column.file} leads to it"
            survey.read_as(reading, "accounts", why)
    elif is_named and survey.fields(reading, "accounts").keys() >= {"account_id", "name"}:
        survey.read_as(reading, "accounts", "its name says so, and it has a key")


def settle_statuses(survey: Survey, reading: Reading) -> None:
    """A file with no id of its own, that gives each of the people a status."""
    link = survey.link_to(reading, "leads")
    if link and link.is_clear and link.column.is_unique and link.key is link.target.key:
        keys = [each for each in reading.columns if each.kind == "code" and each.is_unique]
        if keys in ([], [link.column]) and any(
            is_status(c, survey.settings) for c in reading.columns
        ):
            survey.read_as(reading, "leads", f"it gives the status of those in {link.target.name}")
            reading.adopt({"lead_id": Finding([link.column], link.why)})


def settle_log(survey: Survey, reading: Reading) -> None:
    for table in ("messages", "activities"):
        match = native_match(reading.sheet, table, survey.settings)
        is_named = table == "activities" and reading.is_called(hints.ACTIVITY_FILES)
        if is_named or match.is_marked or stem_of(reading.sheet) == table:
            found = survey.fields(reading, table)
            clear = {name for name, each in found.items() if each.is_clear}
            if not match.layout.missing(clear | ({"type"} - found.keys())):
                survey.read_as(
                    reading, table, "its name or a header says so, and it has who and when"
                )
                return
