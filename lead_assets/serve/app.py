"""The routes, who may call them, and how a mistake is answered."""

import json
import secrets
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from lead_assets.months import utc_now
from lead_assets.serve.orgs import Orgs, Unavailable
from lead_assets.serve.schemas import MAX_BODY_BYTES, Lead, Model, Problems, Refusal, Score
from lead_assets.storage.home import Home

# The addresses that need no token, as `--host` takes them.
LOOPBACK = ("127.0.0.1", "localhost", "::1")

_STATIC = Path(__file__).parent / "static"
# The form loads nothing from elsewhere, and runs no script but its own.
_FORM_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'"


def create_app(home: Home, token: str | None) -> FastAPI:
    app = FastAPIOffline(title="lead-assets", version=version("lead-assets"), redoc_url=None)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    if not token:
        # Any web page can point its own name at this machine, but not send another Host header.
        hosts = [f"[{host}]" if ":" in host else host for host in LOOPBACK]
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)
    app.include_router(
        _api(Orgs(home)),
        prefix="/api",
        dependencies=[Depends(_Bearer(token))] if token else [],
        responses={"4XX": {"model": Problems}, 503: {"model": Problems}},
    )
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    def form() -> FileResponse:
        return FileResponse(
            _STATIC / "form.html", headers={"Content-Security-Policy": _FORM_POLICY}
        )

    for kind in (Refusal, Unavailable, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    return app


def _api(orgs: Orgs) -> APIRouter:
    api = APIRouter()

    @api.get("/orgs")
    def list_orgs() -> list[str]:
        """The orgs that have published scores."""
        return orgs.names()

    @api.get("/orgs/{org}")
    def describe_model(org: str) -> Model:
        """The org's newest champion, with the fields and activities that it reads."""
        return orgs.scorer(org).model

    @api.post("/orgs/{org}/score")
    def score_lead(org: str, lead: Lead) -> Score:
        """Score a new lead, or a known one with whatever is new. Nothing is stored."""
        return orgs.scorer(org).score(lead, utc_now())

    return api


class _Bearer:
    def __init__(self, token: str) -> None:
        self._token = token.encode()

    async def __call__(
        self,
        given: Annotated[
            HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))
        ],
    ) -> None:
        if not given or not secrets.compare_digest(given.credentials.encode(), self._token):
            message = "Send the server's token, as `Authorization: Bearer TOKEN`."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


async def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return _problems(error.status, [(error.field, str(error))])
    if isinstance(error, RequestValidationError):
        return _problems(422, map(_problem, error.errors()))
    if isinstance(error, HTTPException):
        return _problems(error.status_code, [(None, error.detail)], dict(error.headers or {}))
    return _problems(503, [(None, str(error))], {"Retry-After": "30"})


def _problem(invalid: dict) -> tuple[str, str]:
    place = ".".join(map(str, invalid["loc"][1:]))
    if invalid["type"] == "json_invalid" or not place:
        return "body", "Send a JSON object, with `Content-Type: application/json`."
    return place, invalid["msg"].removeprefix("Value error, ")


def _problems(
    status: int, problems: Iterable[tuple[str | None, str]], headers: dict[str, str] | None = None
) -> Response:
    """Written as ASCII, since a field's name may be no valid Unicode."""
    body = {"problems": [{"field": field, "message": message} for field, message in problems]}
    return Response(json.dumps(body), status, headers, "application/json")
