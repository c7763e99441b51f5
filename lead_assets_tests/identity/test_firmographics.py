import pytest

from lead_assets.crm.tables import ACCOUNTS, COMPANY_REFERENCE
from lead_assets.identity.firmographics import describe_firms
from lead_assets.identity.tables import ACCOUNT_PROFILES, PERSON_PROFILES
from lead_assets.settings.identity import IdentitySettings
from lead_assets_tests.identity.orgs import account_groups, people_table, table


@pytest.fixture
def describe(tmp_path):
    def run(people, accounts=(), reference=(), **settings):
        return describe_firms(
            people_table(people),
            table(ACCOUNTS, accounts),
            account_groups(people, accounts),
            table(COMPANY_REFERENCE, reference),
            IdentitySettings(**settings),
            tmp_path / "cache",
        )

    return run


def test_an_empty_month_has_empty_profiles(describe):
    firms = describe([])
    assert firms.accounts.equals(ACCOUNT_PROFILES.empty())
    assert firms.people.equals(PERSON_PROFILES.empty())


def test_a_flat_table_with_no_companies_has_blank_profiles(describe):
    firms = describe([{}, {}])
    assert (
        firms.accounts.select("people", "employees", "size_estimated").rows()
        == [(1, None, False)] * 2
    )


def test_an_account_takes_its_commonest_values_and_a_person_keeps_their_own(describe):
    sizes = [50, 50, 900, None]
    firms = describe([{"company": "Acme", "country": "Deutschland", "employees": n} for n in sizes])
    assert firms.accounts.select("people", "employees", "region").rows() == [(4, 50, "Europe")]
    assert firms.people["employees"].to_list() == sizes
