"""Fit the probability that two photos show the same plate, and write its weights into the package.

    python -m tools.probability SET[,DERIVED...] ...

A SET is a folder of `<plate>/<photo>`; a DERIVED folder holds more queries: other photos, or altered copies
under the same names. `benchmarks.verdicts` takes the same arguments, and prints the error rates.
"""

import json
from itertools import chain
from pathlib import Path

from retrieval.search.probability import WEIGHTS_FILE
from tools.probability.fitting import fit, training_examples
from tools.probability.sets import sets_from_arguments


def main() -> None:
    with sets_from_arguments(__doc__) as sets:
        model = fit(list(chain.from_iterable(training_examples(sets).values())))
    Path(str(WEIGHTS_FILE)).write_text(json.dumps(model.weights, indent=1) + "\n")


if __name__ == "__main__":
    main()
