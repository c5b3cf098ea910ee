"""Videos as phones and recorders write them, and files that must be refused."""

import io
import time
from datetime import datetime

import cv2
import numpy as np
import pytest

from retrieval.errors import PhotoError
from retrieval.videos import files, is_video
from retrieval.videos.decoding import open_video
from tests.support import FIXTURES, encode, video

UPRIGHT = np.zeros((96, 64, 3), np.uint8)
UPRIGHT[:48, :32] = (250, 20, 20)
NOISE = list(np.random.default_rng(0).integers(0, 255, (60, 64, 64, 3), np.uint8))


def decoded(data):
    with open_video(io.BytesIO(data), "a.mp4") as opened:
        return opened, list(opened.frames())


@pytest.mark.parametrize(
    ("kind", "codec", "rate"),
    [
        ("mp4", "libx264", 30),
        ("mov", "libx265", 10),
        ("avi", "mjpeg", 12),
        ("avi", "mpeg4", 25),
        ("avi", "libx264", 60),
    ],
)
def test_four_frames_a_second_are_read(kind, codec, rate):
    opened, frames = decoded(video([UPRIGHT] * 2 * rate, kind, codec, rate, bf="2" if "26" in codec else "0"))
    assert [frame.milliseconds // 250 for frame in frames] == list(range(8))
    assert (opened.size, opened.problem) == ((64, 96), None)
    assert np.abs(frames[-1].pixels.astype(int) - UPRIGHT).mean() < 6


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_frames_are_turned_upright_as_a_player_turns_them(turns, tmp_path):
    (path := tmp_path / "a.mov").write_bytes(
        video([np.rot90(UPRIGHT, -turns)] * 2, "mov", rotation=90 * turns)
    )
    opened, frames = decoded(path.read_bytes())
    assert opened.size == (64, 96)
    for pixels in (frames[0].pixels, cv2.VideoCapture(str(path)).read()[1][..., ::-1]):
        assert np.abs(pixels.astype(int) - UPRIGHT).mean() < 6


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a process's time zone")
def test_the_start_is_local_time(monkeypatch):
    def start(path, **tags):
        return decoded(video([UPRIGHT], "mov", tags=tags))[0].start_time(path)

    apple, utc = {"com.apple.quicktime.creationdate": "2024-05-17T08:30:00+0900"}, "2024-05-16T23:30:00Z"
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        starts = {start("a.mov", creation_time=utc), start("20200101_000000.mov", **apple)}
    time.tzset()
    assert starts == {start("VID_20240517_083000.mp4", creation_time=utc)} == {datetime(2024, 5, 17, 8, 30)}
    assert start("a.mov") is None


def test_a_tag_that_is_not_utf8_does_no_harm():
    data = video([UPRIGHT], "avi", "mjpeg", tags={"title": "Caf_ gate"})
    opened, frames = decoded(data.replace(b"Caf_", b"Caf\xe9", 1))
    assert (b"Caf_" in data, opened.start_time("a.avi"), len(frames)) == (True, None, 1)


def test_a_cut_off_recording_gives_its_start_and_says_so():
    data = video(NOISE, "avi", "mjpeg")
    opened, frames = decoded(data[: len(data) // 2])
    assert 9 < len(frames) < 15
    assert opened.problem.startswith("a.mp4: cut off or damaged after 2.")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: b"", "the file is empty"),
        (lambda: b"#EXTM3U\n#EXTINF:1,\nother.mp4\n", "not a video"),
        (lambda: video(NOISE)[:9000], "cut off or damaged"),
        (lambda: video(NOISE[:2], "avi", "ffv1"), "its codec, ffv1, is not read"),
        (lambda: video([UPRIGHT] * 70, rate=1), "longer than the limit of 1 minutes"),
        (lambda: video([np.zeros((1002, 1002, 3), np.uint8)]), "limit of 1 megapixels"),
        (lambda: bytes(1_000_001), "larger than the limit of 1 MB"),
    ],
)
def test_a_bad_video_is_refused_with_its_name_and_cause(monkeypatch, data, cause):
    for limit in ("minutes", "megapixels", "megabytes"):
        monkeypatch.setattr(files.LIMITS, limit, 1)
    with pytest.raises(PhotoError, match=rf"^a\.mp4: .*{cause}"):
        decoded(data())


@pytest.mark.parametrize("kind", ["mp4", "avi"])
def test_damage_anywhere_gives_frames_or_one_line(kind):
    rng, sound = np.random.default_rng(1), np.frombuffer(video([UPRIGHT] * 10, kind, "mpeg4"), np.uint8)
    outcomes = set()
    for _ in range(60):
        data = sound.copy()
        data[rng.integers(12, len(data), 25)] = rng.integers(0, 256, 25)
        try:
            outcomes.add(bool(decoded(data.tobytes())[1]))
        except PhotoError as error:
            outcomes.add(str(error)[:6])
    assert outcomes == {True, "a.mp4:"}


def test_the_content_tells_a_video_from_a_photo():
    assert is_video(video([UPRIGHT]))
    assert not any(map(is_video, (FIXTURES / "sideways.heic", encode(UPRIGHT, "AVIF"), b"", "missing.jpg")))
