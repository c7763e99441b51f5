"""A sheet's own key, its addresses, and its links to other tables."""

from lead_assets.crm.recognition import hints
from lead_assets.crm.recognition.columns import FEW_ROWS, Column
from lead_assets.crm.recognition.fields.finder import Finder
from lead_assets.crm.recognition.links import best_link, has_any_id, is_about
from lead_assets.crm.recognition.reading import of_table
from lead_assets.crm.staging import KEYS


def find_key(finder: Finder) -> None:
    name = KEYS[finder.table]
    if not finder.lacks(name):
        return
    unique = [each for each in finder.free() if _may_be_key(finder, each)]
    for other in finder.others if unique else ():
        columns = [column] if (column := other.column_of(name)) else other.unused
        is_sibling = other.table == finder.table or other.is_shaped_like(finder.reading)
        link = None if is_sibling else best_link(columns, [finder.reading])
        if link and link.is_clear and link.key in unique and _is_id(finder, link.key, True):
            finder.take(name, [link.key], f"it is unique, and {other.name} refers to it")
            return
    ids = sorted(
        (each for each in unique if _is_id(finder, each)), key=lambda each: not each.is_named_as_id
    )
    finder.take(name, ids[:1], "it is unique")


def find_address(finder: Finder) -> None:
    addresses = [
        column
        for column in finder.free(hints.SOMEONE_ELSE)
        if column.kind == "address" and column.is_nearly_unique
    ]
    finder.take("email", sorted(addresses, key=lambda c: -c.fill)[:1], "it holds addresses")


def find_links(finder: Finder) -> None:
    if finder.table != "leads" and not _names_people(finder):
        columns = finder.free(hints.SOMEONE_ELSE)
        columns = [c for c in columns if is_about(c, "leads") or not is_about(c, "opportunities")]
        link = best_link(columns, of_table(finder.others, "leads"))
        if link and (link.is_clear or "lead_id" not in finder.held):
            name = "email" if link.column.kind == "address" else "lead_id"
            finder.held.pop(name, None)
            finder.take(name, [link.column], link.why, link.is_clear)
    for name, table in (("account_id", "accounts"), ("opportunity_id", "opportunities")):
        if table != finder.table and finder.lacks(name):
            # A company's name finds its account by the rules for names, and not as a link.
            is_person = finder.table == "leads"
            columns = [
                column
                for column in finder.free(hints.SOMEONE_ELSE)
                if not (is_person and hints.describes(column.header, "company"))
            ]
            if link := best_link(columns, of_table(finder.others, table)):
                finder.take(name, [link.column], link.why, link.is_clear)


def _may_be_key(finder: Finder, column: Column) -> bool:
    is_secret = finder.table == "leads" and finder.is_withheld(column)
    return column.may_be_id and column.kind != "address" and not is_secret and column.is_unique


def _is_id(finder: Finder, column: Column, is_referred_to: bool = False) -> bool:
    if column.kind in ("text", "website"):  # A person's name is no id, but a company's may be.
        is_company = finder.table == "accounts" and (is_referred_to or column.position == 0)
        return is_company or (column.is_named_as_id and not column.values.str.contains(" ").any())
    if is_referred_to:
        return True
    if column.says(hints.NOT_ID) or (column.is_counter and not column.says(r"\w*id$")):
        return False
    if column.is_named_as_id:
        return True
    has_letters = column.values.str.contains(r"\pL").all()
    return has_letters and (column.position == 0 or len(column.cells) >= FEW_ROWS)


def _names_people(finder: Finder) -> bool:
    """A header can mislead: in some CRMs a lead is a company."""
    if "email" in finder.held:
        return True
    ids = finder.held.get("lead_id")
    if not ids or not ids[0].fill:
        return ids is not None
    return any(has_any_id(people, ids[0]) for people in of_table(finder.others, "leads"))
