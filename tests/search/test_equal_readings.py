"""The quick test for readings that are close to one another, against plain sets."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from retrieval.search.equal_readings import has_neighbour


@given(st.lists(st.text("AB1京", max_size=4), min_size=1, max_size=8))
def test_neighbours_are_equal_once_each_has_lost_at_most_one_character(texts):
    variants = [{text[:place] + text[place + 1 :] for place in range(len(text) + 1)} for text in texts]
    expected = [sum(bool(own & other) for other in variants) > 1 for own in variants]
    assert has_neighbour(np.array(texts, "<U4")).tolist() == expected
