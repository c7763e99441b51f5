"""The tags by which jobs find their assets, whatever prefix a host project gives the keys."""

STAGE = "lead_assets/stage"
TRAINING = "training"
SCORING = "scoring"
