"""Describe photos: all the slow work, which depends on no setting."""

from dataclasses import dataclass

from retrieval.features.sift import Keypoints, find_keypoints
from retrieval.index import records
from retrieval.index.records import Record
from retrieval.index.vocabulary import Vocabularies
from retrieval.photos import Photo
from retrieval.reading import PlateReader
from retrieval.workers import one_thread_each, side_jobs

_WORDS_PER_QUERY_DESCRIPTOR = 3


@dataclass(frozen=True, eq=False)
class Draft:
    """A gallery photo, described as far as it can be without a vocabulary."""

    record: Record
    keypoints: Keypoints

    @classmethod
    def of(cls, photo: Photo, reader: PlateReader) -> "Draft":
        plates = records.plate_rows(photo.pixels, reader.read(photo.pixels))
        record = records.photo_rows(photo) | records.thumbnail_rows(photo.pixels) | plates
        return cls(record, find_keypoints(photo.pixels))

    def finish(self, vocabularies: Vocabularies) -> Record:
        return self.record | records.keypoint_rows(self.keypoints, vocabularies)


def describe_query(photo: Photo, reader: PlateReader, vocabularies: Vocabularies) -> Record:
    """Read the plate on this thread while another describes the appearance."""

    def appearance() -> Record:
        keypoints = find_keypoints(photo.pixels)
        return records.photo_rows(photo) | records.keypoint_rows(
            keypoints, vocabularies, _WORDS_PER_QUERY_DESCRIPTOR
        )

    with one_thread_each():
        looks = side_jobs.submit(appearance)
        return records.plate_rows(photo.pixels, reader.read(photo.pixels)) | looks.result()
