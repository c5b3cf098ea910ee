"""The committed demo is small, and its index is what this code would build."""

import numpy as np
import pytest

from retrieval import Encoding, Gallery
from retrieval.cues import colour, hog, lbp
from retrieval.cues.appearance import similarities
from retrieval.cues.cue import Search
from retrieval.folders import find_photos
from retrieval.index.describe import describe_photo
from retrieval.index.manifest import FORMAT
from retrieval.index.store import Index
from retrieval.locations import ARTIFACTS, DEMO_GALLERY, DEMO_INDEX, DEMO_QUERIES
from retrieval.photos import digest_of, load_photo
from retrieval.reading import choose_reader

STALE = "the demo's index is stale: run `python -m tools.demo`"


@pytest.fixture(scope="module")
def stored():
    return Index.open(DEMO_INDEX, thorough=True)


@pytest.fixture(scope="module")
def pairs(stored):
    """A dozen photos as they are stored, and freshly described."""
    fresh = [describe_photo(load_photo(DEMO_GALLERY / path), choose_reader()) for path in stored.paths[:12]]
    for photo in fresh:
        photo.vocabularies = stored.vocabularies
    return [(stored.photo(number), photo) for number, photo in enumerate(fresh)]


def test_the_demo_is_at_most_10_mb():
    assert sum(path.stat().st_size for path in ARTIFACTS.rglob("*") if path.is_file()) <= 10_000_000


def test_the_index_has_this_format_reader_and_tables(stored):
    assert (stored.manifest.format, Gallery.open(DEMO_INDEX).is_outdated()) == (FORMAT, False), STALE


def test_the_index_holds_the_gallerys_photos(stored):
    indexed = {file.path: stored.photo(n).digest for n in range(len(stored)) for file in stored.files(n)}
    present = {path: digest_of((DEMO_GALLERY / path).read_bytes()) for path in find_photos(DEMO_GALLERY)}
    assert indexed == present, STALE


def test_fresh_readings_agree_with_the_stored_ones(pairs):
    """Processors round differently, which can tip a doubtful plate."""

    def agree(old, new):
        return bool(old) == bool(new) and all(
            one.text == other.text
            and abs(one.quality - other.quality) < 0.03
            and np.abs(one.corners - other.corners).max() < 4
            for one, other in zip(old[:1], new[:1], strict=False)
        )

    assert sum(agree(old.plates, new.plates) for old, new in pairs) >= len(pairs) - 2, STALE


@pytest.mark.parametrize(
    "table", [hog.CUE.tables[0], lbp.CUE.tables[0], *colour.CUE.tables], ids=lambda table: table.name
)
def test_fresh_textures_agree_with_the_stored_ones(pairs, table):
    rows = [[photo.rows(table)[:1].view("u1") for photo in pair] for pair in pairs]
    correlations = [np.corrcoef(old, new)[0, 1] for old, new in rows if len(old) and len(new)]
    assert np.median(correlations) > 0.98, STALE


@pytest.mark.parametrize("encoding", Encoding)
def test_fresh_keypoints_agree_with_the_stored_ones(stored, pairs, encoding):
    scores = [
        [similarities(Search(stored, photo), encoding)[n] for photo in pair] for n, pair in enumerate(pairs)
    ]
    assert np.median([new / old for old, new in scores]) > 0.85, STALE


def test_the_demos_clear_queries_find_their_plates():
    assert Gallery.open(DEMO_INDEX).evaluate(queries=DEMO_QUERIES / "day").mean_average_precision > 0.85
