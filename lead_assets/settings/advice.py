"""Settings for tiers, channels and experiments. Changing them never retrains a model."""

from lead_assets.settings.section import Section


class AdviceSettings(Section):
    pass
