"""The LBP cue: local binary patterns, which see fine texture."""

from retrieval.choices import Stage
from retrieval.cues.cue import Cue
from retrieval.cues.textures import TextureComparison
from retrieval.features.texture import LBP_LENGTH, draw_lbp, photo_lbp

_COMPARISON = TextureComparison("lbp", LBP_LENGTH, photo_lbp, lambda grey, cell: draw_lbp(grey))

CUE = Cue(
    name="lbp",
    title="LBP",
    stage=Stage.RERANK,
    help="How much a similar fine texture counts.",
    score=_COMPARISON.score,
    tables=_COMPARISON.tables,
    options=("region",),
    weight=0.3,
    classic_weight=0.6,
    setting="lbp_weight",
    is_prominent=True,
    draw=_COMPARISON.draw,
)
