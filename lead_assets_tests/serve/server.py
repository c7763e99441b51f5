"""`lead-assets serve` as a process of its own, for the browser test and the benchmark."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx

from lead_assets_tests.benchmarks.measure import environment


@contextmanager
def serving(home_folder, token=""):
    """Yields the server's address and its process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-c", "from lead_assets.cli import main; main()", "serve"]
    variables = environment(home_folder) | {"LEAD_ASSETS_TOKEN": token}
    with subprocess.Popen([*command, "--port", str(port)], env=variables) as process:
        try:
            address = f"http://127.0.0.1:{port}"
            while not _answers(address):
                assert process.poll() is None, "The server ended."
                time.sleep(0.1)
            yield address, process
        finally:
            process.terminate()


def _answers(address):
    with suppress(httpx.TransportError):
        return httpx.get(address, trust_env=False).is_success
    return False
