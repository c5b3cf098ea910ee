"""Galleries that visitors make. Each is reached only by a random key, which never leaves the server."""

import secrets
import shutil
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from retrieval.archives import Limits, unpack_photos
from retrieval.errors import FolderError, PlateSearchError
from retrieval.gallery import Gallery, build
from retrieval.index.build import BuildReport
from retrieval.progress import Progress
from retrieval.ui import turns
from retrieval.ui.library import Library

LIMITS = Limits(files=200, unpacked_bytes=100_000_000)  # so that a build fits a small host's memory
MINUTES = 60
MOST_GALLERIES = 8  # on the whole server; one more displaces the oldest

Files = Sequence[tuple[str, bytes]]

_galleries: dict[str, tuple[Library, ExitStack]] = {}


def make(files: Files, models: Path | None, progress: Progress) -> tuple[str, BuildReport]:
    """Index photos, or one zip of them. Returns the new gallery's key."""
    with turns.long_job(progress), ExitStack() as cleanup:
        home = Path(
            cleanup.enter_context(TemporaryDirectory(prefix="plate-search-", ignore_cleanup_errors=True))
        )
        report = _index(files, home, models, progress)
        library, key = Library(Gallery.open(home / "index", models)), secrets.token_hex()
        expiry = threading.Timer(60 * MINUTES, discard, [key])
        expiry.daemon = True
        cleanup.callback(expiry.cancel)
        _galleries[key] = library, cleanup.pop_all()
        expiry.start()
        for oldest in list(_galleries)[:-MOST_GALLERIES]:
            discard(oldest)
    return key, report


def find(key: str | None) -> Library | None:
    held = _galleries.get(key or "")
    return held[0] if held else None


def discard(key: str | None) -> None:
    if held := _galleries.pop(key or "", None):
        held[1].close()


def _index(files: Files, home: Path, models: Path | None, progress: Progress) -> BuildReport:
    photos = home / "photos"
    photos.mkdir()
    try:
        _store(files, photos)
        return build(photos, home / "index", models=models, progress=progress)
    except PlateSearchError as error:  # the server's paths are nothing to a visitor
        raise FolderError(str(error).replace(str(photos), "Your upload")) from None
    finally:
        shutil.rmtree(photos)  # the index has its own thumbnails


def _store(files: Files, folder: Path) -> None:
    if any(name.lower().endswith(".zip") for name, _ in files):
        if len(files) > 1:
            raise FolderError("Upload either photos or one zip, with nothing beside it.")
        unpack_photos(files[0][1], folder, LIMITS)
        return
    if len(files) > LIMITS.files or sum(len(data) for _, data in files) > LIMITS.unpacked_bytes:
        raise FolderError(f"The limit is {LIMITS.files} photos and {LIMITS.unpacked_bytes // 10**6} MB.")
    for number, (name, data) in enumerate(files, 1):
        try:
            path = folder / PureWindowsPath(name).name  # which drops folders and drives of either style
            (path.with_stem(f"{path.stem}_{number}") if path.is_file() else path).write_bytes(data)
        except (OSError, ValueError):
            raise FolderError(f"{name}: cannot be stored under this name") from None
