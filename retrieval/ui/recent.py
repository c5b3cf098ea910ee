"""A visitor's latest uploaded photos, which Back and Forward can return to."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, field

from retrieval.errors import PhotoError
from retrieval.ui.library import Library
from retrieval.ui.queries import QueryPhoto

SPARE_BYTES = 8_000_000  # for those that are not in use: a phone's photo or two, or dozens of camera shots


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)


class RecentUploads:
    """Each is known by a random token, which means nothing to any other visitor."""

    def __init__(self) -> None:
        self._files: dict[str, Upload] = {}
        self._described: tuple[str, Library, QueryPhoto] | None = None

    def add(self, upload: Upload, in_use: Collection[str] = ()) -> str:
        """Returns its token. The oldest make room for it, unless their tokens are `in_use`."""
        spare = [token for token in self._files if token not in in_use]
        while sum(len(self._files[token].data) for token in spare) > SPARE_BYTES:
            del self._files[spare.pop(0)]
        self._files[token := secrets.token_hex(4)] = upload
        return token

    def forget(self, token: str) -> None:
        self._files.pop(token, None)
        self._described = None

    def __getitem__(self, token: str) -> Upload:
        if token not in self._files:
            raise PhotoError(
                "This address is of an uploaded photo, which is not here. A link carries no upload, a reload "
                "forgets it, and only the latest few are kept. Upload it again."
            )
        return self._files[token]

    def describe(self, token: str, library: Library) -> QueryPhoto:
        """Only the last description is remembered, since it is larger than most files."""
        if not self._described or self._described[:2] != (token, library):
            upload, self._described = self[token], None
            self._described = token, library, library.describe_upload(upload.name, upload.data)
        return self._described[2]
