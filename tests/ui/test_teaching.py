"""A live demo: adding photos, making them harder, the steps of the method, and figures for slides."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from retrieval import DEFAULT, Alterations, Stage
from retrieval.evaluation.methods import methods
from retrieval.locations import DEMO_GALLERY, DEMO_QUERIES
from retrieval.ui.examples import QUERY_SETS
from retrieval.ui.pages.how.steps import STEPS
from tests.support import encode, photo

MINE = "ZR205TK"


def saved(visit, button):
    with visit.page.expect_download() as started:
        button.click()
    return Path(started.value.path())


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_an_added_photo_is_found_by_its_owner_alone_until_it_is_removed(arrive):
    visit, other = arrive(), arrive()
    visit.upload("first.jpg", encode(photo(MINE)))
    assert not visit.page.locator("[data-verdict=found]").count()
    visit.add_upload()
    expect(visit.page.locator("footer")).to_contain_text("you have added 1")
    assert "Your photos/first.jpg" not in visit.order()

    visit.switch("Make it harder")
    with visit.step():
        visit.slide("Darkness", 0.4)
    expect(visit.page.locator(".altered")).to_contain_text("The query is an altered copy: dark 0.4")
    assert visit.order()[0] == "Your photos/first.jpg"

    for each in (visit, other):
        each.upload("second.jpg", encode(photo(MINE, 1)))
    assert visit.order()[0] == "Your photos/first.jpg"
    assert "first.jpg" not in other.page.content()

    visit.cards().first.hover()
    with visit.step():
        visit.cards().first.get_by_title("Open it large").click()
    expect(visit.page.locator(".enlarged figcaption")).to_contain_text("first.jpg")
    assert "first" not in visit.page.url
    visit.back()

    visit.button("Your photos (1)").click()
    visit.button("Remove them all").click()
    visit.expect_order(other.order())


def test_the_why_dialog_opens_its_photo_and_a_neighbour_large(arrive):
    visit = arrive()
    path = visit.order()[1]
    visit.press(visit.cards().nth(1))
    visit.press(visit.page.get_by_text("Open it large"))
    expect(visit.page.locator(".enlarged figcaption")).to_contain_text(path)
    visit.back()
    neighbour = visit.page.locator(".why .card").last
    path = neighbour.get_attribute("title")
    visit.press(neighbour)
    expect(visit.page.locator(".enlarged figcaption")).to_contain_text(path)


def test_a_link_keeps_the_alterations_and_the_two_methods(arrive, demo):
    path, harder = demo.paths[0], Alterations(far=0.5, covered=0.25)
    visit = arrive(f"?photo={path}&harder={harder}&compare=true&left=text&right=no-hog")
    query = demo.alter(demo.as_query(0, DEMO_GALLERY), harder)
    assert visit.order() == [result.path for result in query.search().results]
    expect(visit.slider("Cover")).to_have_value("0.25")

    visit.button("Download").click()
    visit.click("The rankings as a picture")
    visit.settle_charts()
    rows, listed = rows_of(saved(visit, visit.button("The numbers as CSV"))), methods(DEFAULT)
    assert [(row["ranking"], row["path"]) for row in rows] == [
        (listed[name].title, result.path)
        for name in ("text", "no-hog")
        for result in query.search(listed[name].settings).results
    ]
    pictures = visit.page.locator(".st-key-chart-rankings .mark-image image")
    expect(pictures).to_have_count(len(rows) + 2)  # each ranking starts with the query
    picture = Image.open(saved(visit, visit.page.get_by_role("button", name="Download as PNG")))
    assert picture.width > 1500
    assert len(np.unique(np.asarray(picture.convert("RGB")).reshape(-1, 3)[::7], axis=0)) > 5000  # photos


def test_how_it_works_follows_the_query_and_asks_no_other_host(arrive, server, opening):
    visit, requests = arrive(), []
    visit.page.on("request", lambda request: requests.append(request.url))
    visit.go_to("How it works")
    visit.settle_charts()
    expect(visit.page.get_by_role("heading", level=3)).to_have_count(len(STEPS))
    expect(visit.page.locator(".overlaid circle")).to_have_count(len(opening.description.keypoints.positions))
    assert (
        "".join(visit.page.locator(".alternatives li:first-child b").all_inner_texts())
        == opening.plates[0].text
    )
    rows = rows_of(saved(visit, visit.button("The numbers as CSV").first))
    assert sum(int(row["Count"]) for row in rows) == len(opening.description.keypoints.positions)
    expect(visit.page.locator(".st-key-chart-words-after-idf .mark-rule.role-mark line")).to_have_count(
        len(rows)
    )
    visit.switch("Make it harder")
    with visit.step():
        visit.slide("Blur", 0.5)
    expect(visit.page.get_by_text("as an altered copy")).to_be_visible()
    assert [url for url in requests if not url.startswith((server.url, "data:", "blob:"))] == []


def test_the_table_of_methods_agrees_with_evaluate(arrive, demo):
    visit = arrive("?page=tune&tab=methods")
    queries = demo.query_set(DEMO_QUERIES / next(iter(QUERY_SETS.values())))
    table = {
        row["Method"]: float(row["mAP"]) for row in rows_of(saved(visit, visit.button("The table as CSV")))
    }
    assert table == {
        title: pytest.approx(queries.average_precisions(settings).mean(), abs=1e-4)
        for title, settings in methods(DEFAULT).values()
    }
    with visit.step():
        visit.page.get_by_text("These curves as a figure").click()
    figure = visit.page.get_by_role("dialog")
    expect(figure.locator(".mark-line path")).to_have_count(2 * len(Stage))
    visit.back()
    with visit.step():
        visit.page.locator("[data-method=vlad] button").click()
    expect(visit.page).to_have_url(re.compile("encoding=vlad"))
