"""An org's settings: the optional `org.yaml` in its drop folder. One module for each stage."""

import hashlib
import re
from pathlib import Path
from typing import Any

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
INVITATION = "These lines are a guess. Check them, and add them to the end of org.yaml:"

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


def is_settings_file(name: str) -> bool:
    """Also as editors and people misname it: `org.yml`, `Org.yaml`, `org.yaml.txt`."""
    return bool(re.fullmatch(r"(?i)org\.ya?ml(\.txt)?", name))


def settings_path(drop_folder: Path) -> Path | None:
    """A misnamed file counts if it is all there is, since it may say whom to leave out."""
    found = sorted(path for path in drop_folder.glob("[oO]*") if is_settings_file(path.name))
    return min(found, key=lambda path: path.name != SETTINGS_FILE, default=None)


def load_settings(drop_folder: Path) -> Settings:
    path = settings_path(drop_folder)
    if not path:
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


def guessed_lines(settings: dict[str, Any]) -> str:
    """To end a message with, so that all below the invitation can be pasted."""
    lines = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=10**6)
    return f"{INVITATION}\n\n{lines.rstrip()}"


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

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        """A key that is written twice adds to itself, so that lines can be pasted at the end."""
        mapping: Any = {}
        for pair in node.value:
            one = yaml.MappingNode(node.tag, [pair], node.start_mark, node.end_mark)
            mapping = _combined(mapping, super().construct_mapping(one, deep=True))
        return mapping


def _combined(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _combined(earlier.get(key), later[key]) for key in later}
    if isinstance(earlier, list) and isinstance(later, list):
        return [*earlier, *(item for item in later if item not in earlier)]
    return earlier if later is None else later
