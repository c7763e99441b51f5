"""The look-up against a local server that answers as the API's documentation says."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from lead_assets.crm.tables import ACCOUNTS
from lead_assets.identity import wikidata
from lead_assets.identity.names import canonical_names
from lead_assets.identity.wikidata import client
from lead_assets.settings.identity import IdentitySettings
from lead_assets_tests.identity.orgs import describe, people_table


def claim(value, rank="normal", year=None):
    dated = {"P585": [{"datavalue": {"value": {"time": f"+{year}-01-01T00:00:00Z"}}}]}
    made = {"rank": rank, "mainsnak": {"snaktype": "value", "datavalue": {"value": value}}}
    return made | ({"qualifiers": dated} if year else {})


def entity(label, alias=None, **claims):
    aliases = {"ru": [{"language": "ru", "value": alias}]} if alias else {}
    labels = {"en": {"language": "en", "value": label}}
    return {"labels": labels, "aliases": aliases, "claims": claims}


ENTITIES = {
    "Q1": entity(
        "Daisy Works",
        "Ромашка",
        P17=[claim({"id": "Q10"})],
        P452=[{"rank": "normal", "mainsnak": {"snaktype": "somevalue"}}, claim({"id": "Q11"})],
        P1128=[
            claim({"amount": "+100"}, year=2010),
            claim({"amount": "+250"}, year=2020),
            claim({"amount": "+9"}, "deprecated", 2024),
        ],
    ),
    "Q2": entity("Daisy Works"),  # a painting
    "Q3": entity("Daisy Works Finance", P1128=[claim({"amount": "+7"})]),
    "Q4": entity("Apex", P1128=[claim({"amount": "+5"})]),
    "Q5": entity("Apex", P1128=[claim({"amount": "+5000"})]),
    "Q10": entity("Germany"),
    "Q11": entity("software industry"),
}


def answer(query):
    if query["action"] == "wbgetentities":
        return {"entities": {key: ENTITIES[key] for key in query["ids"].split("|")}, "success": 1}
    hits = [
        {"id": key, "match": {"language": term["language"], "text": term["value"]}}
        for key, item in ENTITIES.items()
        for term in [item["labels"]["en"], *item["aliases"].get("ru", [])]
        if term["language"] == query["language"] and term["value"].startswith(query["search"])
    ]
    return {"search": hits, "success": 1}


@pytest.fixture
def service(tmp_path, monkeypatch):
    """Its `faults`, each a status, a body and a Retry-After, are served before any answer."""
    state = SimpleNamespace(requests=[], faults=[], waits=[], cache=tmp_path / "cache")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            query = dict(parse_qsl(urlsplit(self.path).query))
            state.requests.append(query | {"agent": self.headers["User-Agent"]})
            usual = (200, json.dumps(answer(query)), None)
            status, body, wait = state.faults.pop(0) if state.faults else usual
            self.send_response(status)
            if wait:
                self.send_header("Retry-After", str(wait))
            self.end_headers()
            self.wfile.write(body.encode())

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=state.waits.append))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        state.url = f"http://127.0.0.1:{server.server_port}/w/api.php"
        state.settings = {"wikidata_url": state.url, "wikidata_contact": "ops@acme.example"}
        yield state
        server.shutdown()


def employees(service, *names):
    firms = describe([{"company": name} for name in names], cache=service.cache, **service.settings)
    return firms.people["employees"].to_list()


def test_nothing_is_sent_by_default(service):
    describe([{"company": "Daisy Works"}], cache=service.cache, wikidata_url=service.url)
    assert service.requests == []


def test_gaps_are_filled_from_the_one_organisation_of_that_name(service):
    firms = describe([{"company": "Daisy Works Ltd."}], cache=service.cache, **service.settings)
    found = firms.accounts.select("country", "segment", "employees", "size_estimated")
    assert found.rows() == [("DE", "technology", 250, False)]
    assert all(r["maxlag"] == "5" and "ops@acme.example" in r["agent"] for r in service.requests)


def test_namesakes_and_unknown_names_fill_nothing_and_are_asked_once(service):
    assert employees(service, "Apex", "Nonesuch") == [None, None]
    service.requests.clear()
    assert employees(service, "Apex", "Nonesuch") == [None, None]
    assert service.requests == []


def test_junk_and_addresses_are_not_sent(service):
    employees(service, "self", "jo@acme.com")
    assert service.requests == []


def test_a_name_in_another_script_is_matched_by_its_english_name(service):
    people = people_table([{"company": "Ромашка"}, {"company": "Daisy Works"}])
    settings = IdentitySettings(**service.settings)
    names = canonical_names(people, ACCOUNTS.empty(), settings, service.cache)
    assert names["company_id"].n_unique() == 1


def test_a_long_list_is_looked_up_over_several_runs_commonest_first(service, monkeypatch):
    monkeypatch.setattr(wikidata, "_NEW_NAMES_PER_CALL", 1)
    names = ["Daisy Works", "Daisy Works Finance", "Daisy Works Finance"]
    assert employees(service, *names) == [None, 7, 7]
    assert employees(service, *names) == [250, 7, 7]


@pytest.mark.parametrize("fault", [(429, "", 7), (200, '{"error": {"code": "maxlag"}}', 7)])
def test_it_waits_as_long_as_it_is_told_and_tries_again(service, fault):
    service.faults.append(fault)
    assert employees(service, "Daisy Works") == [250]
    assert service.waits[1] >= 7


@pytest.mark.parametrize(
    "fault",
    [
        (429, "", 3600),
        (403, "", None),
        (200, "<html>", None),
        (200, "{}", None),
        (200, '{"error": {"code": "badvalue"}}', None),
    ],
)
def test_a_failure_stops_the_look_up_for_a_while_but_not_the_run(service, fault, monkeypatch):
    service.faults.append(fault)
    assert employees(service, "Daisy Works") == employees(service, "Daisy Works") == [None]
    assert len(service.requests) == 1

    monkeypatch.setattr(wikidata, "time", SimpleNamespace(time=lambda: float("inf")))
    assert employees(service, "Daisy Works") == [250]


def test_a_damaged_cache_is_filled_again(service):
    employees(service, "Daisy Works")
    (service.cache / "wikidata.json").write_text("{")
    assert employees(service, "Daisy Works") == [250]
