"""An uploaded video as the query: each plate's best frame is a query of its own."""

from dataclasses import dataclass

from retrieval.errors import PhotoError
from retrieval.gallery import Gallery
from retrieval.progress import Progress
from retrieval.ui.queries import QueryPhoto

MOST_PASSES = 20  # each holds a picture and a description of about 2 MB


@dataclass(frozen=True, eq=False)
class QueryVideo:
    photos: list[QueryPhoto]  # at least one, as the plates came into view
    remark: str  # what was left out, if anything

    @classmethod
    def read(cls, gallery: Gallery, name: str, data: bytes, progress: Progress) -> "QueryVideo":
        photos: list[QueryPhoto] = []
        try:
            for query in gallery.describe_video(data, name, progress):
                if len(photos) == MOST_PASSES:
                    return cls(
                        photos, f"These are its first {MOST_PASSES}. A private gallery lists them all."
                    )
                photos.append(QueryPhoto(query, name, None))
        except PhotoError as error:
            if not photos:
                raise
            return cls(photos, f"{error}.")
        return cls(photos, "")
