"""The appearance cue: how much each gallery photo's SIFT keypoints look like the query's."""

import numpy as np

from retrieval.arrays import Array, Floats, Integers, Mask, unit
from retrieval.choices import Encoding, Stage
from retrieval.cues.cue import Cue, Options, Search
from retrieval.features import encodings
from retrieval.index.description import Description
from retrieval.index.postings import Postings, TfIdf, inverse_frequencies, owners
from retrieval.index.segment import Segment
from retrieval.index.store import Index
from retrieval.index.tables import Table

_WORDS_PER_QUERY_DESCRIPTOR = 3  # makes up for a descriptor that falls near the border of two words
_MOST_POSTINGS = 400_000  # past this, a query's commonest words, which say least, are left out
_VLAD_CHUNK = 2048
_HALFWAY = 6.0  # the standard score that maps to one half
_FEWEST = 8  # a smaller gallery is padded with unrelated photos, or its best would always stand out


def _asmk_rows(photo: Description) -> Array:
    words_each = _WORDS_PER_QUERY_DESCRIPTOR if photo.is_query else 1
    return encodings.asmk(photo.keypoints, photo.vocabularies.asmk, words_each)


def _bof_rows(photo: Description) -> Array:
    return encodings.bag_of_features(photo.keypoints, photo.vocabularies.bof)


def _vlad_rows(photo: Description) -> Array:
    return encodings.vlad(photo.keypoints, photo.vocabularies.vlad)


ASMK = Table("asmk", encodings.ASMK, _asmk_rows, version=2, is_derived=False, uses_vocabulary=True)
BOF = Table("bof", encodings.BOF, _bof_rows, version=2, is_derived=False, uses_vocabulary=True)
VLAD = Table("vlad", encodings.VLAD, _vlad_rows, version=2, is_derived=False, uses_vocabulary=True)


def similarities(search: Search, encoding: Encoding) -> Floats:
    """(photos,) from 0 to about 1; VLAD's can be negative."""
    compare = {Encoding.ASMK: _by_asmk, Encoding.BOF: _by_bof, Encoding.VLAD: _by_vlad}[encoding]
    return compare(search.index, search.query)


def standardise(scores: Floats, candidates: Mask) -> Floats:
    """How far each photo stands out from the candidates, from -1 to 1."""
    others = scores[candidates]
    others = np.pad(others, (0, max(_FEWEST - len(others), 0)))
    deviations = (scores - others.mean()) / max(float(others.std()), 1e-6)
    return np.asarray(deviations / (np.abs(deviations) + _HALFWAY))


def rarity(index: Index) -> Floats:
    """Each ASMK word's weight. A word in every photo, such as a time stamp's, counts for little."""
    holders = np.maximum(index.cached(_holders), 1)
    return np.asarray(np.log1p(len(index) / holders) / np.log1p(len(index)), np.float32)


def _holders(index: Index) -> Integers:
    """How many photos hold each ASMK word."""
    counts = [segment.cached(_postings).counts for segment in index.segments]
    return np.asarray(np.sum(counts, axis=0)[: len(index.vocabularies.asmk.words)])


def _by_asmk(index: Index, query: Description) -> Floats:
    words = query.rows(ASMK)
    lengths = index.cached(_holders)[words["word"]]
    rarest = np.argsort(lengths, kind="stable")
    words = words[rarest[np.cumsum(lengths[rarest]) <= _MOST_POSTINGS]]
    weights = index.cached(rarity)[words["word"]]

    def in_segment(segment: Segment) -> Floats:
        postings = segment.cached(_postings)
        (photos, signatures), lengths = postings.find(words["word"]), postings.counts[words["word"]]
        votes = encodings.selectivity(signatures, words["signature"].repeat(lengths, axis=0))
        totals = np.bincount(photos, votes * weights.repeat(lengths), len(segment))
        return np.asarray(totals / np.sqrt(np.maximum(len(words) * postings.row_counts, 1)), np.float32)

    return index.join(in_segment)


def _postings(segment: Segment) -> Postings:
    rows, counts = segment.table(ASMK)
    return Postings(rows["word"], rows["signature"], counts)


def _by_bof(index: Index, query: Description) -> Floats:
    words, first = query.rows(BOF), index.segments[0]
    return index.join(lambda segment: segment.cached(_tf_idf, first).cosines(words["word"], words["count"]))


def _tf_idf(segment: Segment, first: Segment) -> TfIdf:
    """The first segment, which holds nearly all photos, sets the weights for every one."""
    rows, counts = segment.table(BOF)
    return TfIdf(rows["word"], rows["count"], owners(counts), len(segment), first.cached(word_weights))


def word_weights(segment: Segment) -> Floats:
    return inverse_frequencies(segment.table(BOF)[0]["word"], len(segment))


def _by_vlad(index: Index, query: Description) -> Floats:
    vector = unit(query.rows(VLAD)["vector"][0])

    def in_segment(segment: Segment) -> Floats:
        vectors = segment.cached(Segment.table, VLAD)[0]["vector"]
        chunks = np.array_split(vectors, len(vectors) // _VLAD_CHUNK + 1)
        return np.concatenate([unit(chunk) @ vector for chunk in chunks])

    return index.join(in_segment)


def _score(search: Search, photos: Integers, options: Options) -> Floats:
    scores = search.cached(similarities, options.encoding)
    return (standardise(scores, search.candidates) if options.standardise else scores)[photos]


CUE = Cue(
    name="appearance",
    title="Appearance",
    stage=Stage.INITIAL,
    help="How much a similar look counts.",
    score=_score,
    tables=(ASMK, BOF, VLAD),
    options=("encoding", "standardise"),
    weight=0.4,
    classic_weight=1,
    setting="appearance_weight",
    is_prominent=True,
)
