"""Turn the stages' matrices into an answer for one query."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from retrieval.arrays import Array, Floats, Integers
from retrieval.choices import Stage, Verdict
from retrieval.labels import Labels
from retrieval.search.answer import Answer, Neighbour, Ranking, Result
from retrieval.search.evidence import Evidence
from retrieval.search.probe import CLOSE_CUES, Lookup, Probe
from retrieval.search.stages import Scored, best_first, rank
from retrieval.search.typed import score_typed
from retrieval.search.verdict import Judgement, judge, likely_finds
from retrieval.settings import Settings

_LIKELY_AMONG = 10
_DIGITS = 5


class Search:
    """One photo query. It remembers every cue, so answering it under other settings only ranks again."""

    def __init__(self, probe: Probe, labels: Labels) -> None:
        self.probe, self._labels = probe, labels
        self._evidence = Evidence([probe])

    @cached_property
    def judgement(self) -> Judgement:
        return judge(self.probe)

    def answer(self, settings: Settings) -> Answer:
        probe, paths = self.probe, self.probe.lookup.snapshot.paths
        outcome = rank(self._evidence, settings)
        ranked = len(paths) - (probe.itself is not None)
        orders = [scored.order[0, :ranked] for scored in outcome.stages.values()]
        likely = likely_finds(probe, self.judgement, orders[-1][:_LIKELY_AMONG])
        is_absent = self.judgement.verdict is Verdict.ABSENT
        verdict = Verdict.LIKELY if is_absent and likely.any() else self.judgement.verdict
        facts = self._facts(settings, orders[0][: settings.shortlist], likely)
        shown = (settings.shortlist, min(settings.kept, settings.shortlist), settings.results)
        stages = {
            stage: facts.ranking(outcome.stages[stage], order, before, count, outcome.seconds[stage])
            for stage, order, before, count in zip(Stage, orders, orders[:1] + orders[:2], shown, strict=True)
        }
        neighbours = zip(outcome.neighbours[0].tolist(), outcome.neighbour_weights[0].tolist(), strict=True)
        return Answer(
            verdict=verdict,
            text=probe.plate.text if probe.plate and verdict is not Verdict.NO_PLATE else None,
            plates=probe.plates,
            plate=probe.text.plate,
            same_photo=[] if probe.itself is None else paths[probe.itself],
            stages=stages,
            neighbours=[Neighbour(photo, paths[photo][0], weight) for photo, weight in neighbours if weight],
            is_match=self.judgement.matches,
            is_likely=likely,
        )

    def _facts(self, settings: Settings, shortlist: Integers, likely: Array) -> "_Facts":
        lookup, text = self.probe.lookup, self.probe.text
        cues = {"text": text.scores, "appearance": self._evidence.appearance(settings)[0]}
        looks = self._evidence.close_look(shortlist[None], settings.region)[0]
        close = dict(zip(shortlist.tolist(), _named(CLOSE_CUES, looks), strict=True))
        return _Facts(lookup, self._labels, self.judgement.matches, likely, text.cosines, cues, close)


def answer_typed(lookup: Lookup, labels: Labels, typed: str, settings: Settings) -> Answer:
    started = time.perf_counter()
    found = score_typed(lookup.texts, typed)
    scores = lookup.texts.by_photo(found.rows)[None]
    scored = Scored({"text": scores}, scores, best_first(scores))
    facts = _Facts(lookup, labels, found.matches, found.likely, found.rows, {"text": scores[0]}, {})
    order = scored.order[0]
    ranking = facts.ranking(scored, order, order, settings.results, time.perf_counter() - started)
    return Answer(
        verdict=Verdict.FOUND if found.matches.any() else Verdict.ABSENT,
        text=found.pattern,
        plates=[],
        plate=None,
        same_photo=[],
        stages={Stage.INITIAL: ranking},
        neighbours=[],
        is_match=found.matches,
        is_likely=found.likely,
    )


@dataclass(frozen=True, eq=False)
class _Facts:
    """What is known of each photo, whatever the stage."""

    lookup: Lookup
    labels: Labels
    matches: Array
    likely: Array
    plate_scores: Floats  # (gallery plates,)
    cues: dict[str, Floats]  # (photos,) each
    close_cues: dict[int, dict[str, float]]  # by shortlisted photo

    def ranking(
        self, scored: Scored, order: Integers, before: Integers, shown: int, seconds: float
    ) -> Ranking:
        return Ranking(
            order, scored.scores[0, order], shown, seconds, partial(self._results, scored, order, before)
        )

    def _results(self, scored: Scored, order: Integers, before: Integers, places: Integers) -> list[Result]:
        photos, texts, paths = order[places], self.lookup.texts, self.lookup.snapshot.paths
        earlier = np.zeros(len(paths), int)
        earlier[before] = np.arange(len(before))
        rows = texts.counterparts(self.plate_scores, photos).tolist()
        cues = _by_photo(self.cues, photos)
        shares = _by_photo({cue: share[0] for cue, share in scored.shares.items()}, photos)
        return [
            Result(
                rank=place + 1,
                path=paths[photo][0],
                score=round(float(scored.scores[0, photo]), _DIGITS),
                match=bool(self.matches[photo]),
                likely=bool(self.likely[photo]),
                plate=texts.readings[row] if row >= 0 and texts.is_plate[row] else None,
                label=self.labels.values[photo],
                moved=int(earlier[photo]) - place,
                cues=own_cues | self.close_cues.get(photo, {}),
                shares=own_shares,
                copies=paths[photo][1:],
                photo=photo,
            )
            for place, photo, row, own_cues, own_shares in zip(
                places.tolist(), photos.tolist(), rows, cues, shares, strict=True
            )
        ]


def _by_photo(columns: dict[str, Floats], photos: Integers) -> list[dict[str, float]]:
    return _named(list(columns), np.stack([column[photos] for column in columns.values()], axis=1))


def _named(names: Sequence[str], table: Floats) -> list[dict[str, float]]:
    return [dict(zip(names, row, strict=True)) for row in table.astype(float).round(_DIGITS).tolist()]
