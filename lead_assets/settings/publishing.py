"""Settings for what is published, and when. Changing them never retrains a model."""

from lead_assets.settings.section import Section


class WriteBackFields(Section):
    """The CRM's field for each value. Salesforce's `__c` is added where it is missing."""

    score: str = "Lead_Assets_Score"
    """A number from 0 to 100."""
    tier: str = "Lead_Assets_Tier"
    """Text: the tier."""
    reasons: str = "Lead_Assets_Reasons"
    """Text: up to three reasons, in at most 255 characters."""
    next_action: str = "Lead_Assets_Next_Action"
    """Text: what to do next."""
    status: str = "Lead_Assets_Status"
    """Text: `scored`, or why not."""
    chance: str = "Lead_Assets_Chance"
    """A number with one decimal: the chance to convert, in percent."""
    best_channel: str = "Lead_Assets_Best_Channel"
    """Text: the best channel."""


class PublishingSettings(Section):
    write_back_fields: WriteBackFields = WriteBackFields()
    """Your CRM's names for the fields that are written back."""

    accept_row_counts: dict[str, int] = {}
    """Accepts a drop that has shrunk sharply, down to these sizes, as in `leads: 1200`."""
