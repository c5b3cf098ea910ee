"""Fit the two logistic regressions."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from retrieval.search.probability import FACTORS, LEAST_AGREEMENT, MatchModel
from tools.probability.sets import AS_IT_IS, GLYPH_UNREAD, STRANGER, TWIN, Example, PhotoSet

# Most searches are for a plate that the gallery holds, in a script that the reader knows.
_VARIANT_WEIGHTS = {AS_IT_IS: 1.0, STRANGER: 0.1, GLYPH_UNREAD: 0.1, TWIN: 0.15}
_FEWEST_QUERIES = 40  # a smaller folder does not count as much as a large one
_REGULARISATION = 0.05  # just enough to keep the weights finite where the examples can be parted perfectly


def fit(examples: Sequence[Example]) -> MatchModel:
    """Each folder of queries counts about the same, whatever its size."""
    sizes = Counter(example.case.folder for example in examples if example.case.variant == AS_IT_IS)
    cases, counts = [each.case for each in examples], [len(each.evidence.photos) for each in examples]
    weights = [_VARIANT_WEIGHTS[case.variant] / max(sizes[case.folder], _FEWEST_QUERIES) for case in cases]
    each_weight = np.repeat(weights, counts) * np.mean(list(sizes.values()))
    is_same = np.concatenate([each.case.right[each.evidence.photos] for each in examples])
    is_near = np.concatenate([each.case.near[each.evidence.photos] for each in examples])
    # Only a pair that reads alike can teach what a twin looks like; in the others nothing shows.
    reads_alike = (
        np.concatenate([each.evidence.measures["agreement"] for each in examples]) >= LEAST_AGREEMENT
    )
    lessons = {"near": (is_near, np.ones_like(is_near)), "same": (is_same, is_same | (is_near & reads_alike))}
    fitted = {}
    for factor, (truth, rows) in lessons.items():
        tables = [FACTORS[factor](example.evidence.measures) for example in examples]
        values = np.concatenate([np.column_stack(list(table.values())) for table in tables])
        regression = LogisticRegression(C=1 / _REGULARISATION, fit_intercept=False, solver="newton-cholesky")
        regression.fit(values[rows], truth[rows], each_weight[rows])
        fitted[factor] = dict(zip(tables[0], regression.coef_[0].round(3).tolist(), strict=True))
    return MatchModel(fitted)


def training_examples(sets: list[PhotoSet]) -> dict[str, list[Example]]:
    """By set. The examples depend on the groups, and those on a model, so a rough one is fitted first."""
    grouping = fit([example for each in sets for example in each.examples(None)])
    return {each.name: each.examples(grouping) for each in sets}
