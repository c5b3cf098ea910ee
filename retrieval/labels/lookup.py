"""Find the photo that a label file names, however much of its path the file gives."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable


class PhotoLookup:
    """Case, the kind of slash and the extension do not count. A name that fits several photos fits none."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            for key in (whole := _key(path), whole.rpartition(".")[0]):
                self._whole[key].append(path)
                for ending in _endings(key):
                    self._by_ending[ending].append(path)

    def find(self, name: str, near: str = "") -> str | None:
        """`near` is the label file's folder. The name's path may be longer or shorter than the photo's."""
        key, folder = _key(name), _key(near)
        for whole in (posixpath.normpath(f"{folder}/{key}"), *_endings(key)):
            if found := self._whole.get(whole):
                return found[0] if len(found) == 1 else None
        found = self._by_ending.get(key, [])
        while len(found) > 1 and folder not in ("", "."):
            if closer := [path for path in found if _key(path).startswith(f"{folder}/")]:
                return closer[0] if len(closer) == 1 else None
            folder = posixpath.dirname(folder)
        return found[0] if len(found) == 1 else None

    def find_moved(self, name: str, near: str = "") -> str | None:
        """The same by the file's name alone, for photos that lie in other folders or another format now."""
        bare = posixpath.basename(_key(name))
        return self.find(bare, near) or self.find(bare.rpartition(".")[0], near)


def _key(name: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", name).strip().replace("\\", "/").casefold())


def _endings(key: str) -> list[str]:
    """`a/b.jpg` and `b.jpg` for `a/b.jpg`."""
    parts = key.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
