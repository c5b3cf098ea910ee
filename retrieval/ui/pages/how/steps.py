"""The title and the two sentences of each step of the method."""

from retrieval.features.vocabulary import VLAD_WORDS

STEPS = {
    "plate": (
        "Find and straighten the plate",
        "A small network marks the four corners of each plate. "
        "A warp then lays the plate flat, as if it were seen from straight ahead.",
    ),
    "characters": (
        "Read each character, with its alternatives",
        "The reader keeps up to four candidates for each character, each with a probability. "
        "The search counts them all, so a doubtful character does not lose the right photo.",
    ),
    "keypoints": (
        "Find keypoints",
        "SIFT finds spots that stand out from their surroundings, and so turn up again in other photos. "
        "It describes the edges around each one in 128 numbers.",
    ),
    "words": (
        "Turn them into visual words",
        "k-means has sorted the gallery's descriptors into groups that look alike, called visual words. "
        "Each row shows one word: a patch of the query, then patches of other photos that got the same word.",
    ),
    "histogram": (
        "Count the words, and weight them",
        "The bag of features (BoF) counts how often the photo holds each word. "
        "Inverse document frequency (IDF) then shrinks the common words, which tell few photos apart.",
    ),
    "residuals": (
        "Or sum the residuals",
        f"VLAD has only {VLAD_WORDS} words, and adds up the residuals: how the descriptors differ "
        "from their word. ASMK, the default, does the same with thousands of words, and keeps only the "
        "signs of each sum.",
    ),
    "textures": (
        "Re-rank by HOG and LBP",
        "HOG sums the edges' directions in each cell, and LBP notes which of a pixel's neighbours are "
        "brighter. The re-rank compares both between the query and each photo on the shortlist.",
    ),
    "neighbours": (
        "Expand the query",
        "The best photos join the query, each weighted by how likely it is to show the same plate. "
        "They bring along further photos that the query alone ranked lower.",
    ),
}
