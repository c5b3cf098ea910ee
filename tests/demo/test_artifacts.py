"""The committed demo is small, and its index is what this code would build."""

import numpy as np
import pytest

from retrieval import Encoding, Gallery
from retrieval.folders import find_photos
from retrieval.index.describe import Draft
from retrieval.index.manifest import DESCRIPTORS, FORMAT
from retrieval.index.records import plates_of
from retrieval.index.snapshot import Snapshot
from retrieval.locations import ARTIFACTS, DEMO_GALLERY, DEMO_INDEX, DEMO_QUERIES
from retrieval.photos import digest_of, load_photo
from retrieval.reading.ppocr.reader import load_reader

STALE = "the demo's index is stale: run `python -m tools.demo`"


@pytest.fixture(scope="module")
def stored():
    return Snapshot.open(DEMO_INDEX, thorough=True)


@pytest.fixture(scope="module")
def records(stored):
    """A dozen photos' numbers, stored records and fresh ones."""

    def describe(number):
        draft = Draft.of(load_photo(DEMO_GALLERY / stored.paths[number][0]), load_reader())
        return draft.finish(stored.vocabularies)

    return [(number, stored.record(number), describe(number)) for number in range(12)]


def test_the_demo_is_at_most_10_mb():
    assert sum(path.stat().st_size for path in ARTIFACTS.rglob("*") if path.is_file()) <= 10_000_000


def test_the_index_has_this_format_descriptors_and_reader(stored):
    made_with = (stored.manifest.format, stored.manifest.descriptors, stored.manifest.reader)
    assert made_with == (FORMAT, DESCRIPTORS, load_reader().identity), STALE


def test_the_index_holds_the_gallerys_photos(stored):
    indexed = {path: stored.digest(number) for number, paths in enumerate(stored.paths) for path in paths}
    present = {path: digest_of((DEMO_GALLERY / path).read_bytes()) for path in find_photos(DEMO_GALLERY)}
    assert indexed == present, STALE


def test_fresh_readings_agree_with_the_stored_ones(records):
    """Processors round differently, which can tip a doubtful plate."""

    def agree(old, new):
        return all(
            one.text == other.text
            and abs(one.quality - other.quality) < 0.03
            and np.abs(one.corners - other.corners).max() < 4
            for one, other in zip(plates_of(old)[:1], plates_of(new)[:1], strict=False)
        ) and bool(plates_of(old)) == bool(plates_of(new))

    assert sum(agree(old, new) for _, old, new in records) >= len(records) - 2, STALE


@pytest.mark.parametrize("table", ["texture", "plate_textures"])
def test_fresh_textures_agree_with_the_stored_ones(records, table):
    pairs = [(old[table][0], new[table][0]) for _, old, new in records if len(old[table]) and len(new[table])]
    for cue in ("hog", "lbp"):
        cosines = [np.corrcoef(old[cue].ravel(), new[cue].ravel())[0, 1] for old, new in pairs]
        assert np.median(cosines) > 0.98, STALE


@pytest.mark.parametrize("encoding", Encoding)
def test_fresh_keypoints_agree_with_the_stored_ones(records, encoding):
    similarities = Gallery.open(DEMO_INDEX).lookup.appearance.similarities
    shares = [similarities(new, encoding)[n] / similarities(old, encoding)[n] for n, old, new in records]
    assert np.median(shares) > 0.85, STALE


def test_the_demos_clear_queries_find_their_plates():
    assert Gallery.open(DEMO_INDEX).evaluate(queries=DEMO_QUERIES / "day").mean_average_precision > 0.85
