"""The probability that a query shows the same plate as a candidate.

It is the product of two logistic regressions: that the plates are the same or nearly so, and that then
no character differs. `tools.probability` fits their weights.
"""

import json
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from importlib.resources import files
from itertools import combinations

import numpy as np

from retrieval.arrays import Array, Floats, Mask
from retrieval.search.evidence import Evidence

WEIGHTS_FILE = files(__package__) / "probability.json"

# Chosen from the error rates of `benchmarks.verdicts`: on real sets, under 1 in 50 matches is wrong, and
# under 1 in 10 likely results where no plate can be read.
MATCH = 0.8
LIKELY = 0.75
LEAST_AGREEMENT = 0.5  # a match must also read as the query does, in at least this share of its characters

# A plate that reads as the query does is called absent only if the pictures make it less likely than not.
_SAME_READING, _EVEN = 0.95, 0.5
_CHANCE = 0.4  # different plates agree in up to this share of their characters
_FULL_LEAD = 0.25  # a greater lead says no more
_FULL_SHORTFALL = 1.5  # nor does a greater shortfall


@dataclass(frozen=True)
class MatchModel:
    weights: dict[str, dict[str, float]]  # by factor, then by term

    def judge(self, evidence: Evidence) -> tuple[Floats, Mask, Mask]:
        """Each candidate's probability, whether it is a match, and whether it is at least likely."""
        probabilities: Floats = np.ones(len(evidence.measures))
        for factor, terms in FACTORS.items():
            weights = self.weights[factor]  # a term that has not been fitted yet has none
            logits = sum(weights.get(name, 0) * term for name, term in terms(evidence.measures).items())
            probabilities *= 0.5 + 0.5 * np.tanh(np.asarray(logits) / 2)
        probabilities = _exclusive(probabilities, evidence.texts)
        reads_alike = (evidence.measures["agreement"] >= LEAST_AGREEMENT) & (evidence.groups >= 0)
        reads_the_same = evidence.measures["agreement"] >= _SAME_READING
        is_likely = probabilities >= np.where(reads_the_same, _EVEN, LIKELY)
        return probabilities, (probabilities >= MATCH) & reads_alike, is_likely


@cache
def shipped_model() -> MatchModel:
    return MatchModel(json.loads(WEIGHTS_FILE.read_bytes()))


def near_terms(measures: Array) -> dict[str, Floats]:
    """The evidence that a candidate has the query's plate, or one that differs in a character or two."""
    plates, agreement = measures["plates"], measures["agreement"]
    legible, differing = plates * measures["legibility"] ** 2, measures["conflict"] - measures["missing"]
    # However alike the vehicles, they count for nothing once three characters clearly differ.
    vehicle = 1 - legible**2 * np.interp(differing, (1, 3), (0, 1))
    return {
        "constant": np.ones(len(measures)),
        "both legible": legible * vehicle,
        "share of characters that agree": measures["vouched"] * np.maximum(agreement - _CHANCE, 0),
        "all characters agree": legible * agreement**4 * np.exp(-2 * measures["conflict"]),
        "characters that differ, after the first": legible * np.clip(differing - 1, 0, 3),
        "similar pictures": measures["picture_trust"] * (measures["picture"] - 0.5),
        "appearance": vehicle * measures["appearance"],
        "lead in appearance": vehicle * _lead(measures["appearance"]),
        "lead in a second photo's appearance": vehicle * _lead(measures["second_appearance"]),
        "geometry": vehicle * measures["geometry"],
        "lead in geometry": vehicle * _lead(measures["geometry"]),
        "colour": vehicle * measures["colour"],
    }


def same_terms(measures: Array) -> dict[str, Floats]:
    """The evidence that none of its characters differs. Fleets look alike, so the vehicle has no say."""
    clarity = measures["legibility"] ** 2
    legible = measures["plates"] * clarity * (measures["agreement"] >= LEAST_AGREEMENT)
    differing, unread = legible * (measures["conflict"] - measures["missing"]), legible * measures["unread"]
    # Glyphs can be compared only as far as the pictures as a whole lie over one another, and it takes a
    # close fit to overrule two sure readings.
    aligned, close = (
        measures["picture_trust"] * clarity * np.interp(measures["picture"], span, (0, 1))
        for span in ((0.3, 0.7), (0.55, 0.85))
    )
    return {
        "constant": np.ones(len(measures)),
        "both legible": legible,
        "a character differs": np.minimum(differing, 1),
        "a second one differs": np.clip(differing - 1, 0, 1),
        "an end is cut off": legible * np.minimum(measures["missing"], 1),
        "similar pictures where the text is in doubt": (
            measures["picture_trust"] * (measures["picture"] - 0.7) * np.minimum(differing + unread, 1)
        ),
        "a doubtful glyph looks different": aligned * np.minimum(measures["doubtful_glyph"], _FULL_SHORTFALL),
        "any glyph looks different": close * np.minimum(measures["worst_glyph"], _FULL_SHORTFALL),
    }


FACTORS = {"near": near_terms, "same": same_terms}


def _exclusive(probabilities: Floats, texts: list[str | None]) -> Floats:
    """Two candidates that read differently cannot both be the plate, so their sum is at most 1."""
    limited = probabilities.copy()
    order = [row for row in np.argsort(-probabilities, kind="stable").tolist() if texts[row]]
    for likelier, other in combinations(order, 2):
        if limited[likelier] + limited[other] > 1 and _differ(texts[likelier] or "", texts[other] or ""):
            limited[other] = 1 - limited[likelier]
    return limited


def _differ(first: str, second: str) -> bool:
    """Whether two readings are too far apart for one to be a misreading or a part of the other."""
    shared = sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())
    return shared <= min(len(first), len(second)) - 3


def _lead(values: Floats) -> Floats:
    """How far each value lies above the best of the others, within limits."""
    second, best = np.sort(np.append(values, (0, 0)))[-2:]
    return np.asarray(np.clip(values - np.where(values == best, second, best), -_FULL_LEAD, _FULL_LEAD))
