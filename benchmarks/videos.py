"""Measure how well, how fast and in how much memory videos are indexed.

    python -m benchmarks.videos FOLDER [--minutes 0.8 3.2]

FOLDER holds videos in sub-folders named after their plates; `A+B` shows two. For the memory, their frames are
joined into a 1080p H.264 video of 30 frames a second, which is repeated to each length.
"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2

from benchmarks.workbench import run_watched
from retrieval import Gallery
from retrieval.arrays import Pixels
from retrieval.cli.output import print_line, print_table
from retrieval.folders import VIDEO_SUFFIXES, find_photos
from retrieval.labels.agreement import comparable
from retrieval.videos.decoding import STEP, open_video

_RATE, _SIZE = 30, (1920, 1080)


def frames_of(videos: list[Path]) -> Iterator[Pixels]:
    for path in videos:
        with path.open("rb") as file, open_video(file, path.name) as video:
            yield from (frame.pixels for frame in video.frames())


def join(videos: list[Path], target: Path) -> None:
    """Join videos into one. The view pans between the frames that are taken over, so none repeats."""
    with av.open(str(target), "w") as container:
        stream = container.add_stream("libx264", _RATE, {"preset": "veryfast", "g": "30", "crf": "21"})
        stream.width, stream.height = _SIZE
        for number, pixels in enumerate(frames_of(videos)):
            large = cv2.resize(pixels, (_SIZE[0] + 16, (_SIZE[0] + 16) * pixels.shape[0] // pixels.shape[1]))
            large = cv2.copyMakeBorder(large, 0, max(_SIZE[1] - len(large), 0), 0, 0, cv2.BORDER_CONSTANT)
            for shift in range((_RATE * STEP + 500 * (number % 2)) // 1000):
                view = large[-_SIZE[1] :, 2 * shift : 2 * shift + _SIZE[0]].astype("u1", order="C")
                container.mux(stream.encode(av.VideoFrame.from_ndarray(view, "rgb24")))
        container.mux(stream.encode())


def repeat(source: Path, target: Path, seconds: float) -> None:
    """Copy a video's packets over and over, until the copy is this long."""
    with av.open(str(target), "w") as container, av.open(str(source)) as model:
        stream = container.add_stream_from_template(model.streams.video[0])
        end = round(seconds / (model.streams.video[0].time_base or 1))
        for shift in range(0, end, model.streams.video[0].duration or end):
            with av.open(str(source)) as again:
                for packet in again.demux(video=0):
                    if packet.dts is not None and packet.pts is not None and packet.dts + shift < end:
                        packet.stream, packet.dts, packet.pts = stream, packet.dts + shift, packet.pts + shift
                        container.mux(packet)


def index_costs(title: str, folder: Path, index: Path, length: float) -> tuple[str, ...]:
    """A row of the table, for videos that last `length` seconds in all."""
    before = os.times()
    took, peak = run_watched("index", folder, "--index", index, "--labels", "none")
    cpu = sum(os.times()[2:4]) - sum(before[2:4])  # the children's user and system time
    return title, f"{length:.0f} s", f"{took:.1f} s", f"{cpu:.1f} s", f"{length / cpu:.1f}", f"{peak:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, nargs="*", default=[0.8, 3.2])
    arguments = parser.parse_args()
    videos = [arguments.folder / path for path in find_photos(arguments.folder, VIDEO_SUFFIXES)]
    wanted = {comparable(plate) for path in videos for plate in path.parent.name.split("+")}
    with TemporaryDirectory() as scratch:
        work, length = Path(scratch), sum(STEP for _ in frames_of(videos)) / 1000
        rows = [index_costs(f"{len(videos)} videos", arguments.folder, work / "index", length)]
        listed = {comparable(row.plate) for row in Gallery.open(work / "index").plates()}
        print_line(
            f"{len(wanted & listed)} of {len(wanted)} plates found; others listed: {sorted(listed - wanted)}"
        )
        for minutes in arguments.minutes:
            if not (joined := work / "joined.mp4").exists():
                join(videos, joined)
            (folder := work / f"{minutes}").mkdir()
            repeat(joined, folder / "long.mp4", 60 * minutes)
            rows.append(index_costs("One 1080p video", folder, folder / "index", 60 * minutes))
        headers = ("Input", "Length", "Time", "CPU time", "Seconds of video a CPU second", "Peak memory")
        print_table("", headers, rows)


if __name__ == "__main__":
    main()
