import polars as pl
import pytest

from lead_assets.commands.names import names
from lead_assets.errors import InputError


@pytest.fixture
def run(tmp_path):
    def on(text, encoding="utf-8"):
        (tmp_path / "in.csv").write_bytes(text.encode(encoding))
        names(tmp_path / "in.csv", tmp_path / "out.csv")
        return pl.read_csv(tmp_path / "out.csv", infer_schema=False)

    return on


def test_every_row_comes_back_in_order(run):
    found = run('name\nAcme, Inc.\n\n"ACME; Troy"\nNULL\nname\nTotal\n')
    assert found["name"].to_list() == ["Acme, Inc.", None, "ACME; Troy", "NULL", "name", "Total"]
    assert found["company_id"].is_null().to_list() == [False, True, False, True, False, False]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheets_file_keeps_its_other_columns(run, encoding):
    found = run("Our list\r\nzip;Name\r\n01234;Köln Stahl GmbH\r\n2;KOLN STAHL\r\n", encoding)
    assert found.columns == ["zip", "Name", "company_id", "canonical_name"]
    assert found[["zip", "canonical_name"]].rows() == [
        ("01234", "Köln Stahl GmbH"),
        ("2", "Köln Stahl GmbH"),
    ]


def test_a_header_alone_gives_a_header(run):
    assert run("name\n").shape == (0, 3)


def test_a_formula_stays_text(run):
    assert run("name\n=HYPERLINK(1)\n")["canonical_name"].item() == "'=HYPERLINK(1)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "column `name`"),
        ("company\nAcme\n", "column `name`"),
        ("name,company_id\nAcme,7\n", "already has a column `company_id`"),
        ("name,city\nAcme, Inc.,Troy\n", "too many cells"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(run, text, cause):
    with pytest.raises(InputError, match=cause):
        run(text)
