"""Registration undoes a misplaced cut, whatever the light."""

import cv2
import numpy as np
import pytest

from retrieval.features.regions import frame
from retrieval.features.registration import PictureKind, Registration
from tests.support import PLATES, crop

FRAME = PictureKind(80, 32, across=(-8, -4, 0, 4, 8), down=(-4, 0, 4))


def correlation(first, second):
    return np.corrcoef(first[4:-4, 8:-8].ravel(), second[4:-4, 8:-8].ravel())[0, 1]


def miscut(picture, seed):
    size = np.array(picture.shape[1::-1])
    corners = frame(*size) + np.random.default_rng(seed).uniform(-0.06, 0.06, (4, 2)) * size
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), frame(*size))
    return cv2.warpPerspective(picture, warp, size.tolist(), borderMode=cv2.BORDER_REPLICATE)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "light", [lambda pixels: pixels // 4, lambda pixels: 255 - pixels], ids=["dark", "negative"]
)
def test_a_miscut_view_is_laid_over_its_plate_and_another_plate_is_not(seed, light):
    reference = FRAME.prepare(crop(PLATES[0]))
    views = [FRAME.prepare(light(miscut(crop(plate), seed))) for plate in (PLATES[0], PLATES[2])]
    (same, other), _ = Registration(FRAME, reference).align(views)
    assert correlation(reference.pixels, same) > 0.9 > abs(correlation(reference.pixels, views[0].pixels))
    assert correlation(reference.pixels, other) < 0.75


def test_blank_and_noisy_pictures_give_finite_results():
    rng = np.random.default_rng(0)
    pictures = [FRAME.prepare(rng.integers(0, top, (48, 144), np.uint8)) for top in (1, 2, 256, 256)]
    for reference in pictures:
        assert all(np.isfinite(part).all() for part in Registration(FRAME, reference).align(pictures))
