"""`lead-assets ui`."""

import os
import signal
import socket
import sys

from lead_assets.defs.instance import open_instance
from lead_assets.errors import InputError
from lead_assets.storage.home import Home

# Dagster's UI has no login, so it is never offered to other machines.
_HOST = "127.0.0.1"


def ui(port: int) -> None:
    try:
        socket.create_server((_HOST, port)).close()
    except OSError as error:
        raise InputError(f"Port {port}: {error.strerror}. Choose another with --port.") from None
    home = Home.from_environment()
    open_instance(home).dispose()
    print(f"Starting the UI at http://{_HOST}:{port}, watching {home.drops}. Ctrl-C stops it.")
    sys.stdout.flush()

    os.environ.update(LEAD_ASSETS_HOME=str(home.root), DAGSTER_HOME=str(home.dagster))
    os.chdir(home.dagster)
    options = ["--host", _HOST, "--port", str(port), "--log-level", "warning"]
    dev = ["-m", "dagster", "dev", "--module-name", "lead_assets.definitions", *options]
    # A shell's `&` ignores SIGINT, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Become Dagster's process, so that signals reach it.
    os.execv(sys.executable, [sys.executable, "-W", "ignore", *dev])
