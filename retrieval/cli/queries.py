"""Turn a command's arguments into its queries: files from folders, and plates from lists."""

import os
from collections.abc import Iterator
from pathlib import Path

from retrieval.errors import FolderError
from retrieval.folders import MEDIA_SUFFIXES, find_photos
from retrieval.spreadsheets import read_file


def files_in(arguments: list[str]) -> list[str]:
    """Each file as it was given, and each folder's photos and videos at any depth."""
    return [file for argument in arguments for file in _files_of(argument)]


def are_photos(files: list[str]) -> bool:
    """Whether these are several photos, which are best taken at once. A video fills every core by itself."""
    from retrieval.videos import is_video

    return len(files) > 1 and not any(map(is_video, files))


def typed_plates(texts: list[str], file: Path | None) -> list[str]:
    from retrieval.sightings.lists import MAX_LIST_BYTES, plates_in, split_plates

    plates = [plate for text in texts for plate in split_plates(text) or [text]]
    listed = plates_in(read_file(file, str(file), MAX_LIST_BYTES), str(file)) if file else []
    return list(dict.fromkeys([*plates, *listed]))


def _files_of(argument: str) -> Iterator[str]:
    if not argument or not Path(argument).is_dir():
        yield argument
    elif names := find_photos(Path(argument), MEDIA_SUFFIXES):
        yield from (os.path.join(argument, name) for name in names)  # noqa: PTH118 - keeps it as typed
    else:
        raise FolderError(f"{argument}: no photos or videos in this folder")
