"""The one place where a video becomes pixels: a few frames a second, upright, and no larger than needed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np

from retrieval.arrays import Pixels
from retrieval.captures import time_in
from retrieval.decoding import WORKING_SIDE, Size
from retrieval.errors import PhotoError
from retrieval.videos.files import LIMITS, check_file
from retrieval.workers import worker_count

if TYPE_CHECKING:
    from av import VideoFrame
    from av.container import InputContainer

STEP = 250  # milliseconds between the frames that are read: a car in view for half a second is seen twice

# FFmpeg has hundreds of decoders. An upload reaches only those that cameras and editors write.
_CODECS = "h264,hevc,mpeg4,mjpeg,libdav1d,vp9,prores,mpeg2video,h263,msmpeg4,msmpeg4v2,dvvideo,rawvideo"
_FASTEST = 240  # frames a second; a file with more frames than that allows counts as too long
_SKIPPING_RATE = 24  # from this many frames a second, those that no other frame depends on are not decoded
_END_MARGIN = 1000  # milliseconds by which the frames may end before the stated length


class Frame(NamedTuple):
    milliseconds: int  # since the first frame
    pixels: Pixels  # (height, width, 3) RGB


@contextmanager
def open_video(file: BinaryIO, name: str) -> Iterator["Video"]:
    """Open a video. FFmpeg is told its container, so it never follows a playlist to other files."""
    import av  # slow to import, and photos do not need it

    kind = check_file(file, name)
    options = {"codec_whitelist": _CODECS, "max_pixels": str(LIMITS.megapixels * 10**6), "threads": "1"}
    try:
        with av.open(file, "r", kind, options, metadata_errors="replace") as container:
            yield Video(container, name)
    except av.FFmpegError as error:
        raise PhotoError(f"{name}: the video is cut off or damaged ({error.strerror})") from None


class Video:
    """An open video that has passed its limits, as far as its header tells."""

    def __init__(self, container: "InputContainer", name: str) -> None:
        if not (streams := [stream for stream in container.streams.video if stream.codec_context]):
            raise PhotoError(f"{name}: holds no pictures that can be decoded")
        self._container, self._stream, self._name = container, streams[0], name
        self._rate = float(self._stream.guessed_rate or _SKIPPING_RATE)
        # The duration of a cut-off AVI is an estimate of what is left, but its count of frames is as stated.
        ticks = self._stream.frames if container.format.name == "avi" else self._stream.duration
        self.milliseconds = round(1000 * (ticks or 0) * (self._stream.time_base or 0))
        self.size: Size = (self._stream.width, self._stream.height)  # upright once a frame has been read
        self.problem: str | None = None  # why the frames ended early, once they have
        if (codec := self._stream.codec_context.name) not in _CODECS.split(","):
            raise PhotoError(f"{name}: its codec, {codec}, is not read; save it as MP4 with H.264")
        if self.size[0] * self.size[1] > LIMITS.megapixels * 10**6:
            raise PhotoError(f"{name}: its frames have more than the limit of {LIMITS.megapixels} megapixels")
        self._check_length(self.milliseconds)

    def start_time(self, path: str) -> datetime | None:
        """An iPhone's local time, or else the time in the path, or else the file's UTC in this time zone."""
        tags = self._container.metadata
        if local := time_in(tags.get("com.apple.quicktime.creationdate", "")) or time_in(path):
            return local
        with suppress(ValueError, OverflowError, OSError):
            stated = datetime.fromisoformat(tags.get("creation_time", ""))
            return time_in(stated.astimezone().isoformat()) if time_in(stated.isoformat()) else None
        return None

    def frames(self) -> Iterator[Frame]:
        """The first frame of each `STEP`."""
        first, due, now = None, 0, 0
        for count, frame in enumerate(self._decode()):
            seconds = count / self._rate if frame.pts is None else frame.time
            first = seconds if first is None else first
            now = max(round(1000 * (seconds - first)), now)
            self._check_length(max(now, 1000 * count // _FASTEST))
            if now >= due:
                yield Frame(now, self._upright(frame, is_first=not due))
                due = (now // STEP + 1) * STEP
        if not due:
            raise PhotoError(f"{self._name}: the video is cut off or damaged (no frame can be decoded)")
        if now + _END_MARGIN + 2000 / self._rate < self.milliseconds:
            self.problem = f"{self._name}: cut off or damaged after {now / 1000:.1f} s"

    def _decode(self) -> Iterator["VideoFrame"]:
        """The stream's frames, without the damaged ones, which a player would pass over too."""
        import av

        decoder = self._stream.codec_context
        decoder.options = {"max_pixels": str(LIMITS.megapixels * 10**6)}
        decoder.thread_type, decoder.thread_count = "AUTO", min(worker_count(), 4)
        decoder.skip_frame = "NONREF" if self._rate >= _SKIPPING_RATE else "DEFAULT"
        with suppress(av.InvalidDataError):
            for packet in self._container.demux(self._stream):
                with suppress(av.InvalidDataError):
                    yield from self._stream.decode(packet)

    def _upright(self, frame: "VideoFrame", is_first: bool) -> Pixels:
        """A frame with square pixels, turned as the phone was held, and of the first frame's size."""
        if is_first:
            stretch = min(max(float(self._stream.sample_aspect_ratio or 1), 0.25), 4)
            self._stored = max(round(frame.width * stretch), 1), frame.height
            self._turns = round(frame.rotation / 90)
            self.size = self._stored[::-1] if self._turns % 2 else self._stored
        width, height = (max(side // max(max(self.size) // WORKING_SIDE, 1), 1) for side in self._stored)
        pixels = frame.to_ndarray(format="rgb24", width=width, height=height, interpolation="AREA", threads=1)
        return np.ascontiguousarray(np.rot90(pixels, self._turns), np.uint8)

    def _check_length(self, milliseconds: int) -> None:
        if milliseconds > 60_000 * LIMITS.minutes:
            raise PhotoError(f"{self._name}: longer than the limit of {LIMITS.minutes} minutes")
