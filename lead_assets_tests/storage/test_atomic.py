import multiprocessing
import os
from pathlib import Path

import pytest

from lead_assets.storage.atomic import recover, replace_folder


def write(folder, text):
    with replace_folder(folder) as draft:
        for name in ("a", "b"):
            (draft / name).write_text(text)


def read(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_a_failed_write_leaves_the_old_files_and_no_draft(tmp_path):
    write(tmp_path / "month", "old")
    with pytest.raises(OSError, match="No space"), replace_folder(tmp_path / "month") as draft:
        (draft / "a").write_text("new")
        raise OSError(28, "No space left on device")
    assert read(tmp_path / "month") == {"a": "old", "b": "old"}
    assert [path.name for path in tmp_path.iterdir()] == ["month"]


def die_while_writing(folder, renames):
    rename = Path.rename

    def rename_then_die(path, target):
        nonlocal renames
        if renames:
            rename(path, target)
        renames -= 1
        if renames <= 0:
            os._exit(9)

    Path.rename = rename_then_die
    write(folder, "new")


@pytest.mark.parametrize(("renames", "survivor"), [(0, "old"), (1, "old"), (2, "new")])
def test_a_kill_at_any_point_leaves_one_whole_version(tmp_path, renames, survivor):
    folder = tmp_path / "month"
    write(folder, "old")
    spawn = multiprocessing.get_context("spawn")
    writer = spawn.Process(target=die_while_writing, args=(folder, renames))
    writer.start()
    writer.join()
    assert writer.exitcode == 9

    recover(folder)
    assert read(folder) == {"a": survivor, "b": survivor}
    assert [path.name for path in tmp_path.iterdir()] == ["month"]
