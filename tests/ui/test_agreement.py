"""Search, Tune, the downloads and the command line give the same answers."""

import json
import re
from types import SimpleNamespace
from urllib.parse import quote

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from retrieval import DEFAULT, Plate, Reading, Stage
from retrieval.features.regions import frame
from retrieval.ui.evaluator import MOST_QUERIES, sample_size
from tests.support import PLATES, crop, crops, encode, write_files
from tests.ui.support import downloaded_paths, titles, toy_photo, toy_photos, toy_plate


def expect_scores(visit, stages):
    """`stages` holds each one's means."""
    for name in ("mAP", "top1", "precision", "recall"):
        figures = [f"{stages[stage][name]:.3f}" for stage in Stage]
        expect(visit.page.locator(f"[data-metric={name}]")).to_have_text(figures)


def test_all_agree_on_a_gallery_of_over_2500_photos(arrive, site, cli):
    strangers = {f"{toy_plate(number)}/0.png": toy_photo(number) for number in range(31, 2401)}
    gallery = site.index(toy_photos(30, each=5) | strangers)
    sample = gallery.evaluate(sample=sample_size(len(gallery)))
    assert len(gallery) > 2500
    assert len(sample.queries) < MOST_QUERIES
    visit = arrive(f"{site.url}/tune?queries=Gallery+photos&tab=queries")
    expect_scores(visit, {stage: scores.means() for stage, scores in sample.stages.items()})
    expect(visit.page.locator(".sample")).to_contain_text("The sample is smaller than usual")

    visit.page.get_by_text("Score all 150 queries").click()
    printed = json.loads(cli("evaluate", "--index", site.folder / "index", "--json").stdout)
    expect(visit.page.locator(".sample")).to_contain_text("Means over 150 queries")
    expect_scores(visit, printed["stages"])

    worst = visit.page.locator(".changes").last.locator("button").first
    name, precisions = worst.locator("span").first.inner_text(), printed["average_precision"]
    assert precisions[name] == pytest.approx(min(precisions.values()), abs=1e-5)
    visit.press(worst)
    expect(visit.page.locator(".metrics").last).to_contain_text(f"AP {precisions[name]:.2f}")
    ranking = [result.path for result in gallery.as_query(gallery.paths.index(name)).search().results]
    assert visit.order() == downloaded_paths(visit, "The final ranking") == ranking


def test_a_typed_plate_downloads_what_it_shows_and_every_match_can_be_reached(arrive, site, cli):
    gallery = site.index(toy_photos(45, each=3))
    visit = arrive(f"{site.url}/?text=A*")
    cards = visit.page.locator(".all-finds .card")
    shown = titles(cards)
    visit.press(visit.page.get_by_role("button", name="Page 2"))
    shown += titles(cards)
    assert sorted(shown) == sorted(gallery.paths)
    assert downloaded_paths(visit, "Matches and likely photos") == shown
    table = cli("search", "--index", site.folder / "index", "--text", "A*").stdout
    assert "135 photos match the plate; 10 are listed" in table

    visit.type("Type a plate", toy_plate(1))
    assert 0 < cards.count() < DEFAULT.results
    assert downloaded_paths(visit, "Matches and likely photos") == titles(cards)


def test_every_match_of_a_photo_can_be_listed_and_all_stages_are_scored_at_one_k(arrive, site):
    gallery = site.index(toy_photos(3, each=20))
    photo = gallery.paths.index(f"{toy_plate(1)}/1.png")
    answer = gallery.as_query(photo).search()
    finds = [result.path for result in answer.matches() + answer.likely()]
    visit = arrive(f"{site.url}/?photo={toy_plate(1)}/1.png&results=7&queries=Gallery+photos&tab=queries")
    visit.press(visit.page.get_by_text(f"List all {len(finds)}"))
    assert titles(visit.page.locator(".all-finds .card")) == finds
    assert downloaded_paths(visit, "Matches and likely photos") == finds
    expect(visit.page.locator(".metrics")).to_contain_text(["Precision@7"] * 3)

    visit.go_to("Tune")  # the baseline shows ten results, and differs in nothing else
    expect(visit.page.locator(".scores")).to_contain_text(["Precision@7"] * 3)
    expect(visit.page.locator(".scores small")).to_have_text(["no change"] * 12)


def test_a_name_is_a_label_only_if_it_is_one_of_the_gallerys(arrive, site):
    name = f"hidden/{PLATES[0]}_001_.jpg"
    write_files(site.folder / "queries", {name: crop(PLATES[0], 8)})
    gallery = site.index(crops(PLATES[:3], each=2), reader=None)
    precision = gallery.evaluate(queries=site.folder / "queries").mean_average_precision
    visit = arrive(f"{site.url}/?query={quote(name)}")
    marks, right = visit.cards().locator(".mark"), visit.cards().locator(".mark.right")
    expect(right).to_have_count(2)
    expect(visit.page.locator(".metrics").last).to_contain_text(f"AP {precision:.2f}")
    visit.go_to("Tune")
    expect(visit.page.locator("[data-metric=mAP]").last).to_have_text(f"{precision:.3f}")

    visit.go_to("Search")
    for file, count in ((f"{PLATES[0].lower()}_2.jpg", 6), (f"浙{PLATES[0]}.jpg", 0), ("BMW320.jpg", 0)):
        visit.upload(file, encode(crop(PLATES[0], 9)))
        expect(marks).to_have_count(count)
    visit.button("Label").click()
    visit.type("The plate that it really shows", PLATES[0].lower())
    expect(right).to_have_count(2)
    expect(visit.page).not_to_have_url(re.compile(PLATES[0], re.IGNORECASE))


def test_characters_reads_the_picked_plate_of_a_gallery_photo_whose_thumbnail_is_too_coarse(arrive, site):
    street, plates = Image.new("RGB", (1280, 720), "grey"), []
    for row, text in enumerate(PLATES[:2], 1):
        street.paste(Image.fromarray(crop(text)).resize((132, 36)), (500, 200 * row))
        plates.append(Plate(Reading.certain(text), frame(132, 36) + np.float32([500, 200 * row])))
    reader = SimpleNamespace(identity="two plates", read=lambda pixels: plates)
    site.index({"street.png": encode(street, "PNG")}, reader=reader, labels="none")
    visit = arrive(f"{site.url}/?read=query")
    visit.press(visit.page.get_by_role("button", name=PLATES[1]))
    visit.go_to("Characters")
    expect(visit.page.locator(".cut .plate")).to_contain_text([PLATES[1], PLATES[1]])
