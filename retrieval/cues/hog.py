"""The HOG cue: histograms of oriented gradients, which see outlines and edges."""

from retrieval.choices import Stage
from retrieval.cues.cue import Cue
from retrieval.cues.textures import TextureComparison
from retrieval.features.texture import HOG_LENGTH, draw_hog, photo_hog

_COMPARISON = TextureComparison("hog", HOG_LENGTH, photo_hog, draw_hog)

CUE = Cue(
    name="hog",
    title="HOG",
    stage=Stage.RERANK,
    help="How much similar outlines and edges count.",
    score=_COMPARISON.score,
    tables=_COMPARISON.tables,
    options=("region",),
    weight=0.3,
    classic_weight=0.5,
    setting="hog_weight",
    is_prominent=True,
    draw=_COMPARISON.draw,
)
