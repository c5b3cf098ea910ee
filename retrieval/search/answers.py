"""Answer a search by photo or by typed plate."""

import time
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from retrieval.arrays import Floats, Integers, Mask
from retrieval.choices import Stage, Verdict
from retrieval.cues import CUES, text
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.index.store import Index
from retrieval.labels import Labels
from retrieval.search.grouping import groups_of
from retrieval.search.idle import idle_settings
from retrieval.search.results import Answer, Neighbour, Ranking, Result
from retrieval.search.scorer import Scorer
from retrieval.search.stages import Scored, best_first, rank
from retrieval.search.typed import score_typed
from retrieval.search.verdict import judgements
from retrieval.settings import Settings

_DIGITS = 5

CueScores = list[dict[str, float]]


def answer_photo(scorer: Scorer, labels: Labels, settings: Settings) -> Answer:
    """The answer to the scorer's one search."""
    (search,), index = scorer.searches, scorer.index
    outcome, (judgement,) = rank(scorer, settings), scorer.cached(judgements)
    orders = [scored.order[0, : search.candidates.sum()] for scored in outcome.stages.values()]
    cues = partial(_cue_scores, scorer, settings, orders[0][: settings.shortlist])
    cosines, verdict = search.cached(text.text_scores).cosines, judgement.verdict
    facts = _Facts(index, labels, judgement.matches, judgement.likely, judgement.probabilities, cosines, cues)
    shown = (settings.shortlist, min(settings.kept, settings.shortlist), settings.results)
    neighbours = zip(outcome.neighbours[0].tolist(), outcome.neighbour_weights[0].tolist(), strict=True)
    plates, plate = search.query.plates, search.plate
    return Answer(
        verdict=verdict,
        text=None if plate is None or verdict is Verdict.NO_PLATE else plates[plate].text or None,
        plates=plates,
        plate=plate,
        same_photo=[] if search.itself is None else [file.path for file in index.files(search.itself)],
        stages={
            stage: facts.ranking(stage, outcome.stages[stage], order, before, count, outcome.seconds[stage])
            for stage, order, before, count in zip(Stage, orders, orders[:1] + orders[:2], shown, strict=True)
        },
        neighbours=[Neighbour(photo, index.paths[photo], weight) for photo, weight in neighbours if weight],
        is_match=judgement.matches,
        is_likely=judgement.likely,
        idle=idle_settings(search, settings, outcome),
    )


def answer_typed(index: Index, labels: Labels, typed: str, settings: Settings, candidates: Mask) -> Answer:
    started = time.perf_counter()
    found = score_typed(index, typed)
    scores = index.cached(GalleryPlates).by_photo(found.scores)
    scored = Scored({text.CUE.name: scores[None]}, scores[None], best_first(scores)[None])
    order, matches, likely = scored.order[0], found.matches & candidates, found.likely & candidates
    order = order[candidates[order]]
    facts = _Facts(
        index,
        labels,
        matches,
        likely,
        None,
        found.scores,
        lambda photos: _by_photo({text.CUE.name: scores[photos]}),
    )
    ranking = facts.ranking(None, scored, order, order, settings.results, time.perf_counter() - started)
    return Answer(
        verdict=Verdict.FOUND if matches.any() else Verdict.LIKELY if likely.any() else Verdict.ABSENT,
        text=found.pattern,
        plates=[],
        plate=None,
        same_photo=[],
        stages={Stage.INITIAL: ranking},
        neighbours=[],
        is_match=matches,
        is_likely=likely,
        idle={},
    )


@dataclass(frozen=True, eq=False)
class _Facts:
    """What is known of each photo, whatever the stage."""

    index: Index
    labels: Labels
    matches: Mask
    likely: Mask
    probabilities: Floats | None
    plate_scores: Floats  # (gallery plates,)
    cue_scores: Callable[[Integers], CueScores]

    def ranking(
        self,
        stage: Stage | None,
        scored: Scored,
        order: Integers,
        before: Integers,
        shown: int,
        seconds: float,
    ) -> Ranking:
        """`before` is the order of the stage before. A typed search has no `stage` of cues."""
        stages = (Stage.INITIAL,) if stage is Stage.INITIAL else Stage if stage else ()
        names = [cue.name for cue in CUES if cue.stage in stages]
        describe = partial(self._results, scored, order, before, names)
        return Ranking(order, scored.scores[0, order], shown, seconds, describe)

    def _results(
        self,
        scored: Scored,
        order: Integers,
        before: Integers,
        names: list[str],
        places: Integers,
    ) -> list[Result]:
        photos = order[places]
        earlier = np.zeros(len(self.index), int)
        earlier[before] = np.arange(len(before))
        plates = self.index.cached(groups_of).texts_of(
            text.best_plates(self.index, self.plate_scores, photos)
        )
        unweighted = dict.fromkeys(names, np.zeros(len(photos)))
        shares = _by_photo(unweighted | {cue: share[0, photos] for cue, share in scored.shares.items()})
        times, cameras, offsets = map(self.index.facts, ("time", "camera", "offset"))
        copies = self.index.catalogues[0].copies  # photos that are held in memory have none
        cues = cache(partial(self.cue_scores, photos))
        scores, moves = _rounded(scored.scores[0, photos]), (earlier[photos] - places).tolist()
        matches, likely = self.matches[photos].tolist(), self.likely[photos].tolist()
        probabilities = None if self.probabilities is None else _rounded(self.probabilities[photos])
        return [
            Result(
                rank=place + 1,
                path=self.index.paths[photo],
                score=scores[row],
                match=matches[row],
                likely=likely[row],
                probability=probabilities[row] if probabilities else None,
                plate=plates[row],
                label=self.labels.values[photo],
                time=times[photo],
                camera=cameras[photo],
                video=None if offsets[photo] is None else self.index.files(photo)[0].path,
                offset=offsets[photo],
                moved=moves[row],
                shares=shares[row],
                copies=list(copies.get(photo, ())),
                photo=photo,
                _cues=partial(lambda row: cues()[row], row),
            )
            for row, (place, photo) in enumerate(zip(places.tolist(), photos.tolist(), strict=True))
        ]


def _cue_scores(scorer: Scorer, settings: Settings, shortlist: Integers, photos: Integers) -> CueScores:
    """Each photo's score by every cue of the stages that saw it, whatever the cue's weight."""

    def by_cues(stages: Container[Stage], some: Integers) -> CueScores:
        return _by_photo(
            {cue.name: scorer.scores(cue, settings, some[None])[0] for cue in CUES if cue.stage in stages}
        )

    scores, rows = by_cues([Stage.INITIAL], photos), np.flatnonzero(np.isin(photos, shortlist))
    for row, every in zip(rows.tolist(), by_cues(list(Stage), photos[rows]), strict=True):
        scores[row] = every
    return scores


def _by_photo(columns: dict[str, Floats]) -> CueScores:
    """The rows of a table that is given as named columns."""
    return [dict(zip(columns, row, strict=True)) for row in _rounded(np.array(list(columns.values())).T)]


def _rounded(values: Floats) -> list[Any]:
    return list(values.astype(float).round(_DIGITS).tolist())
