"""Settings for how a drop is read."""

from typing import Literal

from lead_assets.settings.section import Section


class ReadingSettings(Section):
    columns: dict[str, str] = {}
    """Native column name: your header, as in `converted: y`."""

    outcome: Literal["lead_converted", "opportunity_created", "opportunity_won"] | None = None
    """What counts as a conversion. By default, it follows from what the drop holds."""
