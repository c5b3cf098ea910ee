"""Decide which photos show the query's plate, from the probabilities alone, which no setting sways."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Floats, Mask
from retrieval.choices import Verdict
from retrieval.cues.cue import Search
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.reading.plates import CLEAR, FAINT, PLATE_LIKE
from retrieval.search.evidence import Evidence, gather
from retrieval.search.grouping import groups_of
from retrieval.search.groups import Groups
from retrieval.search.probability import MatchModel, shipped_model
from retrieval.search.scorer import Scorer


@dataclass(frozen=True, eq=False)
class Judgement:
    verdict: Verdict
    probabilities: Floats  # (photos,) 0 for a photo that the initial search left far behind
    matches: Mask  # (photos,)
    likely: Mask  # (photos,)


def judgements(scorer: Scorer) -> list[Judgement]:
    """One for each of the scorer's searches. Use `scorer.cached(judgements)`."""
    groups = scorer.index.cached(groups_of)
    pairs = zip(scorer.searches, gather(scorer, groups), strict=True)
    return [judge(search, groups, evidence, shipped_model()) for search, evidence in pairs]


def judge(search: Search, groups: Groups, evidence: Evidence, model: MatchModel) -> Judgement:
    """Every photo of a group shares the group's probability."""
    owners = search.index.cached(GalleryPlates).owners
    probabilities = np.zeros(len(search.index), np.float32)
    matches, likely = np.zeros((2, len(search.index)), bool)
    for group, photo, chance, is_match, is_likely in zip(
        evidence.groups, evidence.photos, *model.judge(evidence), strict=True
    ):
        photos = owners[groups.members(group)] if group >= 0 else photo
        probabilities[photos] = np.maximum(probabilities[photos], chance)
        matches[photos] |= is_match
        likely[photos] |= is_likely
    probabilities *= search.candidates
    matches &= search.candidates & (search.plate_probability >= FAINT)
    likely &= search.candidates & ~matches
    return Judgement(_verdict(search, matches, likely, evidence.measures), probabilities, matches, likely)


def _verdict(search: Search, matches: Mask, likely: Mask, measures: Array) -> Verdict:
    if matches.any():
        return Verdict.FOUND
    if search.plate is None or search.plate_probability < PLATE_LIKE:
        return Verdict.NO_PLATE
    if search.query.plates[search.plate].confidence < CLEAR:
        return Verdict.UNREAD
    if likely.any():
        return Verdict.LIKELY
    # Mud or glare may hide the rest of a plate that holds the whole reading.
    is_held = (measures["missing"] > 0) & (
        measures["agreeing"] > len(search.query.plates[search.plate].text) - 0.5
    )
    return Verdict.UNREAD if is_held.any() else Verdict.ABSENT
