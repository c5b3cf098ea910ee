"""Find the photo that a label file names, however much of its path the file gives."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable


class PhotoLookup:
    """A folder's photos by their names, in any case, with either slash, and with or without an extension."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            for key in (whole := path_key(path), whole.rpartition(".")[0]):
                self._whole[key].append(path)
                for ending in _endings(key):
                    self._by_ending[ending].append(path)

    def find(self, name: str, near: str = "") -> str | None:
        """The one photo that a name fits, whose path may be longer or shorter than the photo's.

        Of several, the one nearest to `near`, which is the label file's folder, is taken. A tie gives None.
        """
        key, folder = path_key(name), path_key(near)
        for whole in (posixpath.normpath(f"{folder}/{key}"), *_endings(key)):
            if found := self._whole.get(whole):
                return found[0] if len(found) == 1 else None
        found = self._by_ending.get(key, [])
        while len(found) > 1 and folder not in ("", "."):
            if closer := [path for path in found if path_key(path).startswith(f"{folder}/")]:
                return closer[0] if len(closer) == 1 else None
            folder = posixpath.dirname(folder)
        return found[0] if len(found) == 1 else None

    def find_moved(self, name: str, near: str = "") -> str | None:
        """`find` by the file's name alone, for photos that lie in other folders or another format now."""
        bare = posixpath.basename(path_key(name))
        return self.find(bare, near) or self.find(bare.rpartition(".")[0], near)


def path_key(name: str) -> str:
    """One spelling for a path, whatever its case, its slashes and its accents' form."""
    return posixpath.normpath(unicodedata.normalize("NFC", name).strip().replace("\\", "/").casefold())


def _endings(key: str) -> list[str]:
    """`a/b.jpg` and `b.jpg` for `a/b.jpg`."""
    parts = key.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
