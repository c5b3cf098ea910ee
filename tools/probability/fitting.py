"""Fit the logistic regression, and measure what it decides."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from retrieval.arrays import Integers
from retrieval.search.probability import FACTORS, LEAST_AGREEMENT, MatchModel
from retrieval.search.verdict import judge
from tools.probability.sets import AS_IT_IS, GLYPH_UNREAD, STRANGER, TWIN, Example

# Most searches are for a plate that the gallery holds, in a script that the reader knows.
_VARIANT_WEIGHTS = {AS_IT_IS: 1.0, STRANGER: 0.1, GLYPH_UNREAD: 0.1, TWIN: 0.15}
_FEWEST_QUERIES = 40  # a smaller folder does not count as much as a large one
_REGULARISATION = 0.05  # just enough to keep the weights finite where the examples can be parted perfectly
BANDS = (0.1, 0.5, 0.9, 1.01)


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


def decisions(examples: Sequence[Example], model: MatchModel) -> dict[str, float]:
    """Precision and recall over photos, and the share of strangers that get a match or are shown a photo."""
    counts, strangers, twins = Counter[str](), [], []
    for example in examples:
        case = example.case
        judgement = judge(case.scorer.searches[0], example.groups, example.evidence, model)
        shown = judgement.matches | judgement.likely
        if case.variant == STRANGER:
            strangers.append((judgement.matches.any(), shown.any()))
        elif case.variant == TWIN:
            twins.append(judgement.matches.any())
        elif case.variant == AS_IT_IS:
            counts["wanted"] += case.right.sum()
            for name, chosen in (("match", judgement.matches), ("shown", shown)):
                counts.update({name: chosen.sum(), f"right {name}": (chosen & case.right).sum()})
    figures = {}
    for name in ("match", "shown"):
        figures[f"{name} precision"] = counts[f"right {name}"] / counts[name] if counts[name] else np.nan
        figures[f"{name} recall"] = counts[f"right {name}"] / counts["wanted"]
    figures["twins matched"] = float(np.mean(twins)) if twins else np.nan
    return figures | dict(zip(("false alarms", "misled"), np.mean(strangers, axis=0), strict=True))


def calibration(examples: Sequence[Example], model: MatchModel) -> Integers:
    """(bands, 3) the pairs of a query and a photo between two of BANDS: right, wrong, and a stranger's."""
    counts = np.zeros((len(BANDS) - 1, 3), int)
    for example in (each for each in examples if each.case.variant in (AS_IT_IS, STRANGER)):
        case = example.case
        chances = judge(case.scorer.searches[0], example.groups, example.evidence, model).probabilities
        kinds = np.where(case.right, 0, 2 if case.variant == STRANGER else 1)
        counts += np.histogram2d(chances, kinds, (BANDS, range(4)))[0].astype(int)
    return counts
