"""Settings for what is published, and when. Changing them never retrains a model."""

from lead_assets.settings.section import Section


class PublishingSettings(Section):
    pass
