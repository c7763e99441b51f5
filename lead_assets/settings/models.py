"""Settings for the model tournament."""

from typing import Literal

from lead_assets.settings.section import Section


class ModelSettings(Section):
    model: str | None = None
    """Pins one entrant as the champion."""

    effort: Literal["standard", "thorough"] = "standard"
    """`thorough` tries more entrants and wider grids, and takes several times as long."""
