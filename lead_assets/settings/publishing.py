"""Settings for what is published, and when. Changing them never retrains a model."""

from lead_assets.settings.section import Section


class WriteBackFields(Section):
    """The CRM's field for each value. Salesforce's `__c` is added where it is missing."""

    score: str = "Lead_Assets_Score"
    tier: str = "Lead_Assets_Tier"
    reasons: str = "Lead_Assets_Reasons"
    next_action: str = "Lead_Assets_Next_Action"
    status: str = "Lead_Assets_Status"


class PublishingSettings(Section):
    write_back_fields: WriteBackFields = WriteBackFields()
    """Your CRM's field names for `score`, `tier`, `reasons`, `next_action` and `status`."""

    accept_row_counts: dict[str, int] = {}
    """Accepts a drop that has shrunk sharply, down to these sizes, as in `leads: 1200`."""
