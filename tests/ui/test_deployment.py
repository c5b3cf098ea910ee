"""What picks the gallery: the committed file, the environment and the `app` command."""

import pytest
from typer.testing import CliRunner

from retrieval import Gallery
from retrieval.cli import app
from retrieval.errors import SettingsError
from retrieval.locations import ROOT
from retrieval.ui import server
from retrieval.ui.deployment import read_deployment
from tests.support import PLATES, crops, read_files, write_files


def test_the_environment_overrides_the_file(tmp_path, monkeypatch):
    file = tmp_path / "deployment.toml"
    file.write_text('index = "mine"\nqueries = "asked"\nsettings = "tuned.json"')
    assert read_deployment(file).index == ROOT / "mine"
    monkeypatch.setenv("PLATE_SEARCH_INDEX", str(tmp_path))
    deployment = read_deployment(file)
    assert (deployment.index, deployment.queries, deployment.settings) == (
        tmp_path,
        None,
        ROOT / "tuned.json",
    )


@pytest.mark.parametrize("text", ['gallery = "x"', "index = 3", "index = "])
def test_a_wrong_file_is_named(tmp_path, text):
    (file := tmp_path / "deployment.toml").write_text(text)
    with pytest.raises(SettingsError, match=r"^deployment\.toml: "):
        read_deployment(file)


def test_a_folder_is_indexed_into_the_cache_and_served_on_localhost(tmp_path, monkeypatch):
    files, started = crops(PLATES[:2]), []
    photos = write_files(tmp_path / "photos", files)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PLATE_SEARCH_INDEX", "")  # so that the command's own value is undone afterwards
    monkeypatch.setattr(server, "streamlit", lambda words, **_: started.extend(words))
    assert CliRunner().invoke(app, ["app", str(photos)]).exit_code == 0
    assert "--server.address=localhost" in started
    assert read_deployment().index.is_relative_to(tmp_path / "cache")
    assert len(Gallery.open(read_deployment().index)) == 2
    assert read_files(photos) == files


def test_a_missing_index_fails_before_any_server_starts(cli, tmp_path):
    finished = cli("app", "--index", tmp_path / "nothing", "--no-browser")
    assert finished.returncode == 1
    assert "no index here" in finished.stderr
