"""Writes that happen whole or not at all, whenever the process dies or the disk fills."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def replace_file(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        draft.write_text(text, encoding="utf-8")
        _flush(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replace_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty draft, which takes the folder's place if the block succeeds.

    The caller holds a lock on the folder. No portable call swaps two folders, so the old one
    steps aside first; `recover` brings it back if the process dies between the two renames.
    """
    draft, old = _beside(folder, "draft"), _beside(folder, "old")
    recover(folder)
    draft.mkdir(parents=True)
    try:
        yield draft
        for path in draft.rglob("*"):
            if path.is_file():
                _flush(path)
        if folder.exists():
            folder.rename(old)
        draft.rename(folder)
    finally:
        recover(folder)


def recover(folder: Path) -> None:
    """Undo what an interrupted `replace_folder` left behind."""
    old = _beside(folder, "old")
    if old.exists() and not folder.exists():
        old.rename(folder)
    for leftover in (old, _beside(folder, "draft")):
        if leftover.exists():
            shutil.rmtree(leftover)


def _beside(folder: Path, role: str) -> Path:
    return folder.with_name(f".{folder.name}.{role}")


def _flush(path: Path) -> None:
    """Without this, a power cut can keep the rename and lose the content."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())
