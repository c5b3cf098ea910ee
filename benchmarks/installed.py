"""Check that an installed `plate-search app` shows the demo in its theme, away from the checkout.

`.ci/check-wheel` runs this as `python -m benchmarks.installed PATH_TO_PLATE_SEARCH`.
"""

import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import ImageColor
from playwright.sync_api import expect

from benchmarks.browser import Visit, chromium
from benchmarks.server import serving
from retrieval import DEFAULT
from retrieval.locations import ROOT


def main() -> None:
    theme = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())["theme"]["dark"]
    background = f"rgb{ImageColor.getrgb(theme['backgroundColor'])}"
    with (
        TemporaryDirectory() as elsewhere,
        serving(folder=Path(elsewhere), program=Path(sys.argv[1]).resolve()) as server,
        chromium() as browser,
    ):
        visit = Visit(browser, server.url, color_scheme="dark")
        expect(visit.cards()).to_have_count(DEFAULT.results)
        expect(visit.page.get_by_test_id("stApp")).to_have_css("background-color", background)
    print("The installed page shows the demo in its theme.")


if __name__ == "__main__":
    main()
