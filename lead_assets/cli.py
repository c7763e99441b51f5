"""The `lead-assets` command. Each command imports its code when called, so `--help` is instant."""

import atexit
import gc
from pathlib import Path
from typing import Any

import click

from lead_assets.errors import InputError

_ORG = click.option("--org", required=True, help="The name of a folder in drops/.")


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands)
@click.version_option(package_name="lead-assets")
def main() -> None:
    """Score leads and accounts from CRM exports.

    Put the exports in data/drops/ORG/. Scores appear in data/exports/ORG/MONTH/.
    LEAD_ASSETS_HOME names another folder than data.
    """
    # Imports make a million lasting objects, which the collector would keep scanning.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


@main.command()
@click.option("--leads", default=4000, type=click.IntRange(200, 5_000_000), show_default=True)
@click.option("--seed", default=0, type=click.IntRange(0), show_default=True)
def demo(leads: int, seed: int) -> None:
    """Write two simulated orgs, and score them."""
    from lead_assets.commands.demo import demo

    demo(leads, seed)


@main.command()
@_ORG
@click.option(
    "--month",
    metavar="YYYY-MM[..YYYY-MM]",
    help="A month, or a range to backfill.  [default: the month of the newest data]",
)
@click.option("--rescore", is_flag=True, help="Keep the month's model, if it has one that fits.")
def run(org: str, month: str | None, rescore: bool) -> None:
    """Train, score and export."""
    from lead_assets.commands.run import run

    run(org, month, rescore)


@main.command()
@_ORG
def check(org: str) -> None:
    """Say how a drop is understood, and write nothing."""
    from lead_assets.commands.check import check

    check(org)


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Others need a token.")
@click.option("--port", default=8000, type=click.IntRange(1, 65535), show_default=True)
def serve(host: str, port: int) -> None:
    """Start the scoring form and JSON API.

    LEAD_ASSETS_TOKEN sets the token that requests must carry.
    """
    from lead_assets.commands.serve import serve

    serve(host, port)


@main.command()
@click.argument("source", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
def names(source: Path, out: Path) -> None:
    """Add company_id and canonical_name to a file with a name column."""
    from lead_assets.commands.names import names

    names(source, out)


@main.command()
@_ORG
def erase(org: str) -> None:
    """Remove suppressed people from all that is stored, and rebuild."""
    from lead_assets.commands.erase import erase

    erase(org)


@main.command()
@click.option("--port", default=3000, type=click.IntRange(1, 65535), show_default=True)
def ui(port: int) -> None:
    """Start Dagster's web UI and daemon, on loopback."""
    from lead_assets.commands.ui import ui

    ui(port)
