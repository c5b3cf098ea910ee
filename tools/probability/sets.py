"""Labelled photo sets as examples: queries, each with the evidence for its candidates."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from benchmarks.workbench import Split, photos_in
from retrieval import Gallery, LabelSource
from retrieval.arrays import Array, Mask
from retrieval.cues.cue import Search
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.cues.pictures import BOXES
from retrieval.cues.text import GRAMS
from retrieval.index.description import Description
from retrieval.index.tables import PLATES
from retrieval.photos import resize
from retrieval.reading.plates import CLEAR
from retrieval.reading.readings import Reading
from retrieval.search.equal_readings import by_equal_readings, with_faint_plates
from retrieval.search.evidence import Evidence, gather
from retrieval.search.grouping import assign_groups
from retrieval.search.groups import Groups
from retrieval.search.probability import MatchModel
from retrieval.search.scorer import Scorer
from retrieval.workers import in_parallel

AS_IT_IS, STRANGER, GLYPH_UNREAD, TWIN = "as it is", "stranger", "glyph unread", "twin"
_UNREAD = Reading.certain("?").characters[0]
_TWIN_READINGS = (0.55, 0.35, 0.1)  # how often its glyph is read, left unread, or misread as the original
_PARTS = ((0, 1), (0, 0.5), (0.5, 1))  # of the glyph's height that is copied: 6 and 8 differ only in part
_NEAR = 2  # characters; the plates of a fleet are often so near


@dataclass(frozen=True, eq=False)
class Case:
    """One query, in one variant."""

    folder: str
    variant: str
    scorer: Scorer
    right: Mask  # (photos,)
    near: Mask  # (photos,) those, and the photos of plates that differ in few characters


@dataclass(frozen=True, eq=False)
class Example:
    case: Case
    groups: Groups
    evidence: Evidence


@dataclass(frozen=True, eq=False)
class PhotoSet:
    name: str
    gallery: Gallery
    cases: list[Case]

    @classmethod
    def load(cls, folder: Path, derived: list[Path], work: Path) -> "PhotoSet":
        """Split `<plate>/<photo>` into gallery and queries. `derived` holds more queries."""
        split = Split.make(folder, work / folder.name, derived, LabelSource.FOLDER)
        split.build()
        gallery, rng, cases = Gallery.open(split.index), np.random.default_rng(0), list[Case]()
        for name, queries in ({folder.name: split.queries} | {path.name: path for path in derived}).items():
            paths = photos_in(queries)
            for path, query in zip(paths, in_parallel(gallery.describe, paths), strict=True):
                cases += cases_of(gallery, name, query.description, path.parent.name, rng)
        return cls(folder.name, gallery, cases)

    def examples(self, model: MatchModel | None) -> list[Example]:
        """With the gallery's plates grouped by a model or, without one, by equal readings alone."""
        index = self.gallery.index
        none = np.zeros(len(index.cached(GalleryPlates).owners), np.uint32)
        identifiers = assign_groups(index, none, model) if model else by_equal_readings(index, none)
        groups = Groups(index, with_faint_plates(index, identifiers))
        return list(
            in_parallel(lambda case: Example(case, groups, gather(case.scorer, groups)[0]), self.cases)
        )


@contextmanager
def sets_from_arguments(description: str) -> Iterator[list[PhotoSet]]:
    """The sets that the command line names as `SET[,DERIVED...] ...`, indexed in a temporary folder."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", type=lambda text: [Path(part) for part in text.split(",")])
    with TemporaryDirectory() as work:
        yield [PhotoSet.load(folder, derived, Path(work)) for folder, *derived in parser.parse_args().sets]


def cases_of(
    gallery: Gallery, folder: str, query: Description, label: str, rng: np.random.Generator
) -> Iterator[Case]:
    """The query as it is, and in variants that real sets hold too seldom.

    A stranger has its plate's photos taken away. An unread glyph stands for another script. A twin is the
    same vehicle with one glyph of its plate copied over another, read in one of three ways.
    """
    right, nothing = np.array(gallery.labels.values) == label, np.zeros(len(gallery), bool)
    near = cdist([label], gallery.labels.values, scorer=Levenshtein.distance)[0] <= _NEAR

    def case(variant: str, photo: Description, right: Mask, allowed: Mask | None = None) -> Case:
        return Case(folder, variant, Scorer([Search(gallery.index, photo, allowed=allowed)]), right, near)

    yield case(AS_IT_IS, query, right)
    yield case(STRANGER, query, right, ~right)
    if query.plates and query.plates[0].is_plate and query.plates[0].confidence >= CLEAR:
        text = query.plates[0].text
        target, source = rng.integers(len(text), size=2).tolist()
        yield case(GLYPH_UNREAD, _altered(query, target, target, _UNREAD), right)
        if text[source] != text[target] and query.rows(BOXES)["boxes"][0, [source, target]].any(axis=1).all():
            characters = query.plates[0].reading.characters
            read_as = (characters[source], _UNREAD, characters[target])[rng.choice(3, p=_TWIN_READINGS)]
            yield case(TWIN, _altered(query, source, target, read_as, _PARTS[rng.integers(3)]), nothing)


def _altered(
    query: Description, source: int, target: int, read_as: Array, part: tuple[float, float] = (0, 1)
) -> Description:
    """The query with one character of its first plate copied over another, in its picture and its reading."""
    (first, *others), (picture, *other_pictures) = query.plates, query.plate_pictures
    characters, picture = first.reading.characters.copy(), picture.copy()
    characters[target] = read_as
    boxes = query.rows(BOXES)["boxes"][0, [source, target]] / 255 * np.tile(picture.shape[1::-1], 2)
    glyph, place = (
        picture[top : bottom + 1, left : right + 1] for left, top, right, bottom in boxes.astype(int)
    )
    if glyph.size and place.size:
        rows = slice(*(round(share * len(place)) for share in part))
        place[rows] = resize(glyph, *place.shape[1::-1])[rows]
    altered = Description(lambda table: None if table in (PLATES, GRAMS) else query.rows(table))
    altered.plates = [replace(first, reading=replace(first.reading, characters=characters)), *others]
    altered.plate_pictures, altered.thumbnail = [picture, *other_pictures], query.thumbnail
    return altered
