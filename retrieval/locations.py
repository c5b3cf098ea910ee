"""Where Plate Search's files lie: its own, in a checkout and once installed, and the user's cache."""

import hashlib
import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

ROOT = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parent
APP = ROOT / "app.py"
ARTIFACTS = ROOT / "artifacts"
DEMO_INDEX = ARTIFACTS / "index"
DEMO_GALLERY = ARTIFACTS / "gallery"
DEMO_QUERIES = ARTIFACTS / "queries"
DEMO_CHARACTERS = ARTIFACTS / "characters.npz"


def cached_index(folder: Path) -> Path:
    """A place in the user's cache that is this photo folder's alone, and the same every time."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(cache, "plate-search", hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16])
