"""Read a whole video. Its best frames go to a folder as the passes end, so memory stays flat."""

import os
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from retrieval.arrays import Pixels
from retrieval.decoding import Size
from retrieval.errors import PhotoError
from retrieval.photos import PhotoSource
from retrieval.progress import Progress, silent
from retrieval.reading import Plate, PlateReader
from retrieval.videos import stills
from retrieval.videos.clips import Clip, Pass
from retrieval.videos.decoding import Frame, open_video
from retrieval.videos.files import frame_digest, open_file, video_digest
from retrieval.videos.motion import changing
from retrieval.videos.tracks import Sighting, Track, as_seen, assign, is_over
from retrieval.workers import in_parallel


@contextmanager
def read_clip(
    source: PhotoSource, reader: PlateReader, name: str | None = None, progress: Progress = silent
) -> Iterator[Clip]:
    """A clip whose frames last as long as this context. If the video is cut off, leaving it raises."""
    with TemporaryDirectory(prefix="plate-search-") as folder:
        clip = follow_plates(source, reader, Path(folder), name, (), partial(progress, "Reading the video"))
        yield clip
    if clip.problem:
        raise PhotoError(clip.problem)


def follow_plates(
    source: PhotoSource,
    reader: PlateReader,
    folder: Path,
    name: str | None = None,
    pinned: Container[str] = (),
    report: Callable[[int, int], object] = lambda done, total: None,
) -> Clip:
    """Read a video's plates, and write the frames that show them best into `folder`.

    `pinned` holds the digests of frames to keep in any case. `report` is told the seconds done and in all.
    """
    name = name or (os.fspath(source) if isinstance(source, str | os.PathLike) else "the video")
    with open_file(source, name) as file:
        tracker = _Tracker(video_digest(file, name), folder, pinned)
        with open_video(file, name) as video:
            frames = changing(video.frames())
            for frame, plates in in_parallel(lambda frame: (frame, reader.read(frame.pixels)), frames):
                tracker.add(frame, plates)
                report(frame.milliseconds // 1000, max(video.milliseconds, frame.milliseconds) // 1000 + 1)
            return tracker.finish(video.size, video.problem)


@dataclass(eq=False)
class _Picture:
    """A frame that some track may keep, with all that was seen in it."""

    milliseconds: int
    seen: list[tuple["Track[_Picture]", Plate]] = field(default_factory=list)
    jpeg: bytes = b""


class _Tracker:
    """Builds a clip from a video's frames, which it is given in order, each with its plates."""

    def __init__(self, digest: str, folder: Path, pinned: Container[str]) -> None:
        self._digest, self._folder, self._pinned = digest, folder, pinned
        self._open: list[Track[_Picture]] = []
        self._ended: dict[Track[_Picture], tuple[Plate, int]] = {}  # the pooled plate, and the best frame
        self._kept: dict[int, list[tuple[Track[_Picture], Plate]]] = {}
        self._first: Frame | None = None

    def add(self, frame: Frame, plates: list[Plate]) -> None:
        now, pixels = frame
        self._first, picture = self._first or frame, _Picture(now)
        is_pinned = frame_digest(self._digest, now) in self._pinned
        sightings = [Sighting(now, plate, _is_whole(plate, pixels), is_pinned) for plate in plates]
        for track, sighting in zip(list(assign(self._open, sightings)), sightings, strict=True):
            picture.seen.append((track, sighting.plate))
            if track.add(sighting, picture) and not picture.jpeg:
                picture.jpeg = stills.to_jpeg(pixels)
        for track in [track for track in self._open if is_over(track, now)]:
            self._end(track)

    def finish(self, size: Size, problem: str | None) -> Clip:
        assert self._first is not None
        for track in list(self._open):
            self._end(track)
        if not self._kept:
            self._keep(_Picture(0, [], stills.to_jpeg(self._first.pixels)))
        shown = {now: [pair for pair in seen if pair[0] in self._ended] for now, seen in self._kept.items()}
        frames = {
            now: [as_seen(self._ended[track][0], plate) for track, plate in seen]
            for now, seen in sorted(shown.items())
        }
        scale, passes = np.divide(size, self._first.pixels.shape[1::-1], dtype=np.float32), []
        for track, (_, best) in self._ended.items():
            place = [each for each, _ in shown[best]].index(track)
            start, end = track.first.milliseconds / 1000, track.last.milliseconds / 1000
            passes.append(Pass(frames[best][place].scaled(scale), best / 1000, start, end, place))
        passes.sort(key=lambda each: (each.start, each.place))
        return Clip(self._digest, size, self._folder, frames, passes, problem)

    def _end(self, track: Track[_Picture]) -> None:
        self._open.remove(track)
        if plate := track.pooled():
            self._ended[track] = plate, track.kept[0][1].milliseconds
            for _, picture in track.kept:
                self._keep(picture)
        track.forget()

    def _keep(self, picture: _Picture) -> None:
        self._kept[picture.milliseconds] = picture.seen
        stills.store(self._folder, frame_digest(self._digest, picture.milliseconds), picture.jpeg)


def _is_whole(plate: Plate, pixels: Pixels) -> bool:
    return bool(((plate.corners > 0) & (plate.corners < np.subtract(pixels.shape[1::-1], 1))).all())
