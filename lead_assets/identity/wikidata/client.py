"""Requests to the MediaWiki Action API, as its etiquette asks: one at a time, with a contact
address and `maxlag`, and waiting when told to."""

import time
from importlib.metadata import version
from typing import Any

import httpx

# At most 200 requests a minute.
_PAUSE_SECONDS = 0.3
_TIMEOUT_SECONDS = 10
# The lag at which the service asks unattended clients to stand back, and for at least how long.
_MAX_LAG_SECONDS = 5
_ATTEMPTS = 3
# A run does not wait longer than this. It goes on without the answer.
_LONGEST_WAIT_SECONDS = 20


class BusyError(Exception):
    def __init__(self, wait_seconds: int) -> None:
        super().__init__(f"it is busy, and asks for a wait of {wait_seconds} s")
        self.wait_seconds = wait_seconds


class Client(httpx.Client):
    def __init__(self, url: str, contact: str) -> None:
        agent = f"lead-assets/{version('lead-assets')} ({contact}) httpx/{httpx.__version__}"
        super().__init__(headers={"User-Agent": agent}, timeout=_TIMEOUT_SECONDS)
        self._url = url

    def ask(self, action: str, **parameters: str) -> dict[str, Any]:
        query = {"action": action, "format": "json", "maxlag": str(_MAX_LAG_SECONDS), **parameters}
        wait = 0
        for attempt in range(_ATTEMPTS):
            time.sleep(wait + _PAUSE_SECONDS)
            response = self.get(self._url, params=query)
            if response.status_code not in (429, 503):
                # The API's own errors come with status 200.
                answer = response.raise_for_status().json()
                if "error" not in answer:
                    return answer
                if answer["error"]["code"] not in ("maxlag", "ratelimited"):
                    raise ValueError(f"it answered {answer['error']['code']}")
            asked = response.headers.get("Retry-After", "")
            wait = int(asked) if asked.isdecimal() else _MAX_LAG_SECONDS * 2**attempt
            if wait > _LONGEST_WAIT_SECONDS:
                break
        raise BusyError(wait)
