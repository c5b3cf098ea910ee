"""Fit the probability that two photos show the same plate, and write its weights into the package.

    python -m tools.probability SET[,DERIVED...] ...

A SET is a folder of `<plate>/<photo>`; a DERIVED folder holds more queries: other photos, or altered copies
under the same names.

The figures are printed for the final weights, and for weights fitted with each set left out.
"""

import argparse
import json
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from retrieval.cli.output import print_table
from retrieval.search.probability import WEIGHTS_FILE, MatchModel
from tools.probability.fitting import BANDS, calibration, decisions, fit
from tools.probability.sets import Example, PhotoSet


def fit_and_report(sets: list[PhotoSet]) -> MatchModel:
    """The groups depend on the model, and its examples on the groups, so it is fitted twice."""
    first = {each.name: each.examples(None) for each in sets}
    grouping = fit(_without(first, None))
    second = {each.name: each.examples(grouping) for each in sets}
    final = fit(_without(second, None))
    rows, bands = [], []
    for each in sets:
        left_out = fit(_without(second, each.name))
        for title, model in (("final", final), ("left out", left_out)):
            examples = each.examples(model)
            for folder in dict.fromkeys(example.case.folder for example in examples):
                figures = decisions([example for example in examples if example.case.folder == folder], model)
                rows.append((folder, title, *figures.values()))
        bands.append(calibration(examples, left_out))
    print_table("Decisions", ("Queries", "Weights", *figures), sorted(rows))
    totals = zip(pairwise(BANDS), sum(bands[1:], bands[0]).tolist(), strict=True)
    shares = [
        (
            f"{low} to {min(high, 1)}",
            right + wrong,
            right / (right + wrong),
            right / (right + wrong + strangers / 2),
        )
        for (low, high), (right, wrong, strangers) in totals
    ]
    headers = ("Probability", "Pairs", "Share right", "If a third of the queries are strangers")
    print_table("Pairs of left-out sets", headers, shares)
    return final


def _without(examples: dict[str, list[Example]], name: str | None) -> list[Example]:
    return list(chain.from_iterable(some for key, some in examples.items() if key != name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", type=lambda text: [Path(part) for part in text.split(",")])
    with TemporaryDirectory() as work:
        sets = [PhotoSet.load(folder, derived, Path(work)) for folder, *derived in parser.parse_args().sets]
        model = fit_and_report(sets)
    Path(str(WEIGHTS_FILE)).write_text(json.dumps(model.weights, indent=1) + "\n")


if __name__ == "__main__":
    main()
