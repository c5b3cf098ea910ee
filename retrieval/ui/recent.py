"""A visitor's latest uploaded photos, which Back and Forward can return to."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, field

from retrieval.errors import PhotoError
from retrieval.progress import Progress, silent
from retrieval.ui import locks
from retrieval.ui.library import Library
from retrieval.ui.queries import QueryPhoto
from retrieval.ui.videos import QueryVideo
from retrieval.videos import is_video

SPARE_BYTES = 8_000_000  # for those that are not in use: a phone's photo or two, or dozens of camera shots


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)


class RecentUploads:
    """Each is known by a random token, which means nothing to any other visitor."""

    def __init__(self) -> None:
        self._files: dict[str, Upload] = {}
        self._described: tuple[tuple[str, Library, int], QueryPhoto] | None = None
        self.videos: dict[tuple[str, int], QueryVideo] = {}  # the last one read, by `video_key`

    def add(self, upload: Upload, in_use: Collection[str] = ()) -> str:
        """Returns its token. The oldest make room for it, unless their tokens are `in_use`."""
        spare = [token for token in self._files if token not in in_use]
        while sum(len(self._files[token].data) for token in spare) > SPARE_BYTES:
            del self._files[spare.pop(0)]
        self._files[token := secrets.token_hex(4)] = upload
        return token

    def forget(self, token: str) -> None:
        self._files.pop(token, None)
        self.forget_description()

    def forget_description(self) -> None:
        self._described = None
        self.videos.clear()

    def __getitem__(self, token: str) -> Upload:
        if token not in self._files:
            raise PhotoError(
                "This address is of an uploaded photo, which is not here. A link carries no upload, a reload "
                "forgets it, and only the latest few are kept. Upload it again."
            )
        return self._files[token]

    def is_video(self, token: str) -> bool:
        return token in self._files and is_video(self._files[token].data)

    def describe(self, token: str, library: Library, video_plate: int = 0) -> QueryPhoto:
        """Only the last description is remembered, since it is larger than most files."""
        if not self._described or self._described[0] != (token, library, video_plate):
            upload, self._described = self[token], None
            if self.is_video(token):
                photos = self._video(token, library).photos
                photo = photos[min(video_plate, len(photos) - 1)].among(library.gallery)
            else:
                self.videos.clear()
                photo = library.describe_upload(upload.name, upload.data)
            self._described = (token, library, video_plate), photo
        return self._described[1]

    def read_video(self, token: str, library: Library, progress: Progress) -> QueryVideo:
        """The slow work, for a job that stores the result in `videos`."""
        self.videos.clear()
        return QueryVideo.read(library.gallery, self[token].name, self[token].data, progress)

    def _video(self, token: str, library: Library) -> QueryVideo:
        """Search reads a video in the background. Another page that gets there first has to wait for it."""
        if (key := video_key(token, library)) not in self.videos:
            with locks.long_job(silent):
                self.videos[key] = self.videos.get(key) or self.read_video(token, library, silent)
        return self.videos[key]


def video_key(token: str, library: Library) -> tuple[str, int]:
    """A description serves every gallery with the same vocabularies."""
    return token, id(library.gallery.index.vocabularies)
