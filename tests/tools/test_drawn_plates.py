"""What the locator and the shipped character model learn from. These need the fonts in tools/fonts.txt."""

import numpy as np
import pytest

from retrieval.characters import load_model
from retrieval.locations import DEMO_CHARACTERS
from retrieval.reading.maps import UPSIDE_DOWN, Maps
from tools.characters import font_samples
from tools.locator.targets import targets_of
from tools.plates import fonts
from tools.plates.chance import Chance
from tools.plates.lettering import registration
from tools.plates.plate import DESIGNS
from tools.plates.scenes import close_scene, draw_scene

pytestmark = pytest.mark.skipif(
    not any(fonts.FOLDER.rglob("OSP-DIN.ttf")), reason="the fonts are not installed"
)
PATTERNS = {
    pattern for design in DESIGNS.values() for field in design["fields"] for pattern in field[4].split("|")
}


def test_the_same_seed_draws_the_same_scene():
    first, again, other = (draw_scene(Chance(seed)).pixels for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


def test_every_patterns_boxes_hold_its_ink():
    chance = Chance(0)
    for pattern in sorted(PATTERNS - {"?"}):
        line = registration(chance, pattern, chance.choice(fonts.PLATE))
        assert len(line.text) == len(line.boxes) > 0
        for left, top, right, bottom in line.boxes.round().astype(int):
            inked = np.flatnonzero(line.mask[top:bottom, left:right].max(axis=1) > 60)
            assert np.ptp(inked) > 0.7 * (bottom - top), pattern


def test_targets_decode_to_what_was_drawn():
    chance, checked = Chance(0), 0
    for scene in [close_scene(chance) for _ in range(20)]:
        targets = targets_of(scene)
        if not scene.plates or not 0 <= targets["classes"][0] < UPSIDE_DOWN:
            continue
        plates = np.dstack([targets["plate"], targets["corners"].reshape(16, 24, 8), np.zeros((16, 24, 4))])
        characters = np.dstack([20 * targets["character"] - 19, targets["boxes"]])
        seen = Maps(
            plates.transpose(2, 0, 1), characters.transpose(2, 0, 1), np.zeros((38, 16, 24))
        ).central_plate()
        [plate] = scene.plates
        assert seen.corners == pytest.approx(plate.corners, abs=0.01)
        distances = np.linalg.norm(
            seen.characters.mean(axis=1)[:, None] - plate.characters.mean(axis=1), axis=2
        )
        assert len(distances) and distances.min(axis=1).max() < 0.01
        checked += 1
    assert checked >= 5


def test_the_shipped_character_model_has_the_samples_that_the_tool_draws():
    drawn, shipped = font_samples(), load_model(DEMO_CHARACTERS).samples
    assert drawn.labels.tolist() == shipped.labels.tolist()
    assert np.abs(drawn.glyphs.astype(int) - shipped.glyphs).mean() < 2  # FreeType's versions differ a little
