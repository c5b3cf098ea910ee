"""What is kept of a video: each plate's pass, and the frames that show it best."""

from dataclasses import dataclass, replace
from pathlib import Path

from retrieval.arrays import Pixels
from retrieval.decoding import Size
from retrieval.photos import Photo
from retrieval.reading import Plate, PlateReader
from retrieval.videos import stills
from retrieval.videos.files import frame_digest


@dataclass(frozen=True, eq=False)
class Pass:
    """One plate's time in view. Times are seconds since the video's start."""

    plate: Plate  # its pooled reading, with its corners in the best frame
    offset: float  # of the best frame
    start: float
    end: float
    place: int  # among the best frame's plates

    def to_dict(self) -> dict[str, object]:
        """The pass as `read --json` prints it."""
        return self.plate.to_dict() | {"offset": self.offset, "start": self.start, "end": self.end}


@dataclass(frozen=True, eq=False)
class Clip:
    """What is kept of a video. One without a legible plate keeps its first frame."""

    digest: str
    size: Size  # upright
    folder: Path  # holds the kept frames
    frames: dict[int, list[Plate]]  # by their milliseconds; the corners are in the reduced pixels
    passes: list[Pass]  # in the order of their starts; the corners are at full size
    problem: str | None  # why the video ended early

    @property
    def longest(self) -> Pass | None:
        """The pass of the plate that was in view for longest."""
        return max(self.passes, key=lambda each: each.end - each.start, default=None)

    def best_photo(self, seen: Pass | None) -> tuple[Photo, PlateReader]:
        """`photo` for a pass's best frame, or for the first frame of a video without a pass."""
        return self.photo(round(1000 * seen.offset) if seen else 0)

    def photo(self, milliseconds: int) -> tuple[Photo, PlateReader]:
        """A kept frame, and a reader that finds its pooled plates in it."""
        digest = frame_digest(self.digest, milliseconds)
        photo = replace(stills.load(self.folder, digest), size=self.size)
        return photo, _PooledReader(self.frames[milliseconds])


@dataclass(frozen=True)
class _PooledReader:
    """A reader that gives the plates which a frame is known to show."""

    plates: list[Plate]
    identity: str = "a video's passes"

    def read(self, pixels: Pixels) -> list[Plate]:
        return self.plates
