"""The cues by which photos are ranked. The stages, settings, sliders and tuning all go over `CUES`."""

from retrieval.cues import appearance, characters, geometry, hog, lbp, text
from retrieval.index.tables import CORE_TABLES

CUES = (
    text.CUE,
    appearance.CUE,
    hog.CUE,
    lbp.CUE,
    characters.CUE,
    geometry.CUE,
)
TABLES = tuple(dict.fromkeys([*CORE_TABLES, *(table for cue in CUES for table in cue.tables)]))
