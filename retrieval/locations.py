"""Where the files lie that come with Plate Search, in a checkout and once installed."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

ROOT = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parent
APP = ROOT / "app.py"
ARTIFACTS = ROOT / "artifacts"
DEMO_INDEX = ARTIFACTS / "index"
DEMO_GALLERY = ARTIFACTS / "gallery"
DEMO_QUERIES = ARTIFACTS / "queries"
DEMO_CHARACTERS = ARTIFACTS / "characters.npz"
