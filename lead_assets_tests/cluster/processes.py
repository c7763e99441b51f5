"""Servers and daemons for a test: each on loopback, in a process group of its own."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from lead_assets_tests.waiting import wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def program(name):
    """A command of the environment that runs the tests."""
    return Path(sys.executable).with_name(name)


class Service:
    def __init__(self, process, log):
        self.process, self.log = process, log

    def wait_until(self, condition, what):
        """As `wait_until`, but gives up at once if the service ends."""

        def check():
            assert self.process.poll() is None, f"{self.log.stem} ended while waiting for {what}."
            return condition()

        return wait_until(check, what)

    def kill(self):
        """End it and its children with no warning, as the loss of their machine would."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@contextmanager
def running(command, log, **options):
    with log.open("w") as output:
        process = subprocess.Popen(
            [str(part) for part in command],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            **{"cwd": log.parent, **options},
        )
    service = Service(process, log)
    try:
        yield service
    finally:
        if process.returncode is None:
            service.kill()
        print(f"--- {log.name}\n{log.read_text()[-4000:]}")  # pytest shows it on a failure


def graphql(port, query, **variables):
    body = {"query": query, "variables": variables}
    answer = httpx.post(f"http://127.0.0.1:{port}/graphql", json=body, timeout=120, trust_env=False)
    assert "errors" not in answer.json(), answer.text
    return answer.json()["data"]


def has_loaded(port):
    """Whether the UI answers, and shows our assets."""
    try:
        assets = graphql(port, "{ assetNodes { assetKey { path } } }")["assetNodes"]
    except httpx.TransportError:
        return False
    return {"assetKey": {"path": ["exports"]}} in assets
