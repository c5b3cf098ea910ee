"""Word assignment, BoF, VLAD and ASMK, each against a plain loop."""

from collections import Counter

import numpy as np
import pytest

from retrieval.features import encodings
from retrieval.features.sift import DIMENSIONS, Keypoints, find_keypoints
from retrieval.features.vocabulary import VLAD_WORDS, Vocabulary
from tests.support import PLATES, photo


@pytest.fixture(scope="module")
def sample():
    return np.concatenate([find_keypoints(photo(plate)).descriptors for plate in PLATES])


@pytest.fixture(scope="module")
def vocabulary(sample):
    return Vocabulary.learn(sample, 400)


@pytest.fixture(scope="module")
def keypoints():
    found = find_keypoints(photo(PLATES[0], 1))
    return Keypoints(found.positions[:200], found.descriptors[:200])


def distances(descriptor, centres):
    return ((centres.astype(float) - descriptor) ** 2).sum(axis=1)


def residual_sums(keypoints, vocabulary, words_each):
    sums = {}
    assigned = vocabulary.assign(keypoints.descriptors, words_each)
    for descriptor, words in zip(keypoints.descriptors.astype(float), assigned.tolist(), strict=True):
        for word in words:
            sums[word] = sums.get(word, 0) + descriptor - vocabulary.words[word]
    return sums


def test_searching_every_branch_finds_the_nearest_words(vocabulary, keypoints):
    assert len(vocabulary.tree) > 3
    assigned = vocabulary.assign(keypoints.descriptors, 3, probes=len(vocabulary.tree))
    for descriptor, words in zip(keypoints.descriptors, assigned, strict=True):
        far = distances(descriptor, vocabulary.words)
        assert far[words] == pytest.approx(sorted(far)[:3], abs=1)


def test_the_quick_search_mostly_finds_the_nearest_word(vocabulary, keypoints):
    nearest = [distances(descriptor, vocabulary.words).argmin() for descriptor in keypoints.descriptors]
    assert np.mean(vocabulary.assign(keypoints.descriptors)[:, 0] == nearest) > 0.75


def test_learning_is_repeatable_and_beats_random_words(sample, vocabulary, keypoints):
    def error(words):
        return np.mean([distances(descriptor, words).min() for descriptor in keypoints.descriptors])

    assert np.array_equal(Vocabulary.learn(sample, 400).tree, vocabulary.tree)
    assert error(vocabulary.words) < error(np.random.default_rng(0).choice(sample, len(vocabulary.words)))


def test_bof_counts_each_descriptors_word(vocabulary, keypoints):
    expected = Counter(int(vocabulary.assign(descriptor[None])[0, 0]) for descriptor in keypoints.descriptors)
    rows = encodings.bag_of_features(keypoints, vocabulary)
    assert dict(zip(rows["word"].tolist(), rows["count"].tolist(), strict=True)) == expected


def test_vlad_sums_residual_vectors(sample, keypoints):
    vocabulary = Vocabulary.learn(sample, VLAD_WORDS)
    expected = np.zeros((VLAD_WORDS, DIMENSIONS))
    for word, total in residual_sums(keypoints, vocabulary, 1).items():
        rooted = np.sign(total) * np.sqrt(np.abs(total))
        expected[word] = rooted / np.linalg.norm(rooted)
    vector = encodings.vlad(keypoints, vocabulary)["vector"][0].astype(float)
    assert vector @ expected.ravel() / np.linalg.norm(vector) / np.linalg.norm(expected) > 0.999


@pytest.mark.parametrize("words_each", [1, 3])
def test_asmk_keeps_the_signs_of_each_words_residuals(vocabulary, keypoints, words_each):
    expected = residual_sums(keypoints, vocabulary, words_each)
    rows = encodings.asmk(keypoints, vocabulary, words_each)
    assert rows["word"].tolist() == sorted(expected)
    for row in rows:
        bits = np.unpackbits(np.frombuffer(row["signature"].tobytes(), np.uint8))
        assert bits.tolist() == (expected[row["word"]] > 0).tolist()


def test_no_keypoints_encode_as_nothing():
    none = find_keypoints(np.zeros((50, 50, 3), np.uint8))
    vocabulary = Vocabulary.learn(none.descriptors, VLAD_WORDS)
    assert len(encodings.bag_of_features(none, vocabulary)) == len(encodings.asmk(none, vocabulary, 3)) == 0
    assert not encodings.vlad(none, vocabulary)["vector"].any()
