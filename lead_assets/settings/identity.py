"""Settings for company names, account groups and firmographics."""

from typing import Literal

from lead_assets.settings.section import Section


class IdentitySettings(Section):
    name_matching: Literal["default", "published"] = "default"
    """How company names are matched: our own method, or the published one that it grew from."""
