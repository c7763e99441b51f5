import json

import pytest

from lead_assets.errors import InputError
from lead_assets.storage.home import FORMAT_VERSION, Org


@pytest.mark.parametrize("name", ["", "..", "../x", "a|b", "a/b", "a,b", ".x", "a..b", "a ", "a\n"])
def test_a_name_that_is_unsafe_as_a_path_or_key_is_refused(home, name):
    with pytest.raises(InputError, match="cannot name an org"):
        Org(home, name)


@pytest.mark.parametrize("name", ["acme", "Acme Corp", "müller_2", "acme.com"])
def test_an_ordinary_folder_name_is_an_org(home, name):
    (home.drops / name).mkdir(parents=True)
    assert [org.name for org in home.orgs()] == [name]


def test_a_home_records_its_format_and_a_later_one_is_refused(home):
    home.prepare()
    marker = home.root / "format.json"
    assert json.loads(marker.read_text()) == {"version": FORMAT_VERSION}
    marker.write_text(json.dumps({"version": FORMAT_VERSION + 1}))
    with pytest.raises(InputError, match="later lead-assets"):
        home.prepare()
