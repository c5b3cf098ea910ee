"""The appearance cue: how much each gallery photo's SIFT keypoints look like the query's."""

from collections.abc import Iterator

import numpy as np

from retrieval.arrays import Array, Floats, Integers, Mask, unit
from retrieval.choices import Encoding, Stage
from retrieval.cues.cue import Cue, Options, Search
from retrieval.features import encodings
from retrieval.index.description import Description
from retrieval.index.postings import Postings
from retrieval.index.segment import Segment, in_blocks
from retrieval.index.store import Index
from retrieval.index.tables import Table
from retrieval.index.tf_idf import Bags, TfIdf

_WORDS_PER_QUERY_DESCRIPTOR = 3  # makes up for a descriptor that falls near the border of two words
_MOST_POSTINGS = 400_000  # past this, a query's commonest words, which say least, are left out
_VLAD_BLOCK = 100  # photos whose vectors, as floats, stay in the processor's cache
_HALFWAY = 6.0  # the standard score that maps to one half
_FEWEST = 8  # a smaller gallery is padded with unrelated photos, or its best would always stand out


def _asmk_rows(photo: Description) -> Array:
    words_each = _WORDS_PER_QUERY_DESCRIPTOR if photo.is_query else 1
    return encodings.asmk(photo.keypoints, photo.vocabularies.asmk, words_each)


def _bof_rows(photo: Description) -> Array:
    return encodings.bag_of_features(photo.keypoints, photo.vocabularies.bof)


def _vlad_rows(photo: Description) -> Array:
    return encodings.vlad(photo.keypoints, photo.vocabularies.vlad)


ASMK = Table(
    "asmk",
    encodings.ASMK,
    _asmk_rows,
    version=2,
    is_derived=False,
    uses_vocabulary=True,
    inverted=("word", "signature"),
)
BOF = Table("bof", encodings.BOF, _bof_rows, version=2, is_derived=False, uses_vocabulary=True)
VLAD = Table("vlad", encodings.VLAD, _vlad_rows, version=2, is_derived=False, uses_vocabulary=True)


def similarities(search: Search, encoding: Encoding) -> Floats:
    """(photos,) from 0 to about 1; VLAD's can be negative."""
    compare = {Encoding.ASMK: _by_asmk, Encoding.BOF: _by_bof, Encoding.VLAD: _by_vlad}[encoding]
    return compare(search.index, search.query)


def standardise(scores: Floats, candidates: Mask) -> Floats:
    """How far each photo stands out from the candidates, from -1 to 1."""
    if len(others := scores[candidates]) < _FEWEST:
        others = np.pad(others, (0, _FEWEST - len(others)))
    deviations = (scores - others.mean()) / max(float(others.std()), 1e-6)
    return np.asarray(deviations / (np.abs(deviations) + _HALFWAY))


def rarity(index: Index) -> Floats:
    """Each ASMK word's weight. A word in every photo, such as a time stamp's, counts for little."""
    holders = np.maximum(index.cached(_holders), 1)
    return np.asarray(np.log1p(len(index) / holders) / np.log1p(len(index)), np.float32)


def _holders(index: Index) -> Integers:
    """How many photos hold each ASMK word."""
    counts = [segment.cached(Postings, ASMK).lengths for segment in index.segments]
    return np.asarray(np.sum(counts, axis=0)[: len(index.vocabularies.asmk.words)])


def _by_asmk(index: Index, query: Description) -> Floats:
    words = query.rows(ASMK)
    if (holders := index.cached(_holders)[words["word"]]).sum() > _MOST_POSTINGS:
        rarest = np.argsort(holders, kind="stable")
        words = words.take(np.sort(rarest[np.cumsum(holders[rarest]) <= _MOST_POSTINGS]))
    weights = index.cached(rarity)[words["word"]]

    def in_segment(segment: Segment) -> Floats:
        postings = segment.cached(Postings, ASMK)
        (photos, signatures), lengths = postings.find(words["word"]), postings.lengths[words["word"]]
        votes = encodings.selectivity(signatures, words["signature"].repeat(lengths, axis=0))
        totals = np.bincount(photos, votes * weights.repeat(lengths), len(segment))
        sizes = len(words) * segment.cached(Segment.row_counts, ASMK)
        return np.asarray(totals / np.sqrt(np.maximum(sizes, 1)), np.float32)

    return index.join(in_segment)


def _bags_of_words(segment: Segment) -> Bags:
    rows, sizes = segment.table(BOF)
    return Bags(rows["word"], rows["count"], sizes)


_WORDS = TfIdf(_bags_of_words)


def word_weights(first: Segment) -> Floats:
    """Each BoF word's weight in the index that starts with this segment."""
    return _WORDS.weights(first)


def _by_bof(index: Index, query: Description) -> Floats:
    words = query.rows(BOF)
    return _WORDS.cosines(index, words["word"], words["count"])


def _by_vlad(index: Index, query: Description) -> Floats:
    vector = unit(query.rows(VLAD)["vector"][0])

    def in_segment(segment: Segment) -> Floats:
        products = np.concatenate([block @ vector for block in _vlad_blocks(segment)])
        return np.asarray(products / segment.cached(_vlad_lengths))

    return index.join(in_segment)


def _vlad_blocks(segment: Segment) -> Iterator[Floats]:
    for block in in_blocks(range(len(segment)), _VLAD_BLOCK):
        yield segment.table(VLAD, block)[0]["vector"].astype(np.float32)


def _vlad_lengths(segment: Segment) -> Floats:
    squares = np.concatenate([np.vecdot(block, block) for block in _vlad_blocks(segment)])
    return np.asarray(np.sqrt(np.maximum(squares, 1)))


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
