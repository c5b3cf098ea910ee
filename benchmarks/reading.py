"""Print how exactly and how quickly plates are read, for each folder of <plate>/<photo>.

    python -m benchmarks.reading FOLDER ... [--halves FOLDER ...] [--boxes CSV] [--peer]

A reading is exact if the first plate is called a plate and spells the label, with O/0 and I/1 merged. A photo
in the folder NONE is right if nothing is called a plate. The time leaves out decoding and other text.
"""

import argparse
import time
from pathlib import Path
from statistics import mean, median

from retrieval.cli.output import print_table
from retrieval.index.describe import at_full_size
from retrieval.photos import load_photo
from retrieval.reading import Plate, Reading, choose_reader
from retrieval.workers import in_parallel
from tools.reader.photos import NO_PLATE, Labelled, labelled_photos


def read(photo: Labelled) -> tuple[list[Plate], float]:
    """The plates, and the milliseconds of processor time that reading them took."""
    loaded, started = load_photo(photo.path), time.thread_time()
    plates = choose_reader().read(loaded.pixels)
    return at_full_size(plates, loaded), 1000 * (time.thread_time() - started)


def is_exact(photo: Labelled, plates: list[Plate]) -> bool:
    if photo.label == NO_PLATE:
        return not any(plate.is_plate for plate in plates)
    return bool(plates) and plates[0].is_plate and photo.is_spelt(plates[0].reading)


def peer_share(photos: list[Labelled]) -> float:
    from benchmarks import peer  # RapidOCR is slow to import

    return mean(photo.is_spelt(Reading.certain(peer.read(photo.path)[0])) for photo in photos)


def measure(photos: list[Labelled]) -> tuple[int, float, float | str, str]:
    """The count, the share read exactly, the share whose first plate is the boxed one, the median time."""
    results, times = zip(*in_parallel(read, photos), strict=True)
    pairs = list(zip(photos, results, strict=True))
    found = [
        bool(plates) and photo.is_at(plates[0].corners) for photo, plates in pairs if photo.box is not None
    ]
    exact = float(mean(is_exact(*pair) for pair in pairs))
    return len(photos), exact, float(mean(found)) if found else "", f"{median(times):.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--halves", type=Path, nargs="+", default=[], help="list the held-out half apart")
    parser.add_argument("--boxes", type=Path, help="a CSV of photo, left, top, right, bottom")
    parser.add_argument("--peer", action="store_true", help="also score RapidOCR's most plate-like line")
    arguments = parser.parse_args()
    sets = {folder.name: labelled_photos(folder, arguments.boxes) for folder in arguments.folders}
    for folder in arguments.halves:
        for photo in labelled_photos(folder, arguments.boxes):
            sets.setdefault(f"{folder.name}, {'held out' if photo.is_held_out else 'fitted'}", []).append(
                photo
            )
    rows = [
        (name, *measure(photos), float(peer_share(photos)) if arguments.peer else "")
        for name, photos in sets.items()
    ]
    print_table("Reading plates", ("", "Photos", "Exact", "First is the plate", "Median", "RapidOCR"), rows)


if __name__ == "__main__":
    main()
