"""Inverted lists and TF-IDF against plain loops."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.index.postings import Postings, TfIdf, inverse_frequencies

KEYS = st.sampled_from([0, 1, 2, 3, 4, 500, 65535])
BAGS = st.dictionaries(KEYS, st.integers(1, 9))


@given(st.lists(st.lists(KEYS, unique=True), min_size=1), st.lists(KEYS))
@settings(max_examples=40)
def test_postings_list_the_photos_and_rows_of_each_key(photos, wanted):
    table = [(photo, key) for photo, keys in enumerate(photos) for key in keys]
    postings = Postings(
        np.array([key for _, key in table], np.uint16),
        np.arange(len(table)),
        np.array(list(map(len, photos))),
    )
    found = zip(*postings.find(np.array(wanted, np.uint16)), strict=True)
    expected = [(photo, row) for key in wanted for row, (photo, held) in enumerate(table) if held == key]
    assert list(found) == expected


@given(st.lists(BAGS, min_size=1, max_size=6), BAGS, st.sampled_from([0, 4]))
def test_tf_idf_is_the_cosine_of_weighted_counts(bags, query, smoothing):
    def vector(bag):
        held = {key: max(sum(key in other for other in bags), 1) for key in bag}
        weights = {key: bag[key] * (math.log(len(bags) / held[key]) + smoothing) for key in bag}
        return {key: weight / (math.hypot(*weights.values()) or 1) for key, weight in weights.items()}

    rows = [(key, count, owner) for owner, bag in enumerate(bags) for key, count in bag.items()]
    keys, counts, owners = np.array(rows, np.int32).reshape(-1, 3).T
    table = TfIdf(
        keys.astype(np.uint16),
        counts.astype(np.uint16),
        owners,
        len(bags),
        inverse_frequencies(keys, len(bags)) + smoothing,
    )
    found = table.cosines(np.array(list(query), np.uint16), np.array(list(query.values()), np.uint16))
    expected = [
        sum(vector(bag).get(key, 0) * weight for key, weight in vector(query).items()) for bag in bags
    ]
    assert found == pytest.approx(expected, abs=1e-5)
