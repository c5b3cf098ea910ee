"""Fit the reader's weights, and write them to retrieval/reading/weights.json.

    python -m tools.reader FOLDER ... [--without-marks FOLDER ...] [--without-plates FOLDER ...]
        [--halves FOLDER ...] [--boxes CSV]

Each folder holds <plate>/<photo>. Run it again after any change of the locator, the views or the formats.
It also draws plates, in the fonts of tools/fonts.txt.
"""

import argparse
import json
from dataclasses import asdict, replace
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from retrieval.reading.reader import load_reader
from retrieval.reading.weights import FILE, CharacterWeights, Weights
from retrieval.workers import one_thread_each
from tools.reader.characters import fit_characters
from tools.reader.observations import Observations, Region
from tools.reader.photos import NO_PLATE, labelled_photos

_MOST_PHOTOS = 250  # of one folder, so that no country outweighs the others
_DRAWN = 80


def fit_plate(regions: list[Region], weights: CharacterWeights) -> dict[str, float]:
    rows = [region.features(weights) for region in regions]
    model = LogisticRegression(fit_intercept=False)
    model.fit([list(row.values()) for row in rows], [region.is_plate for region in regions])
    return dict(zip(rows[0], model.coef_[0].round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--without-marks", type=Path, nargs="+", default=[], help="labels omit the province")
    parser.add_argument("--without-plates", type=Path, nargs="+", default=[], help="the photos show no plate")
    parser.add_argument("--halves", type=Path, nargs="+", default=[], help="half of the plates are held out")
    parser.add_argument("--boxes", type=Path, help="a CSV of photo, left, top, right, bottom")
    arguments, reader, seen = parser.parse_args(), load_reader(), Observations()
    with one_thread_each():
        for folder in (
            arguments.halves + arguments.folders + arguments.without_marks + arguments.without_plates
        ):
            photos = labelled_photos(folder, arguments.boxes)
            if folder in arguments.halves:
                photos = [photo for photo in photos if not photo.is_held_out]
            for photo in photos[:: -(-len(photos) // _MOST_PHOTOS)]:
                shown = replace(photo, label=NO_PLATE) if folder in arguments.without_plates else photo
                seen.add_photo(reader, shown, folder in arguments.without_marks)
        seen.add_other_scripts(reader, _DRAWN)
        characters = fit_characters(seen.examples, reader.weights.characters)
    FILE.write_text(
        json.dumps(asdict(Weights(characters, fit_plate(seen.regions, characters))), indent=2) + "\n"
    )
    print(f"Fitted to {len(seen.examples)} plates and {len(seen.regions)} regions:\n{FILE.read_text()}")


if __name__ == "__main__":
    main()
