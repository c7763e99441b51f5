"""Which files are in a drop, and whether they have changed."""

import hashlib
import json
import os
from pathlib import Path

from lead_assets.storage.atomic import replace_file
from lead_assets.storage.store import digest

# What editors, browsers and copy tools leave beside a file, or call it until it is whole.
_TEMPORARY_PREFIXES = (".", "~$", "__macosx", "thumbs.db", "desktop.ini")
_TEMPORARY_SUFFIXES = ("~", ".tmp", ".part", ".partial", ".filepart", ".crdownload", ".swp")

Listing = dict[str, str]


def list_files(folder: Path) -> Listing:
    """Each file's path within the folder, with a mark that changes whenever it is written.

    The mark includes the inode's change time, which a copy that keeps old dates cannot fake.
    """
    listing = {}
    for parent, folders, files in os.walk(folder, onerror=_refuse_unreadable, followlinks=True):
        folders[:] = filter(_is_lasting, folders)
        for name in filter(_is_lasting, files):
            path = Path(parent, name)
            try:
                stat = path.stat()
            except FileNotFoundError:  # moved away since it was listed
                continue
            mark = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"
            listing[path.relative_to(folder).as_posix()] = mark
    return dict(sorted(listing.items()))


def content_version(folder: Path, listing: Listing, cache: Path) -> str:
    """A fingerprint of the files' content. Only files written since the last call are read."""
    try:
        known = json.loads(cache.read_bytes())
    except (OSError, ValueError):
        known = {}
    keys = {name: f"{mark} {name}" for name, mark in listing.items()}
    hashes = {key: known.get(key) or _hash(folder / name) for name, key in keys.items()}
    if hashes != known:
        replace_file(cache, json.dumps(hashes))
    return digest({name: hashes[key] for name, key in keys.items()})


def _refuse_unreadable(error: OSError) -> None:
    """By itself, `os.walk` would pass over an unreadable folder, and the exports in it."""
    if not isinstance(error, FileNotFoundError):
        raise error


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_lasting(name: str) -> bool:
    name = name.lower()
    return not (name.startswith(_TEMPORARY_PREFIXES) or name.endswith(_TEMPORARY_SUFFIXES))
