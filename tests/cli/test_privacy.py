"""The commands leave nothing in the user's home folder."""

from tests.support import PLATES, crops, empty_home, write_files


def test_index_search_and_read_write_nothing_at_home(cli, tmp_path):
    write_files(tmp_path / "photos", crops(PLATES[:2]))
    environment, query = empty_home(tmp_path / "home"), f"photos/{PLATES[0]}/0.jpg"
    for words in ("index photos --index index", f"search {query} --index index", f"read {query}"):
        assert cli(*words.split(), cwd=tmp_path, env=environment).returncode == 0
    assert list((tmp_path / "home").iterdir()) == []
