"""A video's kept frames, as files in a temporary folder that are named after their digests."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import cv2

from retrieval.arrays import Pixels
from retrieval.errors import FolderError
from retrieval.photos import Photo, load_photo
from retrieval.videos.decoding import open_video
from retrieval.videos.files import frame_digest, open_file

_QUALITY = 95  # of their JPEGs, which are described like photos and must lose no detail


def store_again(path: Path, name: str, video: str, digests: Collection[str], folder: Path) -> None:
    """Put some frames of a video with the digest `video` into a folder again, without reading any plate."""
    with open_file(path, name) as file, open_video(file, name) as opened:
        for now, pixels in opened.frames():
            if (digest := frame_digest(video, now)) in digests:
                store(folder, digest, to_jpeg(pixels))


def load(folder: Path, digest: str, name: str = "the video") -> Photo:
    return replace(load_photo(folder / f"{digest}.jpg", name), digest=digest)


def store(folder: Path, digest: str, jpeg: bytes) -> None:
    try:
        (folder / f"{digest}.jpg").write_bytes(jpeg)
    except OSError as error:
        raise FolderError(f"{folder}: cannot keep a video's frames ({error.strerror})") from None


def to_jpeg(pixels: Pixels) -> bytes:
    image = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
