"""Run as a module, this writes docs/settings.md from the settings' schema."""

import json
from pathlib import Path

from lead_assets.settings import Settings
from lead_assets.settings.section import Section

PAGE = Path(__file__).parent.parent / "docs" / "settings.md"

INTRO = """\
# Settings

Each org may have `drops/<org>/org.yaml`. Every key is optional, and an unknown key is an error.

```yaml
horizon_days: 90
columns: {converted: y}
ignore_columns: [duration]
```

A change to a reading, identity, feature or model setting retrains the champion on the next run.
This page is generated from the schema by `uv run python -m lead_assets_tests.settings_page`.
"""

SCALARS = {"string": "text", "integer": "whole number", "boolean": "true or false"}


def render():
    sections = [base for base in reversed(Settings.__bases__) if issubclass(base, Section)]
    parts = [INTRO]
    for section in sections:
        schema = section.model_json_schema()
        parts.append(f"## {section.__name__.removesuffix('Settings')}\n\n{table(schema)}")
        for name, nested in schema.get("$defs", {}).items():
            parts.append(f"### {name}\n\n{table(nested)}")
    return "\n".join(parts)


def table(schema):
    rows = ["| Key | Takes | Default | Meaning |", "|---|---|---|---|"]
    for key, field in schema["properties"].items():
        default = field.get("default")
        shown = "" if default in (None, [], {}) or "$ref" in field else f"`{json.dumps(default)}`"
        shown = "required" if key in schema.get("required", ()) else shown
        meaning = " ".join(field.get("description", "").split()).replace("|", "\\|")
        rows.append(f"| `{key}` | {takes(field)} | {shown} | {meaning} |")
    return "\n".join(rows) + "\n"


def takes(field):
    if "$ref" in field:
        name = field["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if "anyOf" in field:
        return " or ".join(takes(each) for each in field["anyOf"] if each.get("type") != "null")
    if "enum" in field:
        return ", ".join(f"`{choice}`" for choice in field["enum"])
    if field["type"] == "array":
        return f"list of {takes(field['items'])}"
    if field["type"] == "object":
        return f"map to {takes(field['additionalProperties'])}"
    return field.get("format") or SCALARS.get(field["type"], field["type"])


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
