"""Finding one company in Wikidata, and reading its statements."""

import re
from typing import Any

import polars as pl

from lead_assets.identity.names.cleaning import clean_names, without_legal_form
from lead_assets.identity.wikidata.client import Client

Entity = dict[str, Any]

_COUNTRY, _INDUSTRY, _EMPLOYEES, _POINT_IN_TIME = "P17", "P452", "P1128", "P585"
# With a legal form or a headquarters, these tell an organisation from a fruit or a river.
_OF_ORGANISATIONS = {_INDUSTRY, _EMPLOYEES, "P1454", "P159"}

# The language to search in, by a name's script. Kana comes before Han, which Japanese also uses.
_LANGUAGES = {
    "ja": "[\u3040-\u30ff]",
    "zh": "[\u4e00-\u9fff]",
    "ko": "[\uac00-\ud7af]",
    "ru": "[\u0400-\u04ff]",
    "el": "[\u0370-\u03ff]",
    "he": "[\u0590-\u05ff]",
    "ar": "[\u0600-\u06ff]",
    "hi": "[\u0900-\u097f]",
    "th": "[\u0e00-\u0e7f]",
}


def find_company(client: Client, name: str) -> dict[str, Any]:
    """The facts of the one organisation that is called `name`. None or several give no facts.

    Revenue is left out, because its currency need not be the org's.
    """
    language = next((code for code, script in _LANGUAGES.items() if re.search(script, name)), "en")
    hits = client.ask(
        "wbsearchentities", search=without_legal_form(name), language=language, type="item"
    )["search"]
    # The search also returns whatever begins with the name.
    wanted, *found = clean_names(pl.Series([name, *(hit["match"]["text"] for hit in hits)]))["core"]
    ids = [hit["id"] for hit, core in zip(hits, found, strict=True) if core == wanted]
    organisations = [
        entity
        for entity in _entities(client, ids, "labels|claims").values()
        if _OF_ORGANISATIONS.intersection(entity.get("claims", ()))
    ]
    if len(organisations) != 1:
        return {}
    (company,) = organisations
    items = {
        fact: value["id"]
        for fact, statement in (("country", _COUNTRY), ("industry", _INDUSTRY))
        if (value := _best_value(company, statement))
    }
    labelled = _entities(client, list(items.values()), "labels")
    employees = _best_value(company, _EMPLOYEES)
    return {
        "english_name": _label(company),
        "employees": float(employees["amount"]) if employees else None,
        **{fact: _label(labelled.get(item, {})) for fact, item in items.items()},
    }


def _entities(client: Client, ids: list[str], parts: str) -> dict[str, Entity]:
    """A search returns seven ids, well under the fifty that one request may name."""
    if not ids:
        return {}
    query = {"ids": "|".join(ids), "props": parts, "languages": "en", "languagefallback": "1"}
    return client.ask("wbgetentities", **query)["entities"]


def _label(entity: Entity) -> str | None:
    return entity["labels"]["en"]["value"] if "en" in entity.get("labels", ()) else None


def _best_value(entity: Entity, statement: str) -> dict[str, Any] | None:
    """The preferred value, else the latest."""

    def merit(claim: dict[str, Any]) -> tuple[bool, list[str]]:
        dates = claim.get("qualifiers", {}).get(_POINT_IN_TIME, [])
        times = [date["datavalue"]["value"]["time"] for date in dates if "datavalue" in date]
        return claim["rank"] == "preferred", times

    claims = [
        claim
        for claim in entity["claims"].get(statement, [])
        if claim["rank"] != "deprecated" and "datavalue" in claim["mainsnak"]
    ]
    return max(claims, key=merit)["mainsnak"]["datavalue"]["value"] if claims else None
