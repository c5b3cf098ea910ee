"""The command line as a process: what it prints, and how it exits."""

import numpy as np
import pytest

from retrieval import CLASSIC, Settings
from tests.support import (
    FIXTURES,
    PLATES,
    crop,
    crops,
    empty_home,
    encode,
    records,
    run_python,
    write_files,
    zipped,
)

HEAVY = {"numpy", "cv2", "PIL", "onnxruntime", "scipy", "skimage", "pandas", "pydantic", "streamlit"}


def test_help_lists_the_commands_and_imports_no_heavy_library():
    process = run_python("-X", "importtime", "-m", "retrieval", "--help")
    imported = {line.split("|")[-1].strip() for line in process.stderr.splitlines()}
    assert process.returncode == 0
    assert all(command in process.stdout for command in ("index", "search", "read", "evaluate", "tune"))
    assert "typer" in imported
    assert imported & HEAVY == set()


def test_index_takes_a_zip_says_where_labels_come_from_and_lists_bad_photos(cli, tmp_path):
    files = crops(PLATES[:2]) | {"[red]\x1b[2Jbad.tif": encode(crop(PLATES[0]), "TIFF")[:100]}
    write_files(tmp_path, {"photos.zip": zipped(files)})
    process = cli("index", tmp_path / "photos.zip", "--index", tmp_path / "index")
    assert process.returncode == 0
    assert "holds 2 photos: 2 added" in process.stdout
    assert "Labels from folder names" in process.stdout
    (problem,) = process.stderr.splitlines()
    assert problem.startswith(r"Skipped [red]\x1b[2Jbad.tif: ")
    (report,) = records(cli("index", tmp_path / "photos.zip", "--index", tmp_path / "index", "--json"))
    assert (report["photos"], report["added"], len(report["skipped"])) == (2, 0, 1)


def test_search_answers_each_query_though_one_is_unreadable(cli, index_folder, tmp_path):
    write_files(tmp_path, {"a.jpg": crop(PLATES[0]), "bad.jpg": b"", "车.jpg": crop(PLATES[1])})
    names = ["./a.jpg", "bad.jpg", "车.jpg"]
    first, bad, last = records(
        cli("search", *names, "--index", index_folder, "--top", 15, "--json", cwd=tmp_path), 1
    )
    assert [first["query"], last["query"]] == names[::2]
    assert bad == {"query": "bad.jpg", "error": "bad.jpg: the file is empty"}
    for answer, plate in ((first, PLATES[0]), (last, PLATES[1])):
        assert len(answer["results"]) == 15
        assert all(result["match"] is result["path"].startswith(plate) for result in answer["results"])


def test_search_prints_a_table_for_people(cli, index_folder, photo_folder):
    process = cli("search", photo_folder / PLATES[0] / "0.jpg", "--index", index_folder)
    assert (process.returncode, process.stderr) == (0, "")
    assert f"This very photo is in the gallery: {PLATES[0]}/0.jpg" in process.stdout
    assert sum(line.rstrip().endswith("match") for line in process.stdout.splitlines()) == 3


def test_search_says_once_that_an_old_index_could_be_renewed(cli):
    old = FIXTURES / "index-v1"
    process = cli("search", *old.glob("photos/*/crop.jpg"), "--index", old / "index", "--json")
    assert len(records(process)) == 3
    (note,) = process.stderr.splitlines()
    assert note.endswith("`index` on its photos would renew it.")


def test_search_takes_typed_text_and_a_settings_file(cli, index_folder, tmp_path):
    CLASSIC.replace(results=3).save(tmp_path / "a.json")
    options = ("--index", index_folder, "--settings", tmp_path / "a.json", "--json")
    (answer,) = records(cli("search", "--text", "br7h?5", *options))
    assert sorted(result["path"] for result in answer["results"]) == [f"BR7H35/{n}.jpg" for n in range(3)]


def test_read_prints_plates_with_their_corners(cli, tmp_path):
    write_files(tmp_path, {"a.jpg": crop(PLATES[0]), "blank.jpg": np.zeros((1, 1, 3), np.uint8)})
    plate, blank = records(cli("read", "a.jpg", "blank.jpg", "--json", cwd=tmp_path))
    best = plate["plates"][0]
    assert (best["text"], np.shape(best["corners"]), blank["plates"]) == (PLATES[0], (4, 2), [])
    assert 0.8 < best["confidence"] <= 1
    assert cli("read", "blank.jpg", cwd=tmp_path).stdout == "blank.jpg: no plate found\n"


def test_text_outside_the_outputs_encoding_is_spelt_out(tmp_path):
    script = """if True:
        import types, retrieval, retrieval.cli
        plate = {"text": "\\u7696A12345", "confidence": 1.0, "is_plate": True}
        retrieval.read_plates = lambda *_, **__: [types.SimpleNamespace(to_dict=lambda: plate)]
        retrieval.cli.main()"""
    environment = empty_home(tmp_path / "home") | {"PYTHONIOENCODING": "cp1252"}
    process = run_python("-c", script, "read", "é.jpg", env=environment, encoding="cp1252")
    assert (process.returncode, process.stderr) == (0, "")
    assert process.stdout.startswith("é.jpg\n")
    assert r"\u7696A12345" in process.stdout


@pytest.mark.parametrize("preset", ["default", "classic"])
def test_evaluate_agrees_with_a_calculation_from_search(cli, index_folder, photo_folder, tmp_path, preset):
    files = crops(PLATES[:5]) | {
        f"{p}/copy.jpg": (photo_folder / p / "0.jpg").read_bytes() for p in PLATES[:3]
    }
    folder, options = write_files(tmp_path, files), ("--index", index_folder, "--preset", preset, "--json")
    rows = []
    for answer in records(cli("search", *files, "--top", 1000, *options, cwd=folder)):
        hits = [result["path"].startswith(answer["query"].split("/")[0]) for result in answer["results"]]
        precisions = [sum(hits[:rank]) / rank for rank, hit in enumerate(hits, 1) if hit]
        rows.append((np.mean(precisions), hits[0], sum(hits[:10]) / 10, sum(hits[:10]) / sum(hits)))
    (report,) = records(cli("evaluate", "--queries", folder, *options))
    assert report["queries"] == len(rows) == 8
    assert [report[name] for name in ("mAP", "top1", "precision", "recall")] == pytest.approx(
        np.mean(rows, 0)
    )


def test_evaluate_prints_each_stage_and_the_labels_source(cli, index_folder):
    process = cli("evaluate", "--index", index_folder)
    assert process.returncode == 0
    for words in ("Initial search", "Re-rank", "Query expansion", "mAP", "Labels from folder names"):
        assert words in process.stdout


def test_tune_saves_settings_but_overwrites_no_other_file(cli, index_folder, tmp_path):
    out = tmp_path / "tuned.json"
    (report,) = records(cli("tune", "--index", index_folder, "--out", out, "--json"))
    assert Settings.load(out) == Settings(**report["settings"])
    out.write_text("my notes")
    assert (cli("tune", "--index", index_folder, "--out", out).returncode, out.read_text()) == (1, "my notes")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("index typo --index new", "typo: no such folder"),
        ("search a.jpg --index typo", "typo: no index here"),
        ("search a.jpg --index INDEX", "a.jpg: No such file"),
        ("search --index INDEX", "photos or --text"),
        ("read a.jpg b.jpg --models typo", "typo: expected one model"),
        ("evaluate --index INDEX --queries typo", "typo: no such folder"),
        ("tune --index INDEX --queries typo", "typo: no such folder"),
        ("tune --index INDEX --out typo/a.json", "a.json: cannot be written"),
        ("evaluate --index INDEX --preset best", "no preset is named 'best'"),
    ],
)
def test_a_failure_is_one_line_and_status_1(cli, index_folder, tmp_path, words, cause):
    process = cli(*(index_folder if word == "INDEX" else word for word in words.split()), cwd=tmp_path)
    assert (process.returncode, process.stdout, len(process.stderr.splitlines())) == (1, "", 1)
    assert cause in process.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_wrong_option_is_status_2(cli):
    process = cli("search", "a.jpg", "--index", "a", "--top", 0)
    assert (process.returncode, process.stdout) == (2, "")
