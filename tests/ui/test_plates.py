"""A car park's keeper on the page: times, limits, lists, the table of plates, corrections and videos."""

import csv
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.server import serving
from retrieval import Gallery
from tests.support import PLATES, SHOTS, ToldReader, crop, drive_by, encode, video
from tests.ui.conftest import OTHER_NAME
from tests.ui.support import titles

TABLE = "?page=gallery&listing=plates"


@pytest.fixture
def index(site):
    reader = ToldReader()
    site.index({path: reader.draw(*shot) for path, shot in SHOTS.items()}, reader=reader, labels="none")
    return site.folder / "index"


@pytest.fixture
def park(site, index):
    return site.url


def expect_rows(visit, *names):
    expect(visit.page.locator(".records .plate")).to_have_text(list(names))


def paths(visit):
    return titles(visit.page.locator(".card"))


def download(visit):
    with visit.page.expect_download() as started:
        visit.button("Download as CSV").click()
    return list(csv.DictReader(Path(started.value.path()).read_text("utf-8-sig").splitlines()))


def open_row(visit, name):
    with visit.step():
        visit.page.locator(".records").get_by_role("button", name=name, exact=True).click()


def follow(visit, link):
    with visit.step():
        visit.page.get_by_role("button", name=link).click()


def start_correcting(visit):
    with visit.step():
        visit.page.get_by_text("Make a correction", exact=True).click()


def test_the_table_is_sorted_limited_and_opened_and_its_address_keeps_all_that(arrive, park):
    visit = arrive(f"{park}/?page=gallery")
    visit.click("Table of plates")
    expect_rows(visit, "BR7H35", "EXIT24", "KT482XM", "NY9B2XW")
    expect(visit.page.get_by_text("on different vehicles: blue and white")).to_be_visible()
    follow(visit, "Last seen")
    expect_rows(visit, "BR7H35", "NY9B2XW", "KT482XM", "EXIT24")
    visit.button("When and where").click()
    visit.type("Until", "2024-05-18 09:00")
    visit.page.keyboard.press("Escape")
    expect_rows(arrive(visit.page.url), "NY9B2XW", "KT482XM")
    assert [(row["plate"], row["photos"]) for row in download(visit)] == [("NY9B2XW", "1"), ("KT482XM", "4")]

    open_row(visit, "KT482XM")
    expect(visit.page.locator(".timeline .visit")).to_have_count(2)
    expect(visit.page.locator(".group header").first).to_contain_text("08:00 to 08:09")
    assert paths(visit) == list(SHOTS)[:4]
    follow(visit, "Lift the limits")
    assert paths(visit) == list(SHOTS)[:5]
    visit.back()
    visit.back()
    expect_rows(visit, "NY9B2XW", "KT482XM")


def test_matches_show_their_times_in_order_and_keep_to_the_limits(arrive, park):
    visit = arrive(f"{park}/?text=KT482XM")
    follow(visit, "Put them in time order")
    assert paths(visit) == list(SHOTS)[:5]
    expect(visit.page.locator(".card").nth(1)).to_contain_text("08:04 exit")
    assert set(paths(arrive(f"{park}/?photo=undated.png&camera=exit"))) == {"exit/20240517_080400.png"}
    wrong = arrive(f"{park}/?text=KT482XM&since=**yesterday**")
    expect(wrong.page.get_by_role("alert")).to_contain_text("'**yesterday**' is no time")
    follow(wrong, "Lift the limits")
    assert len(paths(wrong)) == 5


def test_a_pasted_list_and_a_file_are_checked(arrive, park):
    visit = arrive(park)
    visit.button("List").click()
    visit.page.get_by_role("textbox", name="Plates, one a line").fill("kt 482 xm\n=<b>ZZ9</b>\n")
    visit.choose_file("wanted.csv", b"Owner;Plate\r\nAnn;BR7H35\r\n")
    expect(visit.page.get_by_text("wanted.csv")).to_be_visible()
    visit.click("Check them")
    expect_rows(arrive(visit.page.url), "kt 482 xm", "=<b>ZZ9</b>", "BR7H35")
    seen = {row["query"]: row["seen"] for row in download(visit)}
    assert seen == {"kt 482 xm": "True", "'=<b>ZZ9</b>": "False", "BR7H35": "True"}
    open_row(visit, "BR7H35")
    assert len(paths(visit)) == 2


def test_the_owner_corrects_and_undoes(arrive, park, index):
    visit, other = arrive(f"{park}/{TABLE}&row=NY9B2XW"), arrive(f"{park}/?page=gallery")
    start_correcting(visit)
    visit.page.get_by_role("textbox", name="The right plate").fill("ZZ999")
    visit.button("Merge").click()
    expect(visit.page.get_by_role("alert")).to_contain_text("no row of `plates` reads ZZ999")
    visit.page.get_by_role("textbox", name="The right plate").fill("kt482xm")
    visit.click("Merge")
    open_row(visit, "BR7H35")
    start_correcting(visit)
    with visit.step():
        visit.page.locator(".card").last.click()
    visit.click("Part")
    follow(visit, "No plate was read in 1 photo")
    start_correcting(visit)
    with visit.step():
        visit.page.locator(".card").click()
    visit.page.get_by_role("textbox", name="The right plate").fill("AB 123")
    visit.click("Retype")
    other.click("Table of plates")
    expect_rows(other, "AB123", "BR7H35", "BR7H35 (2)", "EXIT24", "KT482XM")
    assert [each.kind for each in Gallery.open(index).corrections] == ["merge", "part", "retype"]
    for undone in ("reads AB 123", "is parted", "is merged"):
        visit.button("Undo").click()
        expect(visit.page.locator(".notice").filter(has_text="Undone")).to_contain_text(undone)
        visit.settle()
    expect_rows(visit, "BR7H35", "EXIT24", "KT482XM", "NY9B2XW")


def test_no_one_corrects_a_page_that_others_can_open(arrive, park, index, tmp_path):
    def expect_no_controls(url, **options):
        visit = arrive(f"{url}/{TABLE}&row=BR7H35&correcting=true", **options)
        expect(visit.page.get_by_text("Only a gallery's owner can correct")).to_be_visible()
        assert visit.button("Retype").count() == visit.button("Undo").count() == 0

    copy = shutil.copytree(index, tmp_path / "index")
    Gallery.open(copy).correct.no_plate("EXIT24")
    with serving("--index", copy, "--allow-host", OTHER_NAME) as server:
        expect_no_controls(server.url)
    expect_no_controls(park, extra_http_headers={"X-Forwarded-For": "127.0.0.2"})


def test_a_private_gallery_takes_videos_and_a_table_and_its_maker_corrects_it(arrive):
    visit = arrive(TABLE)
    expect(visit.page.get_by_text("Only a gallery's owner can correct")).to_be_visible()
    files = {
        "VID_20240517_083000.mov": video(drive_by(PLATES[0]), "mov"),
        "long.mp4": video([crop(PLATES[0])[:16, :16]] * 130, rate=1),
        "a.jpg": encode(crop(PLATES[1])),
        "truth.csv": f"file,plate\na.jpg,{PLATES[1]}".encode(),
    }
    visit.page.get_by_text("Make a private gallery").click()
    chosen = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    visit.page.locator("input[type=file]").set_input_files(chosen)
    visit.click("Make the gallery")
    expect(visit.page.get_by_text("Skipped long.mp4: longer than the limit of 2 minutes")).to_be_visible()
    expect(visit.page.get_by_text("Labels from truth.csv")).to_be_visible()
    visit.click("Table of plates")
    open_row(visit, PLATES[0])
    expect(visit.page.locator(".card").first).to_contain_text("video 0:00.")
    assert PLATES[0] not in visit.page.url
    start_correcting(visit)
    visit.click("No plate")
    expect_rows(visit, PLATES[1])


def test_an_uploaded_video_offers_each_of_its_plates(arrive, park):
    visit = arrive(park)
    visit.open_uploader()
    with visit.step():
        visit.choose_file("clip", video([*drive_by(PLATES[2]), *drive_by(PLATES[0])]))
    expect(visit.page.locator(".passes .plate")).to_have_text([PLATES[2], PLATES[0]])
    expect(visit.page.locator(".answer .plates")).to_have_text(PLATES[2])
    with visit.step():
        visit.page.locator(".passes .plate").last.click()
    expect(visit.page.locator(".answer .verdict")).to_have_attribute("data-verdict", "found")
    visit.open_uploader()
    with visit.step():
        visit.choose_file("cut.mp4", video(drive_by(PLATES[0]))[:2000])
    expect(visit.page.get_by_role("alert")).to_contain_text("cut.mp4: the video is cut off or damaged")
