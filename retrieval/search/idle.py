"""Tell which settings have no effect on one search, and why."""

import numpy as np

from retrieval.choices import Stage
from retrieval.cues import CUES
from retrieval.cues.cue import Search
from retrieval.search.stages import EXPANSION, Outcome
from retrieval.settings import Settings

_NOTICEABLE = 0.001  # a smaller share would be shown as 0.000


def idle_settings(search: Search, settings: Settings, outcome: Outcome) -> dict[str, str]:
    """By setting, a sentence on why moving it a little changes nothing here."""
    reasons = {}
    if settings.shortlist > (count := int(search.candidates.sum())):
        reasons["shortlist"] = f"There are only {count} photos to rank, and all are on the shortlist."
    if settings.kept > settings.shortlist:
        reasons["kept"] = f"The shortlist holds only {settings.shortlist} photos."
    for cue in CUES:
        share = outcome.stages[cue.stage].shares.get(cue.name)
        if share is not None and np.ptp(share) == 0:
            cause = (
                "No plate was read in the query"
                if _is_unread(search) and cue.needs_reading
                else "It scores all photos alike"
            )
            reasons[cue.setting] = f"{cause}, so this cue cannot reorder them."
    if reason := _idle_expansion(settings, outcome):
        reasons |= dict.fromkeys(("expansion_weight", "sharpness"), reason)
        if settings.expansion:
            reasons["expansion"] = reason
    elif settings.expansion > (most := min(settings.kept, settings.shortlist)):
        reasons["expansion"] = f"Only the {most} photos that the re-rank keeps can be neighbours."
    return reasons


def _is_unread(search: Search) -> bool:
    return search.plate is None or not search.query.plates[search.plate].confidence


def _idle_expansion(settings: Settings, outcome: Outcome) -> str | None:
    if not settings.expansion:
        return "The expansion is off."
    if not outcome.neighbour_weights.any():
        return "There is no other photo to join the query."
    reranked, final = outcome.stages[Stage.RERANK], outcome.stages[Stage.EXPANSION]
    if settings.expansion_weight and final.shares[EXPANSION].max() < _NOTICEABLE:
        return "The best photos' plates have no other photos to bring along."
    if settings.expansion_weight and (reranked.order == final.order)[:, : settings.results].all():
        return "The re-rank has already put the neighbours' finds first."
    return None
