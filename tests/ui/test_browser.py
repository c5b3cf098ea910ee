"""The page as people use it, in Chromium. The engine says what each of them should see."""

import csv
import json
import re

import numpy as np
from playwright.sync_api import expect

from benchmarks.page import wrong_answers
from retrieval import CLASSIC, DEFAULT, Settings, Stage, Verdict
from retrieval.locations import DEMO_QUERIES
from retrieval.ui.examples import EXAMPLES, OPENING
from tests.support import PLATES, crops, encode, zipped
from tests.ui.support import download, expect_query, start_private_gallery, toy_photo

HOSTILE = "=1+1 <img src=x onerror=alert(1)> **bold** [link](x) :red[x]"


def paths(answer, stage=Stage.EXPANSION):
    return [result.path for result in answer.stages[stage].top(DEFAULT.results)]


def example(name):
    return DEMO_QUERIES / EXAMPLES[name].path


def expect_verdict(visit, verdict):
    expect(visit.page.locator(".verdict")).to_have_text(verdict.message)


def test_a_presenter_tells_the_story(arrive, opening):
    visit = arrive()
    for stage in Stage:
        visit.expect_order(paths(opening.search(), stage), stage)
    expect(visit.page.get_by_text("The demo's photos are drawn.")).to_be_visible()

    visit.page.get_by_text("Compare methods", exact=True).click()
    classic = visit.page.locator(".comparison .panel").first.locator(".card")
    expect(classic.last).to_have_attribute("title", paths(opening.search(CLASSIC))[-1])

    best = opening.search().results[0].path
    visit.cards().first.click()
    dialog = visit.page.get_by_role("dialog")
    expect(dialog.locator(".name")).to_contain_text(best)
    expect(dialog.locator(".keypoints line").first).to_be_attached()
    visit.button("Search with this photo").click()
    expect(
        visit.page.get_by_text(f"This very photo is in the gallery, and is left out: {best}")
    ).to_be_visible()

    visit.button("Stranger").click()
    expect_verdict(visit, Verdict.ABSENT)

    plate = example("day").parent.name
    visit.page.get_by_role("textbox", name="Type a plate").fill(f"{plate[:2].lower()}-?{plate[3:]}")
    visit.page.keyboard.press("Enter")
    expect(visit.page.locator(".all-finds .card").first).to_have_attribute("title", re.compile(f"^{plate}/"))


def test_an_upload_is_found_and_a_slider_reorders_it(arrive, demo):
    visit, query = arrive("?example=day"), demo.describe(example("far"))
    visit.open_uploader()
    visit.choose_file("mine.webp", example("far").read_bytes())
    visit.expect_order(paths(query.search()))

    visit.slide("HOG weight", 1)
    moved = paths(query.search(DEFAULT.replace(hog_weight=2)))
    assert moved != paths(query.search())
    visit.expect_order(moved)
    visit.page.wait_for_url(re.compile("hog_weight=2"))
    assert "mine" not in visit.page.url
    results = json.loads(download(visit, "Download", "The final ranking as JSON").read_text())["results"]
    assert [result["path"] for result in results] == moved

    visit.button("Reset").click()
    visit.expect_order(paths(query.search()))
    expect(visit.slider("HOG weight")).to_have_value(f"{DEFAULT.hog_weight:g}")
    expect(visit.page).not_to_have_url(re.compile("hog_weight=2"))
    visit.page.go_back()
    visit.expect_order(moved)


def test_the_camera_gives_a_query(arrive):
    visit = arrive()
    visit.button("Camera").click()
    visit.page.wait_for_function("document.querySelector('video')?.readyState === 4")
    visit.page.get_by_test_id("stCameraInputButton").click()
    expect_query(visit, "camera")
    expect(visit.cards()).to_have_count(DEFAULT.results)
    visit.back()
    expect_query(visit, EXAMPLES[OPENING].path)
    visit.forward()
    expect_query(visit, "camera")


def test_an_engineer_tunes_on_a_private_gallery(arrive):
    visit, other = arrive("gallery"), arrive("gallery")
    start_private_gallery(visit, "mine.zip", zipped(crops(PLATES[:6], each=2) | {"broken.jpg": b"no photo"}))
    expect(visit.page.locator("footer")).to_contain_text("Your private gallery holds 12 photos")
    expect(visit.page.locator(".notice")).to_contain_text("Skipped broken.jpg")
    other.go_to("Search")
    expect(other.page.locator("footer")).to_contain_text("The demo gallery")

    visit.go_to("Tune")
    visit.page.get_by_title("HOG weight 1.2, LBP weight 0.8").click()
    expect(visit.slider("HOG weight")).to_have_value("1.2")
    visit.button("Each k").click()
    expect(visit.page.locator(".stVegaLiteChart")).to_have_count(4)
    visit.button("Auto-tune").click()
    visit.button("Find better settings").click()
    expect(visit.page.locator(".tuned")).to_contain_text("Tuned on 3 plates")
    saved = Settings.load(download(visit, "Share", "Download the settings"))
    assert saved == DEFAULT.replace(hog_weight=1.2, lbp_weight=0.8)

    visit.button("Classic").click()
    visit.button("Queries").click()
    visit.page.locator(".changes button").first.click()
    expect(visit.cards().first).to_have_attribute("title", re.compile("|".join(PLATES)))
    expect(visit.slider("Shortlist")).to_have_value(str(CLASSIC.shortlist))
    visit.settle()
    assert "photo=" not in visit.page.url


def test_a_colleague_opens_a_link_on_a_phone(arrive, demo):
    sender = arrive("?example=night&results=7&lbp_weight=1.5&hog_weight=nan&kept=-3")
    sender.button("Share").click()
    expect(sender.page.get_by_text("It carries no upload and no private gallery.")).to_be_visible()
    visit = arrive(sender.page.get_by_test_id("stCode").inner_text().strip(), width=390, height=844)
    visit.expect_order(paths(demo.search(example("night"), DEFAULT.replace(results=7, lbp_weight=1.5)))[:7])

    for title in ("Gallery", "Characters", "Search"):
        visit.go_to(title)
        assert visit.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    expect(visit.slider("LBP weight")).to_have_value("1.5")
    expect(visit.page).to_have_url(re.compile("example=night.*lbp_weight=1.5"))


def test_the_theme_applies_from_any_folder(arrive):
    page = arrive(color_scheme="dark").page
    expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(14, 19, 29)")


def test_characters_are_cut_and_voted_on(arrive):
    visit = arrive("characters")
    plate = example("crop").parent.name
    expect(visit.page.locator(".cut .plate")).to_have_text([plate, plate])
    visit.slide("Neighbours (k)", 0)
    expect(visit.page.locator(".neighbours figure")).to_have_count(len(plate))
    visit.button("Your character").click()
    chessboard = np.kron(np.indices((5, 5)).sum(axis=0) % 2, np.full((9, 9), 255)).astype(np.uint8)
    visit.choose_file("board.png", encode(chessboard, "PNG"))
    expect(visit.page.locator(".votes .far")).to_contain_text("Far from every sample")
    visit.choose_file("empty.png", b"no picture")
    expect(visit.page.get_by_role("alert")).to_contain_text("empty.png: not an image")


def test_names_stay_plain_text(arrive, site):
    site.index({f"{HOSTILE} {seed}.png": toy_photo(1, seed=seed) for seed in range(3)}, labels="none")
    visit = arrive(site.url)
    expect(visit.page.locator(".summary")).to_contain_text(HOSTILE)
    with download(visit, "Download", "The final ranking as CSV").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["path"].startswith(f"'{HOSTILE}")
    visit.press(visit.cards().first)
    expect(visit.page.locator(".name")).to_contain_text(HOSTILE)
    assert not visit.page.locator("img[src=x], a[href=x]").count()
    visit.press(visit.page.get_by_role("dialog").get_by_label("Close"))

    visit.upload(f"{HOSTILE}.jpg", b"no photo")
    expect(visit.page.get_by_role("alert")).to_contain_text(f"{HOSTILE}.jpg: not an image")


def test_eight_visitors_each_get_their_own_answer(browser, server, demo):
    assert wrong_answers(browser, server, demo) == 0
