import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lead_assets.serve.entry import NATIVE
from lead_assets.serve.schemas import MAX_ACTIVITIES, MAX_BODY_BYTES
from lead_assets_tests.running import cli
from lead_assets_tests.serve.conftest import client_of, score

SCORE = "/api/orgs/acme/score"
JSON = {"Content-Type": "application/json"}


def post(api, body):
    return api.post(
        SCORE, content=body if isinstance(body, str) else json.dumps(body), headers=JSON
    )


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "fields"),
        ("{", "body"),
        ("[]", "body"),
        ({"title": "CEO"}, "title"),
        ({"lead_id": "nobody"}, "lead_id"),
        ({"lead_id": "2.57E+11"}, "lead_id"),
        ({"fields": {"emplyees": 5}}, "fields.emplyees"),
        ({"fields": {"employees": "lots"}}, "fields.employees"),
        ({"fields": {"employees": True}}, "fields.employees"),
        ({"fields": {"employees": float("nan")}}, "fields.employees"),
        ({"fields": {"employees": 10**400}}, "fields.employees"),
        ({"fields": {"title": ["CEO"]}}, "fields.title"),
        ({"fields": {"title": "x" * 2001}}, "fields.title"),
        ({"fields": {"title": "\ud800"}}, "fields.title"),
        ({"fields": {"title": "CEO", "Job Title": "CTO"}}, "fields.Job Title"),
        ({"fields": {"do_not_call": "perhaps"}}, "fields.do_not_call"),
        ({"fields": {"created_at": "03/04/2024"}}, "fields.created_at"),
        ({"fields": {"created_at": "2199-01-01"}}, "fields.created_at"),
        ({"activities": [{"type": " "}]}, "activities.0.type"),
        ({"activities": [{"type": "a"}, {"type": "a", "value": "?!"}]}, "activities.1.value"),
        ({"activities": [{"type": "a", "occurred_at": "soon"}]}, "activities.0.occurred_at"),
        ({"activities": [{"type": "a"}] * (MAX_ACTIVITIES + 1)}, "activities"),
    ],
)
def test_a_bad_request_names_its_field(api, body, field):
    response = post(api, body)
    assert response.is_client_error
    assert [problem["field"] for problem in response.json()["problems"]] == [field]


CELLS = st.one_of(
    st.text(st.characters(), max_size=8),
    st.floats(),
    st.integers(),
    st.booleans(),
    st.sampled_from(
        ["1e999", "0001-01-01", "9999-12-31", "1/2/03", "N/A", "@", "^.*$", "A0000001"]
    ),
)


@settings(max_examples=100)
@given(
    st.dictionaries(st.sampled_from([*NATIVE, "lead_status", "\ud800", ""]), CELLS, max_size=2),
    st.lists(
        st.fixed_dictionaries({"type": CELLS}, optional={"occurred_at": CELLS, "value": CELLS}),
        max_size=1,
    ),
)
def test_no_request_is_a_server_error(api, fields, activities):
    assert post(api, {"fields": fields, "activities": activities}).status_code in (200, 422)


def test_fields_are_read_as_people_name_and_type_them(api):
    clean = {
        "title": "CEO",
        "employees": 1200,
        "revenue": 5e6,
        "country": "DE",
        "source": "Webinar",
    }
    typed = {"Job Title": " CEO ", "NumberOfEmployees": "1,200", "Annual Revenue": "$5M"}
    typed |= {"COUNTRY": "Germany", "LeadSource": "Webinar", "city": ""}
    assert score(api, fields=typed) == score(api, fields=clean)


def test_what_counts_for_nothing_is_pointed_out(api):
    lead = {"fields": {"converted": True, "First Name": "Jo"}, "activities": [{"type": "pageview"}]}
    unused, unknown = score(api, **lead)["notes"]
    assert unused == "Not used: converted, First Name."
    assert "Did you mean 'page_view'?" in unknown


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused(api, chunked):
    body = b'{"fields": {"title": "CEO"}}' + b" " * MAX_BODY_BYTES
    assert (
        api.post(SCORE, content=iter([body]) if chunked else body, headers=JSON).status_code == 413
    )


def test_an_unknown_org_is_named(api):
    assert "Did you mean 'acme'?" in api.get("/api/orgs/acne").json()["problems"][0]["message"]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("127.0.0.1.a.example", 400),
        ("a.example", 400),
    ],
)
def test_without_a_token_only_loopback_names_are_answered(api, host, status):
    assert api.get("/api/orgs", headers={"Host": host}).status_code == status


def test_with_a_token_every_data_route_needs_it(_served_home):
    client = client_of(_served_home, "s3cret")
    paths = client.get("/openapi.json").json()["paths"]
    assert len(paths) == 3
    for path, (method,) in paths.items():
        for sent, status in ((b"", 401), (b"s3cre", 401), (b"\xe9", 401), (b"s3cret", 200)):
            headers = {"Authorization": b"Bearer " + sent, "Host": "leads.example"}
            lead = {"fields": {"title": "CEO"}}
            response = client.request(method, path.format(org="acme"), json=lead, headers=headers)
            assert response.status_code == status


def test_another_address_is_refused_without_a_token(monkeypatch):
    started = []
    monkeypatch.setattr("uvicorn.run", lambda app, host, **_: started.append(host))
    monkeypatch.setenv("LEAD_ASSETS_TOKEN", " ")
    assert "LEAD_ASSETS_TOKEN" in cli("serve", "--host", "0.0.0.0", succeeds=False)
    cli("serve")
    monkeypatch.setenv("LEAD_ASSETS_TOKEN", "s3cret")
    cli("serve", "--host", "0.0.0.0")
    assert started == ["127.0.0.1", "0.0.0.0"]


def test_a_crms_columns_of_consent_and_bookkeeping_are_accepted(api):
    fields = {"title": "CEO", "EmailBouncedDate": "2025-03-01", "IsDeleted": False}
    assert post(api, {"fields": fields | {"Invalid email address": True}}).status_code == 200
