from lead_assets.identity.tables import ACCOUNT_PROFILES, PERSON_PROFILES
from lead_assets_tests.identity.orgs import describe


def test_an_empty_month_has_empty_profiles():
    firms = describe([])
    assert firms.accounts.equals(ACCOUNT_PROFILES.empty())
    assert firms.people.equals(PERSON_PROFILES.empty())


def test_a_flat_table_with_no_companies_has_blank_profiles():
    firms = describe([{}, {}])
    assert (
        firms.accounts.select("people", "employees", "size_estimated").rows()
        == [(1, None, False)] * 2
    )


def test_an_account_takes_its_commonest_values_and_a_person_keeps_their_own():
    sizes = [50, 50, 900, None]
    firms = describe([{"company": "Acme", "country": "Deutschland", "employees": n} for n in sizes])
    assert firms.accounts.select("people", "employees", "region").rows() == [(4, 50, "Europe")]
    assert firms.people["employees"].to_list() == sizes


def test_a_size_that_nobody_gives_is_the_median_and_is_flagged():
    sizes = {"Acme": 10, "Globex": 30, "Initech": None}
    firms = describe([{"company": name, "employees": size} for name, size in sizes.items()])
    found = firms.accounts.sort("company").select("employees", "size_estimated")
    assert found.rows() == [(10, False), (30, False), (20, True)]


def test_the_reference_fills_gaps_by_domain_before_name_and_overrules_nobody():
    reference = [
        {"name": "Acme Holding", "website": "acme.com", "employees": 70, "industry": "Software"},
        {"name": "Acme", "employees": 5},
        {"name": "Zentrix Logistics GmbH", "employees": 300},
        {"name": "Douglas Orchards", "employees": 8},
    ]
    people = [
        {"company": "Acme", "email": "a@acme.com"},
        {"company": "Acme", "email": "b@acme.com", "employees": 90},
        {"company": "Zentirx Logistics"},
        {"company": "Douglas Landscape"},
    ]
    firms = describe(people, reference=reference)
    assert firms.people["employees"].to_list() == [70, 90, 300, None]
    assert firms.accounts.filter(company="Acme").select("employees", "segment").row(0) == (
        90,
        "technology",
    )


def test_namesakes_in_the_reference_fill_nothing():
    reference = [{"name": "Apex", "employees": 5}, {"name": "Apex", "employees": 5000}]
    assert describe([{"company": "Apex"}], reference=reference).people["employees"].item() is None


def test_an_account_record_describes_its_account_but_not_its_people():
    firms = describe([{"account_id": "001"}], [{"account_id": "001", "revenue": 1e6}])
    assert firms.accounts["revenue"].to_list() == [1e6]
    assert firms.people["revenue"].to_list() == [None]


def test_a_person_has_a_seniority_a_region_and_a_kind_of_address():
    person = {"title": "Geschäftsführerin", "country": "Österreich", "email": "a@gmx.at"}
    found = describe([person]).people.select("seniority", "sub_region", "free_mail")
    assert found.rows() == [("executive", "Western Europe", True)]
