"""Print how often matches and likely results are right, and how well the probability is calibrated.

    python -m benchmarks.verdicts SET[,DERIVED...] ...

The arguments are those of `tools.probability`. Each set is judged with the shipped weights, and with weights
that are fitted on the other sets alone.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from retrieval.arrays import Integers
from retrieval.cli.output import print_table
from retrieval.search.probability import MatchModel, shipped_model
from retrieval.search.verdict import judge
from tools.probability.fitting import fit, training_examples
from tools.probability.sets import AS_IT_IS, STRANGER, TWIN, Example, PhotoSet, sets_from_arguments

BANDS = (0.1, 0.5, 0.9, 1.01)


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


def print_calibration(counts: Integers) -> None:
    """Each query was also run as a stranger, so half of the strangers' pairs make them a third of all."""
    rows = [
        (
            f"{low} to {min(high, 1)}",
            right + wrong,
            right / (right + wrong),
            right / (right + wrong + strangers / 2),
        )
        for (low, high), (right, wrong, strangers) in zip(pairwise(BANDS), counts.tolist(), strict=True)
    ]
    headers = ("Probability", "Pairs", "Share right", "If a third of the queries are strangers")
    print_table("Pairs of left-out sets", headers, rows)


def print_verdicts(sets: list[PhotoSet]) -> None:
    training, rows, bands = training_examples(sets), [], []
    for each in sets:
        left_out = fit([example for name, some in training.items() if name != each.name for example in some])
        for title, model in (("shipped", shipped_model()), ("left out", left_out)):
            examples = each.examples(model)
            for folder in dict.fromkeys(example.case.folder for example in examples):
                figures = decisions([example for example in examples if example.case.folder == folder], model)
                rows.append((folder, title, *figures.values()))
        bands.append(calibration(examples, left_out))
    print_table("Decisions", ("Queries", "Weights", *figures), sorted(rows))
    print_calibration(np.sum(bands, axis=0))


def main() -> None:
    with sets_from_arguments(__doc__) as sets:
        print_verdicts(sets)


if __name__ == "__main__":
    main()
