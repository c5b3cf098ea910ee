"""Plates are followed through frames by a reader that is told what to see in each."""

import gc
import tracemalloc

import numpy as np
import pytest

from retrieval import Plate, Reading
from retrieval.videos import follow_plates
from retrieval.videos.files import frame_digest
from tests.support import video

BOX = np.array([[0, 0], [40, 0], [40, 10], [0, 10]], np.float32)


class Script:
    """Each frame's grey level says which entry holds its plates."""

    identity = "script"

    def __init__(self, frames):
        self.frames = frames

    def read(self, pixels):
        return self.frames[round(pixels.mean() / 8)]


def plate(text, left=10, confidence=1.0, probability=1.0):
    reading = Reading.certain(text)
    reading.characters["probabilities"] *= confidence
    return Plate(reading, np.add(BOX, (left, 20)), probability)


def follow(frames, folder, **options):
    pictures = (np.full((120, 320, 3), 8 * n, np.uint8) for n in range(len(frames)))
    return follow_plates(video(pictures, rate=4), Script(frames), folder, **options)


def texts(clip):
    return [seen.plate.text for seen in clip.passes]


def test_a_pass_pools_readings_of_which_none_is_right(tmp_path):
    misread = ["X8123CD", "AB128CD", "AB123C0", "A8123CD", "AB12CD", "4B123CD", "AB723CD"]
    clip = follow([[plate(text, 10 + 25 * n, 0.8)] for n, text in enumerate(misread)], tmp_path)
    (seen,) = clip.passes
    assert (seen.plate.text, seen.start, seen.end) == ("AB123CD", 0, 1.5)
    assert {plates[0].text for plates in clip.frames.values()} == {"AB123CD"}


def test_the_clearest_whole_frames_are_kept_apart_in_time(tmp_path):
    frames = [[plate("AB123", confidence=0.9 if n in (4, 5, 11, 17) else 0.6)] for n in range(20)]
    clip = follow([[plate("B123", left=-5)], *frames[1:]], tmp_path)
    assert (texts(clip), list(clip.frames), len(list(tmp_path.iterdir()))) == (
        ["AB123"],
        [1000, 2750, 4250],
        3,
    )
    again = follow(frames, tmp_path, pinned={frame_digest(clip.digest, 250)})
    assert 250 in again.frames


def test_plates_one_character_apart_stay_apart_side_by_side_and_in_turn(tmp_path):
    together = [[plate("AB123", 10), plate("AB124", 60)], [plate("AB124", 62), plate("AB123", 12)]]
    assert texts(follow(together * 2, tmp_path)) == ["AB123", "AB124"]
    in_turn = [[plate("AB123", 250)]] * 2 + [[plate("AB124", 10)]] * 2 + [[plate("XY789", 10)]] * 2
    assert texts(follow(in_turn, tmp_path)) == ["AB123", "AB124", "XY789"]


def test_a_short_gap_continues_a_pass_and_a_long_one_ends_it(tmp_path):
    seen = [[plate("AB123")]] * 2
    clip = follow(seen + [[]] * 5 + seen + [[]] * 12 + seen, tmp_path)
    assert [(each.start, each.end) for each in clip.passes] == [(0, 2), (5.25, 5.5)]


def test_a_doubtful_glimpse_and_a_sign_are_no_passes(tmp_path):
    frames = [[plate("EXIT", 200, probability=0.6 if n == 2 else 0.1)] for n in range(6)]
    clip = follow([*frames, [plate("ZZ9", confidence=0.7)]], tmp_path)
    assert (clip.passes, clip.frames) == ([], {0: []})


def test_a_still_view_is_read_once_a_second_and_a_small_change_at_once(tmp_path):
    pictures, read = np.random.default_rng(0).integers(20, 28, (12, 240, 320, 3), np.uint8), []
    pictures[6:, 100:105, 100:110] = 200
    follow_plates(
        video(pictures, rate=4), Script([[]] * 9), tmp_path, report=lambda done, _: read.append(done)
    )
    assert read == [0, 1, 1, 2]


def test_a_job_can_be_cancelled_from_its_progress(tmp_path):
    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        follow([[plate("AB123")]] * 30, tmp_path, report=cancel)
    gc.collect()  # the decoder's generators outlive its closed file
    assert list(tmp_path.iterdir()) == []


def test_memory_does_not_grow_with_the_length(tmp_path):
    def peak(repeats):
        frames = [[plate("AB123"), plate(f"{n}{n}X{n}", 200, 0.3)] for n in range(30)]
        data = video((np.full((120, 320, 3), 8 * (n % 30), np.uint8) for n in range(30 * repeats)), rate=4)
        tracemalloc.start()
        follow_plates(data, Script(frames), tmp_path)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(12) < 1.5 * peak(2)
