"""The cues by which photos are ranked. The stages, settings, sliders and tuning all go over `CUES`."""

from retrieval.cues import appearance, characters, colour, geometry, hog, lbp, text

CUES = (
    text.CUE,
    appearance.CUE,
    hog.CUE,
    lbp.CUE,
    characters.CUE,
    geometry.CUE,
    colour.CUE,
)
