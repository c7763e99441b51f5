"""What the API takes and gives. The descriptions are those of the OpenAPI page."""

import math
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainValidator

from lead_assets.crm.files.sheet import BLANKS

# Far more than a lead has when it is entered, and few enough to answer at once.
MAX_BODY_BYTES = 2**20
MAX_FIELDS = 1_000
MAX_ACTIVITIES = 1_000
MAX_CHARACTERS = 2_000

Value = str | float | bool | None


class Refusal(Exception):
    """A mistake in a request. `field` is its place in the body, such as `fields.employees`."""

    def __init__(self, field: str, message: str, status: int = 422) -> None:
        super().__init__(message)
        self.field, self.status = field, status


def _cell(given: Any) -> Value:
    """Text is trimmed and blanked as a file's cell is."""
    if isinstance(given, str):
        if len(given) > MAX_CHARACTERS:
            raise ValueError(f"Use at most {MAX_CHARACTERS:,} characters.")
        given.encode()  # Half of a surrogate pair is valid JSON, and a ValueError here.
        return None if given.strip() in BLANKS else given.strip()
    if not isinstance(given, int | float | None):
        raise ValueError("Give text, a number, true, false or null.")
    if given is not None and (abs(given) > 1e300 or math.isnan(given)):
        raise ValueError("Give a finite number.")
    return given


def _filled(given: Value) -> Value:
    if given is None:
        raise ValueError("It cannot be blank.")
    return given


Cell = Annotated[Value, PlainValidator(_cell, json_schema_input_type=Value)]
Instant = Annotated[datetime, AfterValidator(lambda time: time.replace(tzinfo=UTC))]


class Activity(BaseModel):
    model_config = ConfigDict(extra="forbid")

    type: Annotated[Cell, AfterValidator(_filled)] = Field(description="As the drop spells it")
    occurred_at: Cell = Field(default=None, description="A date or time; blank for just now")
    asset: Cell = Field(default=None, description="The campaign, page or form")
    value: Cell = Field(default=None, description="An amount that goes with it")


class Lead(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={
            "examples": [
                {
                    "fields": {"title": "VP Sales", "employees": "51-200", "country": "Germany"},
                    "activities": [{"type": "page_view", "asset": "Pricing"}],
                }
            ]
        },
    )

    lead_id: Cell = Field(default=None, description="The CRM's id. A known lead brings its history")
    fields: dict[str, Cell] = Field(
        default={}, max_length=MAX_FIELDS, description="By their native names or your own headers"
    )
    activities: list[Activity] = Field(default=[], max_length=MAX_ACTIVITIES)


class Account(BaseModel):
    account_key: str
    company: str | None
    account_status: str = Field(description="`prospect`, `open_deal` or `customer`")
    colleagues: int = Field(description="Other people there whose history counts")


class Score(BaseModel):
    status: str = Field(description="`scored`, or why not: `converted`, `control`, `suppressed`, …")
    known: bool = Field(default=False, description="The drop holds this person")
    probability: float | None = Field(
        default=None, description="The chance to convert within the horizon; null in a cold start"
    )
    score: int | None = Field(default=None, description="From 0 to 100")
    fit_score: int | None = None
    engagement_score: int | None = None
    reasons: list[str] = Field(default=[], description="Up to three, strongest first")
    best_channel: str | None = Field(default=None, description="Never one that they have refused")
    account: Account | None = Field(default=None, description="Null if it is new to the org")
    notes: list[str] = Field(default=[], description="What in the request counted for nothing")
    model: str
    horizon_days: int | None = Field(description="Null for a flat table")
    as_of: Instant = Field(description="The drop knows what happened before this")


class Input(BaseModel):
    name: str = Field(description="Its key in `fields`")
    label: str
    kind: Literal["text", "number", "date", "flag"]
    choices: list[str] = Field(description="Its commonest values. Others are accepted too")


class Model(BaseModel):
    """An org's champion, and what it reads."""

    org: str
    month: str
    model: str
    cold_start: bool
    horizon_days: int | None
    as_of: Instant
    inputs: list[Input]
    activity_types: list[str]
    assets: list[str]


class Problem(BaseModel):
    field: str | None = Field(description="Its place in the body, such as `fields.employees`")
    message: str


class Problems(BaseModel):
    problems: list[Problem]
