"""Settings for tiers, channels and experiments. Changing them never retrains a model."""

import re
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, field_validator

from lead_assets.settings.section import Section


def _check_quota(quota: str) -> str:
    is_share = re.fullmatch(r"(100|[0-9]{1,2}(\.[0-9]+)?) ?%", quota)
    if not (is_share or re.fullmatch(r"[0-9]{1,12}", quota)):
        raise ValueError(f"{quota!r} is neither a count, such as 200, nor a share, such as 5%.")
    return quota


Quota = Annotated[str, AfterValidator(_check_quota)]


class Capacity(Section):
    call: Quota = "5%"
    """How many the team can call: a count, or a share of all that are scored."""

    sms: Quota = "15%"
    """How many more can get an SMS. Set 0 if you send none."""

    email: Quota = "100%"
    """How many more can get an email."""


class Experiment(Section):
    name: str = Field(min_length=1)
    """It also seeds the split, so renaming an experiment deals the accounts anew."""

    treatment: Literal["best_channel", "next_action", "score"]
    """What the control group's rows go without. `score` withholds all advice."""

    metric: Literal["click_rate", "conversion"]
    """What the treatment should raise."""

    start: date = Field(ge=date(2000, 1, 1), le=date(2200, 1, 1))
    """The first day that counts, as YYYY-MM-DD."""

    days: int = Field(default=90, ge=1, le=3650)
    """How long it runs. The verdict waits for the end."""

    minimum_lift: float = Field(default=0.2, ge=0.001, le=100)
    """The smallest relative gain worth finding, which sets the sample size. 0.2 is a fifth more."""

    control_share: float = Field(default=0.5, gt=0, lt=1)
    """The share of accounts in the control group."""


class AdviceSettings(Section):
    capacity: Capacity = Capacity()
    """The size of each tier, as in `{call: 200, sms: 10%}`. A bare number is the calls."""

    channel_segments: list[str] | None = None
    """The columns whose values make a segment for `best_channel`, such as `[industry, source]`.
    By default, chosen from `seniority`, `industry`, `region` and `employees`."""

    experiments: list[Experiment] = []
    """Tests of whether acting on the advice works."""

    @field_validator("capacity", mode="before")
    @classmethod
    def _read_a_bare_number_as_calls(cls, given: Any) -> Any:
        return {"call": given} if isinstance(given, str | int) else given

    @field_validator("experiments")
    @classmethod
    def _refuse_repeated_names(cls, experiments: list[Experiment]) -> list[Experiment]:
        names = [experiment.name for experiment in experiments]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"two are called {name!r}. Give each its own name.")
        return experiments
