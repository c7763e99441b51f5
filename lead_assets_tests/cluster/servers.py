"""A private Postgres and a private Redis."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from lead_assets_tests.cluster.processes import free_port, running


@contextmanager
def redis(logs):
    """Yield its URL."""
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with running(command, logs / "redis.log") as server:
        server.wait_until(lambda: "Ready to accept" in server.log.read_text(), "Redis")
        yield f"redis://127.0.0.1:{port}/0"


@contextmanager
def postgres(logs):
    """Yield its URL."""
    port = free_port()
    with tempfile.TemporaryDirectory() as data:
        options = {"cwd": data}
        if os.geteuid() == 0:  # which Postgres refuses
            options["user"] = "postgres"
            shutil.chown(data, "postgres")
        initdb = [_postgres_program("initdb"), "--no-sync", "--auth=trust", "--username=dagster"]
        subprocess.run([*initdb, "--no-locale", "--encoding=UTF8", data], check=True, **options)
        command = [_postgres_program("postgres"), "-D", data, "-h", "127.0.0.1", "-p", port]
        with running([*command, "-F", "-k", ""], logs / "postgres.log", **options) as server:
            try:
                server.wait_until(lambda: "ready to accept" in server.log.read_text(), "Postgres")
                yield f"postgresql+psycopg2://dagster@127.0.0.1:{port}/postgres"
            finally:
                # Its children leave its process group, so it must end them itself.
                server.process.send_signal(signal.SIGQUIT)
                server.process.wait()


def _postgres_program(name):
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return debian[-1] if debian else name
