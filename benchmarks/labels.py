"""Check that a labelled folder gives the same figures in every label layout, and no labels without one.

    python -m benchmarks.labels FOLDER

FOLDER holds a sub-folder for each plate. Its photos are copied under names that say nothing. For CCPD's
names, the labels must be Chinese plates without their province. The last line is about the table of plates.
"""

import argparse
import shutil
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.workbench import photos_in
from retrieval import Gallery, LabelSource, build
from retrieval.cli.output import print_line, print_table
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.labels import ccpd
from retrieval.labels.agreement import reads_as
from retrieval.search.grouping import groups_of
from retrieval.sightings.paint import clashes, plate_paints

Filing = tuple[str, dict[str, str]]
"""A photo's new path without its extension, and text to append to other files."""


def _ccpd(number: int, plate: str) -> Filing:
    codes = "_".join(str(ccpd.BODY.index(sign)) for sign in plate)
    return f"{number:04}-95_113-154&383_386&473-386&473_177&454_154&383_363&402-11_{codes}-37-15", {}


def _voc(name: str) -> str:
    return f"<annotation><object><name>{name}</name></object></annotation>"


LAYOUTS: dict[str, Callable[[int, str], Filing]] = {
    "Folders": lambda n, plate: (f"{plate}/{n}", {}),
    "A table": lambda n, plate: (f"img/eu{n}", {"truth.csv": f"eu{n};{plate}\r\n"}),
    "OpenALPR": lambda n, plate: (f"eu{n}", {f"eu{n}.txt": f"eu{n}.jpg\t1\t2\t80\t20\t{plate}\n"}),
    "Pascal VOC": lambda n, plate: (f"JPEGImages/eu{n}", {f"Annotations/eu{n}.xml": _voc(plate)}),
    "CCPD": _ccpd,
    "Classes and boxes": lambda n, _: (
        f"eu{n}",
        {f"eu{n}.xml": _voc("licence"), f"eu{n}.txt": "0 .5 .5 .2 .1"},
    ),
    "No labels": lambda n, _: (f"a{n:03}e152_jpg.rf.0c1f9d", {}),
}


def refile(photos: list[Path], layout: Callable[[int, str], Filing], folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for number, photo in enumerate(photos):
        path, texts = layout(number, photo.parent.name)
        files = {name: text.encode() for name, text in texts.items()} | {
            path + photo.suffix: photo.read_bytes()
        }
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("ab") as file:
                file.write(data)


def figures(gallery: Gallery) -> tuple[object, ...]:
    if gallery.labels.source is LabelSource.NONE:
        return 0, "", ""
    evaluation, reading = gallery.evaluate(), gallery.evaluate_reading()
    return reading.photos, f"{evaluation.mean_average_precision:.6f}", f"{reading.accuracy:.4f}"


def describe_table(gallery: Gallery, truth: list[str]) -> str:
    """The table of plates against the labels. A row that is no photo's likeliest is another vehicle's."""
    rows, groups = gallery.plates(), gallery.index.cached(groups_of)
    plates = gallery.index.cached(GalleryPlates)
    main = [row for row in rows if plates.is_first[groups.members(row.group)].any()]
    listed = sum(any(reads_as(row.plate, label) for row in rows) for label in set(truth))
    paints = plate_paints(gallery.index)
    unflagged = [groups.members(row.group) for row in main if row.photos > 1 and not row.different_vehicles]
    joined = [paints[np.concatenate(pair)] for pair in combinations(unflagged, 2)]
    caught = np.mean([clashes(each, np.zeros(len(each), int), 1) != [None] for each in joined])
    flagged = {row.plate: row.different_vehicles for row in rows if row.different_vehicles}
    return (
        f"{listed} of {len(set(truth))} plates in {len(main)} rows; "
        f"{len(rows) - len(main)} rows of other vehicles. "
        f"Flagged: {flagged}. Of all pairs of the {len(unflagged)} other rows with several photos, "
        f"{caught:.0%} would be flagged if they had one plate."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    photos, rows = photos_in(parser.parse_args().folder), []
    with TemporaryDirectory() as scratch:
        folder, index = Path(scratch, "photos"), Path(scratch, "index")
        for title, layout in LAYOUTS.items():
            refile(photos, layout, folder)
            build(folder, index)
            rows.append((title, *figures(gallery := Gallery.open(index))))
        print_table("", ("Layout", "Labelled photos", "mAP", "Reading accuracy"), rows)
        print_line(describe_table(gallery, [photo.parent.name for photo in photos]))


if __name__ == "__main__":
    main()
