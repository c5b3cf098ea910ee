"""Inverted lists and TF-IDF against plain loops."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.index import segment
from retrieval.index.description import Description
from retrieval.index.postings import Postings
from retrieval.index.tables import Table
from retrieval.index.tf_idf import Bags, Vectors, rarities

KEYS = st.sampled_from([0, 1, 2, 3, 4, 500, 65535])
BAGS = st.dictionaries(KEYS, st.integers(1, 9))
TABLE = Table("pairs", np.dtype([("key", "<u2"), ("value", "<u8")]), None, inverted=("key", "value"))


def photo_of(bag):
    photo = Description({TABLE: np.array(list(bag.items()), TABLE.dtype)}.get)
    photo.vocabularies = None
    return photo


@given(st.lists(BAGS, min_size=1), st.lists(KEYS), st.integers(1, 20))
@settings(max_examples=40)
def test_postings_list_the_photos_and_values_of_each_key(bags, wanted, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("retrieval.index.postings._BLOCK_ROWS", block)
        postings = Postings(segment.Segment.of(list(map(photo_of, bags)), [TABLE]), TABLE)
    found = zip(*postings.find(np.array(wanted, np.uint16)), strict=True)
    assert list(found) == [
        (photo, bag[key]) for key in wanted for photo, bag in enumerate(bags) if key in bag
    ]


@given(st.lists(BAGS, min_size=1, max_size=6), BAGS, st.sampled_from([0, 4]), st.integers(1, 30))
def test_tf_idf_is_the_cosine_of_weighted_counts(bags, query, smoothing, part):
    def vector(bag):
        held = {key: max(sum(key in other for other in bags), 1) for key in bag}
        weights = {key: bag[key] * (math.log(len(bags) / held[key]) + smoothing) for key in bag}
        return {key: weight / (math.hypot(*weights.values()) or 1) for key, weight in weights.items()}

    keys, counts = np.array([row for bag in bags for row in bag.items()], np.uint16).reshape(-1, 2).T
    packed = Bags(keys, counts, np.array(list(map(len, bags))))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("retrieval.index.tf_idf._PART_KEYS", part)
        vectors = Vectors(packed, rarities(packed) + smoothing)
    found = vectors.cosines(np.array(list(query), np.uint16), np.array(list(query.values()), np.uint16))
    expected = [
        sum(vector(bag).get(key, 0) * weight for key, weight in vector(query).items()) for bag in bags
    ]
    assert found == pytest.approx(expected, abs=1e-5)
