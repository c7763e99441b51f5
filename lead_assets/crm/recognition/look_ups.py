"""A table of products, teams or statuses lends its columns to the rows that name its rows."""

from lead_assets.crm.cells.stages import stages_of
from lead_assets.crm.recognition.hints import SOMEONE_ELSE
from lead_assets.crm.recognition.links import Link, best_link, rows_named
from lead_assets.crm.recognition.reading import LOOK_UP, Reading, of_table
from lead_assets.crm.recognition.survey import Survey
from lead_assets.crm.systems import native
from lead_assets.crm.withholding import reason_to_withhold
from lead_assets.settings import Settings

_BORROWERS = ("leads", "accounts", "opportunities", "activities")


def lend_columns(survey: Survey, look_up: Reading) -> None:
    about_people = survey.link_to(look_up, "leads")
    if about_people and about_people.is_clear and about_people.key.kind != "text":
        return
    if "won" in stages_of(look_up.sheet.headers, {}).values():  # It is a summary of outcomes.
        return
    for borrower in of_table(survey.readings, *_BORROWERS):
        coded = filter(None, map(borrower.column_of, ("status", "stage", "type", "source")))
        columns = [*borrower.unused, *(coded if borrower.is_native else ())]
        link = best_link(
            [each for each in columns if each.position not in borrower.lent], [look_up]
        )
        if link and _is_look_up(link):
            look_up.role = LOOK_UP
            _lend(link, borrower, survey.settings)


def lend_statuses(survey: Survey) -> None:
    """Where sales works on companies, an account's status is that of its people."""
    for accounts in of_table(survey.readings, "accounts"):
        status, key = accounts.column_of("people_status"), accounts.key
        if not (status and key):
            continue
        for people in survey.people:
            if account := people.column_of("account_id"):
                at = people.put(status.cells.gather(rows_named(account.cells, key)))
                people.positions.setdefault("status", []).append(at)


def _is_look_up(link: Link) -> bool:
    """A link that only some rows have, each to a row of its own, is more like an outcome."""
    is_shared = not link.column.is_nearly_unique or link.column.fill == 1
    is_key = link.key.is_unique and (link.key.position == 0 or link.key.is_named_as_id)
    return link.is_clear and is_shared and is_key and len(link.target.columns) > 1


def _lend(link: Link, borrower: Reading, settings: Settings) -> None:
    def is_withheld(header: str) -> bool:
        is_label = header.lower() == "name"
        return not is_label and bool(reason_to_withhold(header, native.BY_TABLE["leads"], settings))

    through = link.column
    lent = [
        column
        for column in link.target.columns
        if column is not link.key
        and column.kind in ("text", "number", "code")
        and not (is_withheld(through.header) or is_withheld(column.header) or column.is_named_as_id)
    ]
    if through.says(SOMEONE_ELSE) or link.target.own_addresses:
        # Its rows are people. They lend what groups them, such as a team, and nothing of their own.
        lent = [each for each in lent if each.kind == "text" and not each.is_nearly_unique]
    rows = rows_named(through.cells, link.key)
    link.target.evidence.append(f"{through.header} in {borrower.name} leads to it.")
    is_coded = any(through.position in positions for positions in borrower.positions.values())
    if is_coded and through.kind != "text":  # A status or a type goes by its name, not its code.
        for label in [each for each in lent if each.kind == "text"][:1]:
            borrower.put(label.cells.gather(rows).alias(through.header), through.position)
        return
    for column in lent:
        cells = column.cells.gather(rows).alias(f"{through.header}: {column.header}")
        borrower.lent.add(borrower.put(cells))
    if lent:
        borrower.evidence.append(
            f"{link.target.name} lends {', '.join(each.header for each in lent)} through "
            f"{through.header}, to {rows.count():,} of the {through.cells.count():,} rows with one."
        )
