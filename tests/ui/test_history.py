"""Back, Forward, reloads and links, in Chromium."""

from playwright.sync_api import expect

from retrieval import CLASSIC, Settings
from retrieval.locations import DEMO_QUERIES
from retrieval.ui.examples import EXAMPLES
from tests.ui.support import (
    choose,
    download,
    expect_problem,
    expect_query,
    titles,
    toy_photo,
    toy_photos,
    toy_plate,
)

RELEASED_CLASSIC = (
    "encoding=bof&text_weight=0.0&appearance_weight=1.0&standardise=false&shortlist=15&initial_weight=0.0"
    "&hog_weight=0.5&lbp_weight=0.6&region=photo&character_weight=0.0&geometry_weight=0.0&kept=10&expansion=5"
    "&expansion_weight=1.0&sharpness=0.0&keep_rerank=false&results=10"
)


def expect_tab(visit, title):
    expect(visit.page.get_by_role("tab", selected=True)).to_have_text(title)


def test_one_back_returns_to_tune_and_its_link_shows_the_same_gain(arrive):
    visit = arrive("tune?encoding=bof&text_weight=0")
    visit.click("Far away")
    visit.click("Pin as baseline")
    with visit.step():
        visit.slide("HOG weight", 1)
    choose(visit, "Across", "Shortlist")
    visit.click("Queries")
    scores = visit.page.locator(".scores").all_inner_texts()

    for leave in (visit.page.locator(".changes button").last, visit.page.get_by_role("link", name="Gallery")):
        visit.press(leave)
        expect(visit.page.locator(".card").first).to_be_visible()
        visit.back()
        expect_tab(visit, "Queries")
        expect(visit.slider("HOG weight")).to_have_value("2")

    visit.button("Share").click()
    colleague = arrive(visit.page.get_by_test_id("stCode").inner_text().strip())
    expect_tab(colleague, "Queries")
    expect(colleague.page.locator(".scores")).to_have_text(scores, use_inner_text=True)
    colleague.click("Heat map")
    expect(colleague.page.locator(".heat caption")).to_have_text("Shortlist across, LBP weight down")


def test_back_from_a_gallery_photo_keeps_the_page_and_the_filter(arrive, site):
    site.index(toy_photos(30, each=4))
    visit = arrive(f"{site.url}/gallery")
    visit.type("Find a plate", "kt")
    visit.press(visit.page.get_by_role("button", name="Page 2"))
    cards = visit.page.locator(".group .card")
    shown = titles(cards)
    assert len(shown) == 120 - 72
    visit.press(cards.last)
    expect_query(visit, shown[-1])
    expect(visit.page.get_by_test_id("stMain")).to_have_js_property("scrollTop", 0)
    visit.back()
    expect(visit.page.get_by_role("textbox", name="Find a plate")).to_have_value("kt")
    assert titles(cards) == shown


def test_back_and_forward_keep_uploads_and_a_reload_says_that_it_cannot(arrive):
    visit = arrive()
    for name in ("day", "night"):
        visit.upload(f"{name}.webp", (DEMO_QUERIES / EXAMPLES[name].path).read_bytes())
    visit.click("Crop")
    for move, name in ((visit.back, "night"), (visit.back, "day"), (visit.forward, "night")):
        move()
        expect_query(visit, f"{name}.webp")
    visit.reload()
    expect_problem(visit, "A link carries no upload")


def test_the_picked_plate_survives_a_reload_and_a_typed_plates_result_opens_that_plate(arrive, site):
    gallery = site.index(toy_photos(4, each=3) | {f"{toy_plate(1)}/pair.png": toy_photo(1, 2)})
    pair = gallery.as_query(gallery.paths.index(f"{toy_plate(1)}/pair.png"))
    visit = arrive(f"{site.url}/?text={toy_plate(2)}")
    picked = visit.page.locator(".plate[aria-pressed=true]")
    visit.press(visit.page.get_by_title(f"{toy_plate(1)}/pair.png"))
    expect(picked).to_have_text(toy_plate(2))
    expect(visit.page.locator(".mark")).to_have_count(0)  # the photo is filed under its other plate

    visit.press(visit.page.locator(".plate[aria-pressed=false]"))
    expect(picked).to_have_text(toy_plate(1))
    visit.back()
    visit.reload()
    expect(picked).to_have_text(toy_plate(2))
    visit.expect_order([result.path for result in pair.search(plate=1).results])


def test_a_link_to_what_is_not_here_says_so(arrive):
    visit = arrive("?photo=gone.jpg")
    expect_problem(visit, "gone.jpg: this photo is not in the gallery")
    visit.click("Day")
    expect(visit.cards().first).to_be_visible()


def test_a_link_of_the_first_release_keeps_its_meaning(arrive):
    visit = arrive(f"characters?example=night&{RELEASED_CLASSIC}")
    expect(visit.page.locator(".cut")).to_be_visible()
    visit.go_to("Search")
    expect_query(visit, EXAMPLES["night"].path)
    assert Settings.load(download(visit, "Share", "Download the settings")) == CLASSIC
