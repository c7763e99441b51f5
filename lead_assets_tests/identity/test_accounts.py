from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lead_assets.crm.tables import ACCOUNTS
from lead_assets.identity.overrides import unmatched_entries
from lead_assets.identity.review import account_clusters
from lead_assets.settings.identity import IdentitySettings
from lead_assets_tests.identity.orgs import account_groups, people_table, together


def acme(country=None, city=None, account_id=None, **more):
    return {"company": "Acme", "country": country, "city": city, "account_id": account_id} | more


EIGHT_CONTACTS = [
    acme("US", "Chicago", "001"),
    acme("US", "Wixom"),
    acme("US", "Wixom", "001"),
    acme("US", "Greenville", "002"),
    acme("US", "Springfield", "001"),
    acme("US", "Springfield", "002"),
    acme("US", "Sanford", "003"),
    acme("UK", "Bracknell", "004"),
]


def test_the_papers_eight_contacts_make_three_accounts():
    assert together(account_groups(EIGHT_CONTACTS)) == [[1, 2, 3, 4, 5, 6], [7], [8]]


def test_people_of_whom_nothing_is_known_are_each_alone():
    groups = account_groups([{}, {}])
    assert together(groups) == [[1], [2]]
    assert groups["rule"].to_list() == ["alone", "alone"]


def test_a_link_that_a_conversion_made_is_not_in_the_history():
    people = [acme("US", "Wixom", "001"), acme("US", "Troy", "001", account_from_conversion=True)]
    groups = account_groups(people)
    assert together(groups) == [[1, 2]]
    assert together(groups, "history_key") == [[1], [2]]


@pytest.mark.parametrize(
    "places",
    [
        [("USA", "St. Louis"), ("U.S.", "Saint Louis, MO"), ("Vereinigte Staaten", "st louis")],
        [("Germany", "München"), ("DE", "Munchen"), ("Deutschland", "Munich")],
        [("NA", "Windhoek"), ("Namibia", "Windhoek"), ("NAM", "WINDHOEK")],
    ],
)
def test_spellings_of_one_place_agree(places):
    groups = account_groups([acme(*place, account_id=str(n)) for n, place in enumerate(places)])
    assert together(groups) == [[1, 2, 3]]
    assert set(groups["rule"]) == {"name and place"}


@pytest.mark.parametrize("company", [None, "n/a", "self", "student", "test", "gmail.com"])
def test_junk_names_and_free_mail_are_never_a_reason_to_group(company):
    people = [acme("US", "Troy", company=company, email=f"{n}@gmail.com") for n in "ab"]
    assert together(account_groups(people)) == [[1], [2]]


def test_a_company_domain_joins_people_within_a_country():
    people = [
        acme("US", "Troy", email="a@acme.com"),
        {"country": "US", "city": "Reno", "email": "b@mail.acme.com"},
        {"country": "US", "email": "c@gmail.com", "website": "https://www.acme.com/about"},
        acme("DE", "Bonn", email="d@acme.com"),
    ]
    groups = account_groups(people)
    assert together(groups) == [[1, 2, 3], [4]]
    assert groups["rule"].to_list() == ["domain"] * 3 + ["alone"]


def test_a_domain_that_many_companies_use_joins_none_of_them():
    names = ["Acme", "Initech", "Globex"]
    people = [{"company": name, "email": f"{name}@valleynet.org"} for name in names]
    assert together(account_groups(people)) == [[1], [2], [3]]


@pytest.mark.parametrize("clients_domain", ["acme.com", "gmail.com"])
def test_a_consultant_does_not_join_their_agency_to_its_client(clients_domain):
    people = [acme("US", "Troy", email=f"{n}@{clients_domain}") for n in "ab"]
    people += [acme("US", "Reno", company="Globex", email=f"{n}@globex.com") for n in "cd"]
    people += [acme("US", "Troy", email="e@globex.com")]
    assert together(account_groups(people)) == [[1, 2, 5], [3, 4]]


def test_a_domain_does_not_merge_different_crm_accounts():
    people = [row | {"email": f"{n}@acme.com"} for n, row in enumerate(EIGHT_CONTACTS)]
    assert together(account_groups(people)) == [[1, 2, 3, 4, 5, 6], [7], [8]]


@pytest.mark.parametrize("blank", [acme("US"), acme(None, "Troy"), acme()])
def test_a_blank_joins_the_only_place_that_it_can_be(blank):
    assert together(account_groups([acme("US", "Troy"), blank])) == [[1, 2]]


@pytest.mark.parametrize(
    "people",
    [
        [acme("US", "Troy"), acme("US", "Reno"), acme("US")],
        [acme("US", "Cambridge"), acme("UK", "Cambridge"), acme(None, "Cambridge")],
        [acme("US", email="a@acme.com"), acme("UK", email="b@acme.com"), acme(email="c@acme.com")],
    ],
)
def test_a_blank_never_bridges_two_places(people):
    assert together(account_groups(people)) == [[1], [2], [3]]


def test_namesakes_with_no_place_stay_apart_if_their_domains_differ():
    people = [acme(email="a@acme.com"), acme(email="b@acme-tools.io")]
    assert together(account_groups(people)) == [[1], [2]]


def test_an_account_record_draws_in_leads_and_names_its_contacts():
    record = {"account_id": "001", "name": "Acme Inc", "website": "acme.com", "country": "US"}
    people = [{"account_id": "001"}, {"email": "b@acme.com"}, acme("US", "Troy")]
    groups = account_groups(people, [record])
    assert groups["account_key"].n_unique() == 1
    assert groups["company"][0] in ("Acme", "Acme Inc")
    assert groups["person_id"].to_list() == ["1", "2", "3", None]


def test_an_account_called_unknown_joins_nobody():
    people = [acme(account_id="001"), {"company": "Globex", "account_id": "001"}]
    groups = account_groups(people, [{"account_id": "001", "name": "Unknown"}])
    assert together(groups) == [[1], [2]]


def test_a_contact_who_changed_jobs_does_not_join_both_employers():
    people = [acme("US", "Troy", "001", company="Globex"), acme("US", "Troy", company="Globex")]
    groups = account_groups(people, [{"account_id": "001", "name": "Acme"}])
    assert together(groups) == [[1], [2]]


def test_ids_that_only_converters_have_are_taken_for_conversions():
    converters = [acme("US", city, "001", converted=True) for city in ("Troy", "Reno")]
    groups = account_groups([*converters, {"converted": False}])
    assert together(groups) == [[1, 2], [3]]
    assert together(groups, "history_key") == [[1], [2], [3]]


def test_an_account_record_that_a_conversion_made_links_nobody_in_the_history():
    record = {"account_id": "001", "name": "Acme", "website": "acme.com", "country": "US"}
    people = [acme("US", "Troy", "001", account_from_conversion=True), {"email": "b@acme.com"}]
    groups = account_groups(people, [record])
    assert together(groups) == [[1, 2]]
    converter, colleague, of_record = groups["history_key"]
    assert of_record == converter != colleague


def test_a_key_stays_as_the_group_grows_and_shows_nothing_of_its_members():
    founder = acme("US", "Troy", person_id="zoe@acme.com", created_at=datetime(2024, 1, 1))
    newcomer = acme("US", "Troy", "001", company="ACME Corp", created_at=datetime(2024, 2, 1))
    (key,) = account_groups([founder])["account_key"]
    later = account_groups([newcomer, founder], [{"account_id": "001", "name": "Acme"}])
    assert set(later["account_key"]) == {key}
    assert "zoe" not in key


@pytest.mark.parametrize("entries", [["Acme Inc.", "globex.com"], ["1", "002"]])
def test_settings_can_force_a_merge(entries):
    people = [acme("US", "Troy"), {"account_id": "002", "email": "b@globex.com"}, {}]
    groups = account_groups(people, merge_accounts=[entries])
    assert together(groups) == [[1, 2], [3]]
    assert groups["rule"].to_list() == ["org.yaml", "org.yaml", "alone"]


@pytest.mark.parametrize("entries", [["Acme Group"], ["2"], ["002"], ["eu-acme.com"]])
def test_settings_can_force_a_split(entries):
    other = acme("US", "Troy", "002", company="Acme Group Ltd", email="b@eu-acme.com")
    people = [acme("US", "Troy", "001"), other]
    assert together(account_groups(people)) == [[1, 2]]
    assert together(account_groups(people, split_accounts=entries)) == [[1], [2]]


def test_an_override_that_matches_nothing_is_reported():
    settings = IdentitySettings(merge_accounts=[["Acme Inc", "Acne"]], split_accounts=["1", "x.io"])
    people = people_table([acme("US", "Troy")])
    assert unmatched_entries(people, ACCOUNTS.empty(), settings) == ["Acne", "x.io"]


def test_the_review_shows_what_an_account_is_made_of():
    clusters = account_clusters(account_groups(EIGHT_CONTACTS))
    assert clusters.select("named", "people", "crm_accounts").rows() == [("Acme", 6, 2)]


_PERSON = st.fixed_dictionaries(
    {
        "company": st.sampled_from([None, "Acme", "Globex"]),
        "country": st.sampled_from([None, "US", "DE"]),
        "city": st.sampled_from([None, "Troy", "Bonn"]),
        "email": st.sampled_from([None, "a@acme.com", "b@globex.com"]),
    }
)


@settings(max_examples=25)
@given(st.lists(_PERSON, max_size=10))
def test_without_crm_ids_no_account_spans_two_countries(people):
    groups = together(account_groups(people))
    assert sorted(n for group in groups for n in group) == list(range(1, len(people) + 1))
    for group in groups:
        assert len({people[n - 1]["country"] for n in group} - {None}) <= 1
