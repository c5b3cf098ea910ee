"""Write retrieval/reading/ppocr/recogniser.onnx: RapidOCR's recogniser with its large layers in 8 bits.

    python -m tools.recogniser

The rounding is fitted to drawn plates. It needs the `onnx` package and the fonts, but not PyTorch.
"""

import onnx

from retrieval.arrays import Floats
from retrieval.reading.layout import Layout
from retrieval.reading.locator import Locator
from retrieval.reading.networks import BUNDLED_RECOGNISER, planes_of, rapidocr_models
from retrieval.reading.views import FIRST, SECOND, close_up
from retrieval.workers import one_thread_each
from tools.plates.chance import Chance
from tools.plates.scenes import close_scene
from tools.recogniser.graph import quantised

_SOURCE = "PP-OCRv6_rec_small.onnx"
_SEED, _PLATES = 12, 200


def drawn_strips() -> list[Floats]:
    """Drawn plates in each of the views in which the reader shows one to the recogniser."""
    chance, locator = Chance(_SEED), Locator()
    strips: list[Floats] = []
    while len(strips) < 3 * _PLATES:
        scene = close_scene(chance)
        for plate in scene.plates[:1]:
            layout = Layout.of(locator.look_closely(scene.pixels, plate.corners), scene.pixels.shape[1::-1])
            views = FIRST, SECOND, close_up(chance.random(), layout.pitch)
            strips += [planes_of(view.picture(scene.pixels, layout)) for view in views]
    return strips


if __name__ == "__main__":
    with one_thread_each():
        onnx.save(quantised(rapidocr_models() / _SOURCE, drawn_strips()), BUNDLED_RECOGNISER)
