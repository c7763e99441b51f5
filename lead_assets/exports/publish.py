"""Writing a month's exports: all of them, or none."""

from pathlib import Path

import polars as pl

from lead_assets.crm.spreadsheet import write_csv
from lead_assets.schema import COUNT, TEXT, Schema
from lead_assets.storage.atomic import replace_folder

PUBLISHED_FILES = Schema(
    {
        "file": (TEXT, "Its name in the month's folder"),
        "rows": (COUNT, "Blank unless it is a table"),
        "bytes": (COUNT, "Its size"),
    },
    key=("file",),
)


def publish(folder: Path, files: dict[str, pl.DataFrame | str]) -> pl.DataFrame:
    """Replace the folder with these tables and texts, and list them."""
    listed = []
    with replace_folder(folder) as draft:
        for name, content in files.items():
            path = draft / name
            path.parent.mkdir(exist_ok=True)
            if isinstance(content, str):
                path.write_text(content, encoding="utf-8")
            else:
                write_csv(content, path)
            rows = None if isinstance(content, str) else content.height
            listed.append((name, rows, path.stat().st_size))
    return pl.DataFrame(listed, schema=PUBLISHED_FILES.types, orient="row")
