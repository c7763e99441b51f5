"""The base of every group of settings."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from lead_assets.errors import did_you_mean


class Section(BaseModel):
    """Keys of `org.yaml`. A field's docstring is its entry in the manual."""

    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=True, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for key in given:
            if key not in cls.model_fields:
                hint = did_you_mean(str(key), cls.model_fields)
                known = f" The settings here are: {', '.join(cls.model_fields)}."
                raise ValueError(f"{key!r} is not a setting.{hint or known}")
        # A key with nothing after it keeps its default.
        return {key: value for key, value in given.items() if value is not None}
