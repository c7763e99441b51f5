"""The base of every value that is stored and is more than one table."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """An immutable value.

    In storage, each top-level `pl.DataFrame` field is a Parquet file, and the other fields are
    one JSON document. So a record that is nested in another may hold no frame.
    """

    model_config = ConfigDict(
        frozen=True,
        arbitrary_types_allowed=True,
        defer_build=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
        ser_json_inf_nan="constants",
    )
