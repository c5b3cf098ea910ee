"""What the browser tests share: galleries of tiny pictures, and ways to read the page."""

import csv
import json
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from retrieval import Plate, Reading
from retrieval.features.regions import frame
from tests.support import encode

WIDTH, HEIGHT = 48, 32


def toy_plate(number):
    """The last two digits keep plates from reading nearly alike, which would make grouping them slow."""
    return f"A{number:04d}KT{number % 97:02d}"


def toy_photo(*numbers, seed=0):
    """A tiny PNG whose first pixels say which plates it shows, from 1. Photos of one plate look alike."""
    blocks = np.random.default_rng(numbers).uniform(0, 200, (4, 6, 3))
    blocks += np.random.default_rng([seed, *numbers]).uniform(0, 55, blocks.shape)
    pixels = np.array(Image.fromarray(blocks.astype(np.uint8)).resize((WIDTH, HEIGHT)))
    pixels[0] = 0
    pixels[0, : len(numbers), :2] = [divmod(number, 256) for number in numbers]
    return encode(pixels, "PNG")


def toy_photos(plates, each):
    """Files for `write_files`, in folders named after their plates. One in five shows the next plate."""
    return {
        f"{toy_plate(number)}/{seed}.png": toy_photo(number + ((number + seed) % 5 == 0), seed=number + seed)
        for number in range(1, plates + 1)
        for seed in range(each)
    }


class ToyReader:
    """Reads what `toy_photo` has written. A photo's plates lie one above the other."""

    identity = "toy"

    def read(self, pixels):
        numbers = [256 * high + low for high, low, _ in pixels[0, :2].tolist() if high or low]
        return [
            Plate(Reading.certain(toy_plate(number)), frame(WIDTH, 16) + np.float32([0, 16 * row]))
            for row, number in enumerate(numbers)
        ]


def download(visit, menu, button):
    visit.button(menu).click()
    with visit.page.expect_download() as started:
        visit.button(button).click()
    visit.button(menu).click()
    expect(visit.button(button)).to_have_count(0)
    return Path(started.value.path())


def downloaded_paths(visit, title):
    """The photos in one of the Download menu's lists, which must be the same as CSV and as JSON."""
    with download(visit, "Download", f"{title} as CSV").open(encoding="utf-8-sig") as file:
        paths = [row["path"] for row in csv.DictReader(file)]
    results = json.loads(download(visit, "Download", f"{title} as JSON").read_text())["results"]
    assert [result["path"] for result in results] == paths
    return paths


def titles(cards):
    return cards.evaluate_all("cards => cards.map(card => card.title)")


def expect_query(visit, name):
    expect(visit.page.get_by_role("img", name=f"The query: {name}")).to_be_visible()


def expect_problem(visit, text):
    """The page says this, and shows no search in its place."""
    expect(visit.page.get_by_role("alert")).to_contain_text(text)
    expect(visit.page.locator(".card")).to_have_count(0)


def start_private_gallery(visit, name, data):
    visit.page.get_by_text("Make a private gallery").click()
    visit.choose_file(name, data)
    visit.button("Make the gallery").click()


def choose(visit, title, option):
    """From a drop-down list."""
    with visit.step():
        visit.page.get_by_role("combobox", name=title).click()
        visit.page.get_by_role("option", name=option, exact=True).click()
