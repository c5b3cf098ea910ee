"""Build an index with every table that a gallery needs."""

from pathlib import Path

from retrieval.cues import CUES
from retrieval.folders import Folder
from retrieval.index.build import BuildReport, build_index
from retrieval.index.facts import LabelChoice
from retrieval.index.tables import CORE_TABLES
from retrieval.progress import Progress, silent
from retrieval.reading import PlateReader, choose_reader
from retrieval.search.grouping import GROUPS
from retrieval.sightings.paint import PAINT

TABLES = tuple(dict.fromkeys([*CORE_TABLES, *(table for cue in CUES for table in cue.tables), GROUPS, PAINT]))


def build(
    folder: Folder,
    index: Folder,
    *,
    labels: LabelChoice | None = None,
    times: bool | None = None,
    models: Folder | None = None,
    reader: PlateReader | None = None,
    replace: bool = False,
    progress: Progress = silent,
) -> BuildReport:
    """Index a folder of photos and videos or a zip of one, or bring its index up to date."""
    reader = choose_reader(reader, models)
    return build_index(Path(folder), Path(index), reader, TABLES, labels, times, replace, progress)
