"""Galleries that visitors make. Each is reached only by a random key, which never leaves the server."""

import logging
import secrets
import shutil
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from retrieval.building import build
from retrieval.errors import FolderError, PlateSearchError
from retrieval.folders import LABEL_SUFFIXES, find_photos
from retrieval.gallery import Gallery
from retrieval.index.build import BuildReport
from retrieval.index.manifest import read_manifest
from retrieval.progress import Progress
from retrieval.ui import locks
from retrieval.ui.intake import Files, store_photos
from retrieval.ui.library import Library

MINUTES = 60
MOST_GALLERIES = 8  # on the whole server; one more displaces the oldest

_RETRY_MINUTES = 1

_galleries: dict[str, tuple[Library, TemporaryDirectory[str], threading.Timer]] = {}
_changing = threading.Lock()  # so that reopening cannot bring back a gallery that has just expired


@dataclass(frozen=True)
class Receipt:
    """A private gallery's key and build report, which its maker's visit holds."""

    key: str
    skipped: tuple[str, ...]  # a line for each file that was left out


def make(files: Files, models: Path | None, progress: Progress) -> Receipt:
    """Index photos, videos and label files, or one zip of them."""
    with locks.long_job(progress), ExitStack() as on_failure:
        home = TemporaryDirectory(prefix="plate-search-")
        on_failure.callback(_delete, home)
        report = _index(files, Path(home.name), models, progress)
        library, key = Library(Gallery.open(Path(home.name, "index"), models)), secrets.token_hex()
        on_failure.pop_all()
        expiry = _timer(MINUTES, discard, key)
        _galleries[key] = library, home, expiry
        expiry.start()
        for oldest in list(_galleries)[:-MOST_GALLERIES]:
            discard(oldest)
    return Receipt(key, report.skipped)


def find(key: str | None) -> Library | None:
    held = _galleries.get(key or "")
    return held[0] if held else None


def reopen(key: str) -> None:
    """Take in a gallery's corrections."""
    with _changing:
        if held := _galleries.get(key):
            gallery = held[0].gallery
            _galleries[key] = Library(Gallery.open(gallery.index.folder, reader=gallery.reader)), *held[1:]


def discard(key: str | None) -> bool:
    """Forget a gallery and delete it. Returns False if its files are still on the disk."""
    with _changing:
        held = _galleries.pop(key or "", None)
    if not held:
        return True
    _, home, expiry = held
    expiry.cancel()
    return _delete(home)


def _delete(home: TemporaryDirectory[str]) -> bool:
    """A failure is logged and tried again: on Windows, a virus scanner may hold a file open for a while."""
    try:
        home.cleanup()
    except OSError as error:
        logging.getLogger(__name__).error("Cannot delete the private gallery %s yet: %s", home.name, error)
        _timer(_RETRY_MINUTES, _delete, home).start()
        return False
    return True


def _timer(minutes: float, job: Callable[..., object], *arguments: object) -> threading.Timer:
    timer = threading.Timer(60 * minutes, job, arguments)
    timer.daemon = True
    return timer


def _index(files: Files, home: Path, models: Path | None, progress: Progress) -> BuildReport:
    photos = home / "photos"
    photos.mkdir()
    try:
        skipped = store_photos(files, photos)
        report = build(photos, home / "index", models=models, progress=progress)
    except PlateSearchError as error:  # the server's paths mean nothing to a visitor
        raise FolderError(str(error).replace(str(photos), "Your upload")) from None
    origin = read_manifest(home / "index").labelled
    if not (origin and origin.files):
        named = {line.partition(":")[0].partition(", line")[0] for line in report.skipped}
        skipped += [
            f"{name}: gives no labels" for name in find_photos(photos, LABEL_SUFFIXES) if name not in named
        ]
    shutil.rmtree(photos)  # the index has its own thumbnails
    return replace(report, skipped=tuple(sorted([*skipped, *report.skipped])))
