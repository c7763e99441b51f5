"""`lead-assets serve`."""

import os
import re

import uvicorn

from lead_assets.commands.console import say
from lead_assets.errors import InputError
from lead_assets.serve.app import LOOPBACK, create_app
from lead_assets.serve.orgs import Orgs
from lead_assets.storage.home import Home

TOKEN_VARIABLE = "LEAD_ASSETS_TOKEN"


def serve(host: str, port: int) -> None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token and host not in LOOPBACK:
        raise InputError(
            f"On {host!r}, others could read your leads' scores. Set {TOKEN_VARIABLE} to a long "
            "random secret, or leave out --host to serve this machine only."
        )
    if not re.fullmatch(r"[!-~]*", token):
        raise InputError(f"{TOKEN_VARIABLE} must fit a header: use ASCII, without spaces.")
    home = Home.from_environment()
    if not Orgs(home).names():
        say(f"No org in {home.root} has scores yet. Try `lead-assets demo`.", style="yellow")
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    say(f"The form is at {address}, and the API's page at {address}/docs. Ctrl-C stops it.")
    uvicorn.run(create_app(home, token or None), host=host, port=port, log_level="warning")
