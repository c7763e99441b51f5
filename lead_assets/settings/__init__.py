"""An org's settings: the optional `org.yaml` in its drop folder. One module for each stage."""

import hashlib
from pathlib import Path

import yaml
from pydantic import ValidationError

from lead_assets.errors import InputError
from lead_assets.settings.advice import AdviceSettings
from lead_assets.settings.features import FeatureSettings
from lead_assets.settings.identity import IdentitySettings
from lead_assets.settings.models import ModelSettings
from lead_assets.settings.publishing import PublishingSettings
from lead_assets.settings.reading import ReadingSettings

SETTINGS_FILE = "org.yaml"

# The sections that decide what a model learns.
_MODEL_SECTIONS = (ReadingSettings, IdentitySettings, FeatureSettings, ModelSettings)


class Settings(
    PublishingSettings,
    AdviceSettings,
    ModelSettings,
    FeatureSettings,
    IdentitySettings,
    ReadingSettings,
):
    def model_digest(self) -> str:
        """Changes whenever a champion trained under the earlier settings should be replaced."""
        fields = {name for section in _MODEL_SECTIONS for name in section.model_fields}
        chosen = self.model_dump_json(include=fields, exclude_defaults=True)
        return hashlib.sha256(chosen.encode()).hexdigest()


def load_settings(drop_folder: Path) -> Settings:
    path = drop_folder / SETTINGS_FILE
    if not path.exists():
        return Settings()
    try:
        given = yaml.load(path.read_bytes(), Loader=_TextLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(given, dict | None):
        raise InputError(f"{path} must hold `setting: value` lines, such as `horizon_days: 90`.")
    try:
        return Settings.model_validate(given or {})
    except ValidationError as error:
        raise InputError(f"{path}: {describe_invalid(error)}") from None


def describe_invalid(error: ValidationError) -> str:
    problems = [
        (".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, "))
        for problem in error.errors()
    ]
    return "; ".join(f"{key}: {cause}" if key else cause for key, cause in problems)


class _TextLoader(yaml.SafeLoader):
    """Resolves blanks only. The settings' own types convert the rest, so `NO` stays a country."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(":null")]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
