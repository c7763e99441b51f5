from types import SimpleNamespace

import polars as pl
import pytest

from lead_assets.crm.tables import ACCOUNTS
from lead_assets.identity.accounts import group_accounts
from lead_assets.identity.names import canonical_names
from lead_assets.identity.tables import PEOPLE
from lead_assets.serve.directory import Directory
from lead_assets.settings import Settings

COLUMNS = ["person_id", "email", "company", "country", "city"]
KNOWN = [
    ("koeln", "a@mueller.de", "Müller Bau GmbH", "Germany", "Köln"),
    ("boston", "b@globex.com", "Globex", "US", "Boston"),
    ("paris", "c@globex.com", "Globex", "France", "Paris"),
    ("austin", "d@gmail.com", "Initech", "US", "Austin"),
    ("nobody", "e@gmail.com", "n/a", "US", None),
    ("hooli", "f@hooli.com", "Hooli", "US", None),
]


def people_of(rows):
    people = pl.DataFrame(rows, dict.fromkeys(COLUMNS, pl.String), orient="row")
    return PEOPLE.conform(people.with_columns(lead_ids=pl.concat_list("person_id")))


def published_of(rows):
    people, accounts = people_of(rows), ACCOUNTS.empty()
    names = canonical_names(people, accounts, Settings())
    return SimpleNamespace(
        people=people,
        accounts=accounts,
        canonical_company_names=names,
        account_groups=group_accounts(people, accounts, names, Settings()),
        timelines=SimpleNamespace(kind="funnel"),
    )


@pytest.fixture(scope="module")
def directory():
    return Directory(published_of(KNOWN))


@pytest.mark.parametrize(
    ("entered", "joins"),
    [
        ((None, "MÜLLER BAU", "DE", "Cologne"), "koeln"),
        (("x@mueller.de", None, None, None), "koeln"),
        (("x@eu.globex.com", None, "FR", None), "paris"),
        ((None, "Initech, Inc.", "USA", None), "austin"),
        (("x@hooli.com", "Initech", "US", None), "austin"),
        (("x@globex.com", "Globex", None, None), None),
        (("x@globex.com", "Globex", "Japan", None), None),
        ((None, "Initech", "US", "Denver"), None),
        (("x@hooli.io", "Hooli", "US", None), None),
        (("x@gmail.com", "n/a", "US", None), None),
    ],
)
def test_a_new_lead_joins_the_account_that_a_run_would_put_it_in(directory, entered, joins):
    newcomer = ("the newcomer", *entered)
    found = directory.account_for(people_of([newcomer]).row(0, named=True))
    assert found == (directory.account_of(joins) if joins else None)

    groups = published_of([*KNOWN, newcomer]).account_groups
    theirs = groups.filter(person_id="the newcomer")["account_key"].item()
    colleagues = set(groups.filter(account_key=theirs)["person_id"]) - {"the newcomer"}
    assert joins in colleagues if joins else not colleagues
