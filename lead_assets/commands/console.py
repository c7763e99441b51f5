"""The terminal. Users' text is never read as markup, and cannot send control codes."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import polars as pl
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Table

_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", style: str | None = None) -> None:
    _console().print(_plain(text), style=style, soft_wrap=True)


def show(frame: pl.DataFrame) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in frame.columns:
        table.add_column(_plain(name), overflow="fold")
    for row in frame.iter_rows():
        table.add_row(*("" if cell is None else _plain(str(cell)) for cell in row))
    _console().print(table)


@contextmanager
def progress(title: str) -> Iterator[Callable[[str, int], None]]:
    """Yield a function to call with the name of each step as it starts, and the number of steps."""
    console = Console(stderr=True)
    columns = (
        SpinnerColumn(),
        TextColumn(title, markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda step, steps: bar.update(task, description=step, total=steps + 1, advance=1)


def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def _plain(text: str) -> str:
    return _CONTROL_CODES.sub(" ", text)
