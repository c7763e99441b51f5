import pytest

from lead_assets.errors import InputError
from lead_assets.settings import Settings, load_settings
from lead_assets_tests import settings_page


def load(folder, text, encoding="utf-8"):
    (folder / "org.yaml").write_text(text, encoding=encoding)
    return load_settings(folder)


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "ignore_columns:\n"])
def test_blank_settings_are_the_defaults(tmp_path, text):
    assert load(tmp_path, text) == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_headers_stay_as_typed(tmp_path, encoding):
    text = "horizon_days: 30\ncolumns: {converted: yes}\nignore_columns: [NO, 007, Größe]"
    settings = load(tmp_path, text, encoding)
    assert settings.horizon_days == 30
    assert settings.columns == {"converted": "yes"}
    assert settings.ignore_columns == ["NO", "007", "Größe"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("horizon: 30", "Did you mean 'horizon_days'"),
        ("horizon_days: soon", "horizon_days: Input should be a valid integer"),
        ("horizon_days: [", "not valid YAML"),
        ("just words", "setting: value"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"(?s)org.yaml.*{message}"):
        load(tmp_path, text)


def test_only_a_real_change_alters_the_model_digest():
    assert Settings(effort="standard").model_digest() == Settings().model_digest()
    assert Settings(horizon_days=30).model_digest() != Settings().model_digest()


def test_the_settings_page_matches_the_schema():
    assert settings_page.PAGE.read_text(encoding="utf-8") == settings_page.render()
