"""Settings for labels and features."""

from pydantic import Field

from lead_assets.settings.section import Section


class FeatureSettings(Section):
    horizon_days: int | None = Field(default=None, ge=1, le=3650)
    """A score is the chance to convert within this many days. By default, learned from the data."""

    ignore_columns: list[str] = []
    """Columns that are never features."""

    keep_columns: list[str] = []
    """Columns that stay features whatever the leak guard thinks of them."""
