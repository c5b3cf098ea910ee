"""The frames that an index keeps of its videos. Each is a photo like any other, whose file is the video."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Container
from functools import partial
from pathlib import Path

from retrieval.errors import PhotoError
from retrieval.index.source import Source
from retrieval.index.survey import Files, Survey
from retrieval.photos import Photo
from retrieval.progress import Progress
from retrieval.reading import PlateReader
from retrieval.videos import Clip, follow_plates, stills
from retrieval.videos.files import DIGEST_DIGITS, frame_digest, milliseconds_of


class Frames:
    """Reads one run's videos, and holds their kept frames in `scratch` until they are described."""

    def __init__(self, source: Source, reader: PlateReader, scratch: Path, pinned: Container[str]) -> None:
        """`pinned` holds the digests of frames that must be kept if their video is read again."""
        self._source, self._reader, self._scratch, self._pinned = source, reader, scratch, pinned
        self._clips: dict[str, Clip] = {}
        self._indexed: dict[str, list[str]] = defaultdict(list)  # the digests of each video's frames
        self._restored: set[str] = set()
        self._restoring = threading.Lock()

    def add_to(self, found: Survey, indexed: Files, outdated: set[str], progress: Progress) -> None:
        """Add the frames of `found.videos` to its photos. Only new and outdated videos are read."""
        for digest, files in indexed.items():
            if files[0].offset is not None:
                self._indexed[digest[:DIGEST_DIGITS]].append(digest)
        for done, (video, files) in enumerate(found.videos.items()):
            frames: Collection[str] = self._indexed.get(video, [])
            if not frames or not outdated.isdisjoint(frames):
                frames = self._read(
                    video, found, indexed, partial(_report, progress, done, len(found.videos))
                )
            for digest in frames:
                own = [file.at(milliseconds_of(digest) / 1000) for file in files]
                away = found.photos[digest] if digest in found.out_of_reach else []
                found.photos[digest] = own + [file for file in away if file not in own]
                found.out_of_reach.discard(digest)

    def load(self, digest: str, path: str) -> tuple[Photo, PlateReader]:
        """A frame and its reader. An indexed frame is decoded again only for a new vocabulary."""
        video = digest[:DIGEST_DIGITS]
        if clip := self._clips.get(video):
            return clip.photo(milliseconds_of(digest))
        with self._restoring:
            if video not in self._restored:
                self._restored.add(video)
                stills.store_again(
                    self._source.folder / path, path, video, self._indexed[video], self._scratch
                )
        return stills.load(self._scratch, digest, path), self._reader

    def _read(
        self, video: str, found: Survey, indexed: Files, report: Callable[[int, int], None]
    ) -> list[str]:
        """A video that is damaged now keeps the frames that it had, or else gives those before the damage."""
        path = found.videos[video][0].path
        try:
            clip = follow_plates(
                self._source.folder / path, self._reader, self._scratch, path, self._pinned, report
            )
            if clip.digest != video:
                raise PhotoError(f"{path}: changed while it was being indexed")
        except PhotoError as error:
            found.keep_damaged(path, str(error), indexed)
            return []
        if clip.problem:
            if video not in self._indexed and found.keep_damaged(path, clip.problem, indexed):
                return []
            found.skipped[path] = f"{clip.problem}; the part before is indexed"
        self._clips[video] = clip
        return [frame_digest(video, milliseconds) for milliseconds in clip.frames]


def _report(progress: Progress, video: int, videos: int, done: int, total: int) -> None:
    """Each video counts as a hundred steps, so that a long one moves the bar too."""
    progress("Reading videos", 100 * video + 100 * done // total, 100 * videos)
