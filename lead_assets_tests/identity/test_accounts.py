from lead_assets_tests.identity.orgs import account_groups, together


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
