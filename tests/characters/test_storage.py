import numpy as np
import pytest

from retrieval.characters import Features, Model, load_model, save_model
from retrieval.errors import StorageError
from tests.support import FIXTURES

VERSION_1 = FIXTURES / "characters-v1.npz"


def rewritten(path, **changes):
    with np.load(VERSION_1) as archive:
        np.savez(path, **dict(archive) | changes)
    return path


def test_a_version_1_model_opens_and_reads(draw):
    predictions = load_model(VERSION_1).classify([draw(character, 50) for character in "A47KX0"])
    assert "".join(each.label for each in predictions) == "A47KX0"


@pytest.mark.parametrize("features", Features)
def test_a_saved_model_comes_back_whole(model, tmp_path, features):
    path = tmp_path / "new" / "model.bin"
    save_model(Model(model.samples, features), path)
    loaded = load_model(path)
    assert loaded.features is features
    for name, array in vars(model.samples).items():
        np.testing.assert_array_equal(getattr(loaded.samples, name), array)
    assert list(path.parent.iterdir()) == [path]
    assert path.stat().st_size < 300 * len(model.samples)


def test_a_failed_write_keeps_the_earlier_model(model, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "model.npz"
    path.write_bytes(VERSION_1.read_bytes())
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(StorageError, match="No space left"):
        save_model(Model(model.samples, Features.CLASSIC), path)
    assert path.read_bytes() == VERSION_1.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def test_a_foreign_archive_is_neither_read_nor_replaced(model, tmp_path):
    path = tmp_path / "other.npz"
    np.savez(path, labels=[1, 2])
    before = path.read_bytes()
    with pytest.raises(StorageError, match=r"not a character model.*characters train"):
        load_model(path)
    with pytest.raises(StorageError, match="choose another name"):
        save_model(model, path)
    assert path.read_bytes() == before


def test_a_cut_off_model_is_reported_and_can_be_replaced(model, tmp_path):
    path = tmp_path / "model.npz"
    path.write_bytes(VERSION_1.read_bytes()[:2000])
    with pytest.raises(StorageError, match=r"damaged.*characters train"):
        load_model(path)
    save_model(model, path)
    assert load_model(path).classes == model.classes


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"plate_search_characters": 2}, "version 2 model.*upgrade"),
        ({"groups": np.zeros(3, np.int32)}, "damaged"),
        ({"labels": np.array([{"needs": "pickle"}] * 72)}, "damaged"),
    ],
)
def test_a_newer_or_inconsistent_model_is_refused(tmp_path, changes, message):
    with pytest.raises(StorageError, match=message):
        load_model(rewritten(tmp_path / "model.npz", **changes))


def test_a_missing_model_names_the_remedy(tmp_path):
    with pytest.raises(StorageError, match=r"no such file.*characters train"):
        load_model(tmp_path / "model.npz")
