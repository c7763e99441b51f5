"""Settings for company names, account groups and firmographics."""

from typing import Annotated, Literal

from pydantic import Field

from lead_assets.settings.section import Section


class IdentitySettings(Section):
    name_matching: Literal["default", "published"] = "default"
    """How company names are matched: our own method, or the published one that it grew from."""

    merge_accounts: list[Annotated[list[str], Field(min_length=2)]] = []
    """Lists of company names, domains, CRM account ids or lead ids. Each list becomes one
    account, as in `[[Facebook, Meta Platforms], [acme.com, acme.de]]`."""

    split_accounts: list[str] = []
    """Company names, domains, CRM account ids or lead ids. The records of each are grouped only
    with one another, as in `[Apple Bank]`."""

    wikidata_contact: Annotated[str, Field(pattern=r"^[!-~]+$")] | None = None
    """Your email or web address, which Wikidata asks of its users. Setting it turns on the
    look-up of missing firmographics and English names, which sends company names to Wikidata."""

    wikidata_url: Annotated[str, Field(pattern=r"^https?://")] = (
        "https://www.wikidata.org/w/api.php"
    )
    """Wikidata's API, or that of a mirror."""
