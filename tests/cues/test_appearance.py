"""Scoring by appearance against plain loops."""

import math

import numpy as np
import pytest

from retrieval import CLASSIC, Encoding, Stage
from retrieval.cues.appearance import ASMK, BOF, rarity, similarities
from retrieval.cues.cue import Search
from retrieval.features.sift import DIMENSIONS
from tests.support import PLATES, encode, photo


def signs_by_word(index, number):
    rows = index.photo(number).rows(ASMK)
    return {int(row["word"]): int.from_bytes(row["signature"].tobytes()) for row in rows}


def tf_idf_vectors(index):
    counts = np.zeros((len(index), len(index.vocabularies.bof.words)))
    for number in range(len(index)):
        for row in index.photo(number).rows(BOF):
            counts[number, row["word"]] = row["count"]
    vectors = counts * np.log(len(counts) / np.maximum((counts > 0).sum(axis=0), 1))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_asmk_sums_cubed_cosines_over_shared_words(gallery):
    index = gallery.index
    query, expected = signs_by_word(index, 0), []
    for number in range(len(gallery)):
        other, total = signs_by_word(index, number), 0
        for word in query.keys() & other.keys():
            cosine = 1 - 2 * (query[word] ^ other[word]).bit_count() / DIMENSIONS
            total += rarity(index)[word] * max(cosine, 0) ** 3
        expected.append(total / math.sqrt(len(query) * len(other)))
    assert similarities(Search(index, index.photo(0)), Encoding.ASMK) == pytest.approx(expected, rel=1e-4)


def test_classic_starts_from_the_cosine_of_tf_idf_vectors(gallery):
    vectors = tf_idf_vectors(gallery.index)
    initial = gallery.as_query(0).search(CLASSIC).stages[Stage.INITIAL]
    assert initial.scores == pytest.approx((vectors @ vectors[0])[initial.photos], abs=1e-5)


def test_classic_reranks_by_hog_and_lbp_alone(gallery):
    results = gallery.as_query(0).search(CLASSIC).stages[Stage.RERANK].top(CLASSIC.shortlist)
    sums = [0.5 * result.cues["hog"] + 0.6 * result.cues["lbp"] for result in results]
    assert sums == pytest.approx(sorted(sums, reverse=True), abs=2e-5)


@pytest.mark.parametrize("number", range(0, 21, 4))
def test_classics_expansion_ranks_as_the_mean_vector_does(gallery, number):
    vectors = tf_idf_vectors(gallery.index)
    answer = gallery.as_query(number).search(CLASSIC)
    neighbours = answer.stages[Stage.RERANK].photos[:5].tolist()
    assert [neighbour.photo for neighbour in answer.neighbours] == neighbours
    cosines = (vectors @ vectors[[number, *neighbours]].mean(axis=0))[answer.final.photos]
    assert cosines == pytest.approx(sorted(cosines, reverse=True), abs=1e-6)


@pytest.mark.parametrize("encoding", Encoding)
def test_each_encoding_alone_knows_the_vehicle(gallery, encoding):
    settings = CLASSIC.replace(encoding=encoding)
    answers = {plate: gallery.search(encode(photo(plate, 100)), settings) for plate in PLATES[:4]}
    assert sum(answer.stages[Stage.INITIAL].top()[0].label == plate for plate, answer in answers.items()) >= 3
