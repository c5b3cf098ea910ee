"""Character boxes are put in reading order, wherever the plate lies in the photo."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.features.regions import corners_of, frame
from retrieval.reading.layout import Layout
from retrieval.reading.locator import Location


def row(text, left, top, height, score=0.85):
    """Each character with its box and score. A space leaves its place empty."""
    pitch = 0.6 * height
    boxes = [(left + n * pitch, top, left + (n + 0.85) * pitch, top + height) for n in range(len(text))]
    return [(sign, box, score) for sign, box in zip(text, boxes, strict=True) if sign != " "]


PLATES = {
    "K LE 4821": row("K LE 4821", 20, 20, 70),
    "KL E 4821": row("KL E 4821", 20, 20, 70),
    "KL 47 Z 4821": row("KL", 90, 10, 60) + row("47 Z", 50, 80, 60) + row("4821", 50, 150, 60),
    "4CK7392": row("4", 10, 40, 90) + row("C", 66, 40, 42) + row("K", 66, 88, 42) + row("7392", 98, 40, 90),
    "K482197": row("K", 20, 40, 54) + row("482", 54, 18, 76) + row("197", 192, 12, 54),
    "482917": row("STATE", 90, 10, 22, score=0.55) + row("482917", 20, 50, 80),
}


@pytest.mark.parametrize("spaced", PLATES)
@given(seed=st.integers(0, 10**6))
def test_boxes_are_ordered_and_grouped_at_any_turn(spaced, seed):
    rng = np.random.default_rng(seed)
    signs, boxes, scores = (np.array(part) for part in zip(*PLATES[spaced], strict=True))
    shuffled, angle = rng.permutation(len(signs)), rng.uniform(0, 2 * np.pi)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    corners, characters = (points @ turn + 2000 for points in (frame(420, 220), corners_of(boxes)[shuffled]))
    layout = Layout.of(Location(corners, 1, characters, scores[shuffled], np.zeros(0)), (4000, 4000))
    placed, gaps = layout.characters(
        layout.positions, np.arange(len(layout.order)), np.zeros(len(layout.order) - 1)
    )
    assert (
        "".join(
            " " * gap + sign for gap, sign in zip(gaps.tolist(), signs[shuffled][layout.order], strict=True)
        )
        == spaced
    )
    np.testing.assert_allclose(placed, characters[layout.order], atol=0.05)
    assert (np.diff(layout.positions) > 0).all()
