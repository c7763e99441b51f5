import polars as pl
import pytest

from lead_assets_tests.crm.reading import read_folder


@pytest.fixture
def read(tmp_path_factory):
    """Reads a new drop of `{file name: text, bytes or frame}`, under the given settings."""

    def read_files(files, /, **settings):
        folder = tmp_path_factory.mktemp("drop")
        for name, content in files.items():
            path = folder / name
            path.parent.mkdir(exist_ok=True)
            if isinstance(content, pl.DataFrame):
                content.write_csv(path)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_folder(folder, **settings)

    return read_files
