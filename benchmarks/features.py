"""Time each feature through the Python API and the command line, on a small and a large input."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.workbench import Split, median_ms, photos_in, run, seconds
from retrieval import DEFAULT, Gallery, build, read_plates
from retrieval.characters import load_model, locate_plate, read_plate
from retrieval.evaluation.tuning import auto_tune, sweep
from retrieval.locations import DEMO_CHARACTERS
from retrieval.photos import load_photo, resize

Timing = tuple[str, float | None, float | None]
"""A feature, and its milliseconds through the API and from a cold process."""

_TWELVE_MEGAPIXELS = (4000, 3000)
_COLD_RUNS = range(3)


def enlarge(photo: Path, target: Path) -> Path:
    """The scene as a phone would save it: 12 megapixels, with sensor noise so that it is slow to decode."""
    width, height = _TWELVE_MEGAPIXELS
    scene = np.pad(
        resize(load_photo(photo).pixels, height, height),
        ((0, 0), ((width - height) // 2,) * 2, (0, 0)),
        "edge",
    )
    noise = np.random.default_rng(0).integers(-6, 7, (height, width, 1), np.int16)
    Image.fromarray((scene + noise).clip(0, 255).astype(np.uint8)).save(target, quality=92)
    return target


def time_features(split: Split, work: Path) -> Iterator[Timing]:
    gallery, queries = Gallery.open(split.index), photos_in(split.queries)
    small = queries[:: max(len(queries) // 12, 1)]
    large = [enlarge(photo, work / f"large-{number}.jpg") for number, photo in enumerate(small)]
    index = ("--index", split.index)

    def cold(*words: object) -> float:
        return median_ms(lambda _: run(*words), _COLD_RUNS)

    yield "--help", None, cold("--help")
    yield "Open the index", median_ms(lambda _: Gallery.open(split.index), _COLD_RUNS), None
    for size, photos in (("as given", small), ("12 megapixels", large)):
        search = median_ms(lambda photo: gallery.search(photo).results, photos)
        yield f"Search, {size}", search, cold("search", photos[0], *index)
        yield f"Read, {size}", median_ms(read_plates, photos), cold("read", photos[0])
    described = [gallery.describe(photo) for photo in small]
    answers = [query.search() for query in described]
    changed = DEFAULT.replace(hog_weight=1)
    yield (
        "Rank again after a setting changes",
        median_ms(lambda query: query.search(changed).results, described),
        None,
    )
    yield "Explain a result", median_ms(lambda query: query.explain(0), described), None
    typed = [f"{answer.text[:-1]}?" for answer in answers if answer.text] or ["A*"]
    yield (
        "Typed search",
        median_ms(lambda text: gallery.search_text(text).results, typed),
        cold("search", "--text", typed[0], *index),
    )
    yield (
        "Update with no change",
        1000 * seconds(lambda: build(split.gallery, split.index)),
        cold("index", split.gallery, *index),
    )
    yield "Evaluate each photo against the rest", 1000 * seconds(gallery.evaluate), cold("evaluate", *index)
    query_set, axis = gallery.query_set(), np.linspace(0, 2, 11).tolist()
    yield (
        "Heat map of 11×11",
        1000 * seconds(lambda: sweep(query_set, DEFAULT, {"hog_weight": axis, "lbp_weight": axis})),
        None,
    )
    yield (
        "Auto-tune",
        1000 * seconds(lambda: auto_tune(gallery.query_set(sample=300), DEFAULT)),
        cold("tune", *index),
    )
    model = load_model(DEMO_CHARACTERS)
    by_neighbours = median_ms(lambda photo: read_plate(model, locate_plate(load_photo(photo).pixels)), small)
    yield (
        "Read a plate by k-NN",
        by_neighbours,
        cold("characters", "read", small[0], "--plate", "--model", DEMO_CHARACTERS),
    )
