"""What picks the gallery: the committed file, the environment and the `app` command."""

import json
import os
import shutil

import pytest
from typer.testing import CliRunner

from retrieval import Gallery
from retrieval.cli import app
from retrieval.errors import FolderError, PlateSearchError, SettingsError
from retrieval.locations import DEMO_INDEX, ROOT
from retrieval.ui import access, internals
from retrieval.ui.deployment import read_deployment
from retrieval.ui.shared import shared_library
from tests.support import PLATES, crops, read_files, write_files


@pytest.fixture
def started(tmp_path, monkeypatch):
    """The flags with which `app` would start Streamlit. The user's cache is `cache` in the test's folder."""
    flags = []
    monkeypatch.setattr(os, "environ", {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")})
    monkeypatch.setattr(access, "server_decides", False)
    monkeypatch.setattr(internals, "run_server", lambda _, words: flags.extend(words))
    return flags


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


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


@pytest.mark.parametrize(
    ("name", "path", "is_published"),
    [
        ("INDEX", "elsewhere", False),
        ("QUERIES", "elsewhere", False),
        ("CHARACTERS", "elsewhere", False),
        ("SETTINGS", "elsewhere", True),
        ("INDEX", ROOT / "mine", True),
        ("INDEX", DEMO_INDEX, True),
    ],
)
def test_only_the_demos_and_the_files_photos_are_published(tmp_path, monkeypatch, name, path, is_published):
    (file := tmp_path / "deployment.toml").write_text('index = "mine"')
    assert read_deployment(file).is_published
    monkeypatch.setenv(f"PLATE_SEARCH_{name}", str(path))
    assert read_deployment(file).is_published is is_published


def test_a_folder_is_indexed_into_the_cache_and_served_on_localhost(tmp_path, started):
    files = crops(PLATES[:2])
    photos = write_files(tmp_path / "photos", files)
    assert run("app", photos).exit_code == 0
    assert "--server.address=localhost" in started
    assert read_deployment().index.is_relative_to(tmp_path / "cache")
    assert len(Gallery.open(read_deployment().index)) == 2
    assert read_files(photos) == files


def test_the_page_takes_over_the_gallery_that_app_has_opened(tmp_path, started, monkeypatch):
    run("app", write_files(tmp_path / "photos", crops(PLATES[:2])))
    monkeypatch.delattr(Gallery, "open")
    assert len(shared_library(read_deployment()).gallery) == 2


def test_index_and_app_share_a_folders_index_which_follows_a_reused_card(tmp_path, started):
    card = write_files(tmp_path / "card", crops(PLATES[:2]))
    index = json.loads(run("index", card, "--json").stdout)["index"]
    assert "0 added, 0 removed" in run("app", card).stdout
    assert str(read_deployment().index) == index

    run("index", card, "--index", tmp_path / "named")
    shutil.rmtree(card)
    write_files(card, crops(PLATES[2:3]))
    assert "1 added, 2 removed" in run("app", card).stdout
    assert Gallery.open(index).paths == [f"{PLATES[2]}/0.jpg"]
    with pytest.raises(FolderError, match="--replace"):
        run("app", card, "--index", tmp_path / "named")
    assert "1 added, 2 removed" in run("app", card, "--index", tmp_path / "named", "--replace").stdout


@pytest.mark.parametrize("option", ["--queries", "--characters", "--settings", "--models"])
def test_a_wrong_path_fails_before_the_folder_is_indexed(tmp_path, started, option):
    photos = write_files(tmp_path / "photos", crops(PLATES[:1]))
    with pytest.raises(PlateSearchError, match="typo"):
        run("app", photos, option, tmp_path / "typo")
    assert (started, (tmp_path / "cache").exists()) == ([], False)


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("", "localhost 127.0.0.1 ::1"),
        ("--host 127.0.0.2", "localhost 127.0.0.1 ::1 127.0.0.2"),
        ("--allow-host plates.test", "localhost 127.0.0.1 ::1 plates.test"),
        ("--host 0.0.0.0", ""),
        ("--host 0.0.0.0 --allow-host plates.test", "localhost 127.0.0.1 ::1 0.0.0.0 plates.test"),
    ],
)
def test_only_a_published_page_answers_to_any_host_name(started, words, names):
    run("app", *words.split())
    assert [flag.split("=")[1] for flag in started if "allowedHosts" in flag] == names.split()


def test_a_missing_index_fails_before_any_server_starts(cli, tmp_path):
    finished = cli("app", "--index", tmp_path / "nothing", "--no-browser")
    assert finished.returncode == 1
    assert "no index here" in finished.stderr
