"""Seeded random walks over every page. After each step, the address alone must give the same view."""

import json
import random
import time
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import PATIENCE
from retrieval import DEFAULT
from retrieval.ui.examples import OPENING
from retrieval.ui.links import read_view
from retrieval.ui.queries import Kind, QueryName
from retrieval.ui.view import Page, View
from tests.ui.support import choose

STEPS_A_PAGE = 3
START = View(query=QueryName(Kind.EXAMPLE, OPENING), settings=DEFAULT)

_SHOWN = r"""() => {
    const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
    const chosen = ':is([aria-checked=true], [aria-pressed=true], [aria-selected=true], [aria-current=page])';
    return {
        text: all('.block', block => block.textContent.replace(/[\d.]+ ms/g, '').replace(/\s+/g, ' ')),
        photos: all('.card', card => card.title),
        chosen: all(chosen, choice => choice.textContent),
        fields: all('input:not([type=file])', field => [field.value, field.checked]),
    };
}"""


def expect_shown(visit, expected):
    """Blocks and widgets are drawn a moment after the run has ended."""
    deadline = time.monotonic() + PATIENCE
    while (shown := visit.page.evaluate(_SHOWN)) != expected() and time.monotonic() < deadline:
        visit.page.wait_for_timeout(50)
    assert shown == expected()
    return shown


def actions(visit, rng):
    """By name, what can be done on the page as it stands. Each changes the view."""
    page, view = visit.page, read_view(dict(parse_qsl(urlsplit(visit.page.url).query)), START)

    def press_one(targets):
        picks = targets.evaluate_all("targets => targets.map(target => target.dataset.pick)")
        places = [n for n, pick in enumerate(picks) if not pick or view.replace(**json.loads(pick)) != view]
        return places and (lambda: visit.press(targets.nth(rng.choice(places))))

    def slide():
        slider = sliders.nth(rng.randrange(sliders.count()))
        is_low = slider.evaluate("input => 2 * input.value < +input.min + +input.max")
        with visit.step():
            visit.slide(slider.get_attribute("aria-label"), rng.uniform(0.1, 0.3) + 0.6 * is_low)

    def type_into(title):
        texts = {"A*", "F?7*", "2", "Y", "zz"} - {page.get_by_role("textbox", name=title).input_value()}
        return lambda: visit.type(title, rng.choice(sorted(texts)))

    def change_axis():
        names = {"Shortlist", "Expansion weight"} - {axis.input_value()}
        choose(visit, "Across", rng.choice(sorted(names)))

    sliders, axis = page.locator("input[type=range]"), page.get_by_role("combobox", name="Across")
    targets = {
        "close": page.get_by_role("dialog").get_by_label("Close"),
        "search with it": visit.button("Search with this photo"),
    }
    if not targets["close"].count():
        targets = {
            # Describing all of the demo's queries takes too long for a step.
            "choice": page.locator("[role=radio][aria-checked=false]").filter(has_not_text="All queries"),
            "tab": page.get_by_role("tab", selected=False),
            "photo": page.locator("button.card"),
            "cell": page.locator(".heat [aria-current=false]"),
            "pin": visit.button("Pin as baseline").and_(page.locator(":enabled")),
            "toggle": page.get_by_test_id("stCheckbox").locator("p:visible"),
            "offer": page.locator("button[data-pick]:not(.card, .heat *):visible"),
            "next page": page.get_by_role("button", name="Next page", disabled=False),
        }
    found = {name: action for name, each in targets.items() if (action := press_one(each))}
    if "close" not in found:
        boxes = [
            title
            for title in ("Type a plate", "Find a plate")
            if page.get_by_role("textbox", name=title).count()
        ]
        found |= {title: type_into(title) for title in boxes}
        found |= {"slider": slide} if sliders.count() else {}
        found |= {"axis": change_axis} if axis.count() else {}
    return found


def walk(visit, rng):
    """Take a step, and yield its name."""
    for title in rng.sample([page.heading for page in Page], len(Page)):
        if visit.page.get_by_role("dialog").count():
            actions(visit, rng)["close"]()
            yield "close"
        link = visit.page.get_by_role("link", name=title)
        if link.get_attribute("aria-current") != "page":
            visit.press(link)
            yield title
        for _ in range(STEPS_A_PAGE - 1):
            name, action = rng.choice(list(actions(visit, rng).items()))
            action()
            yield name


@pytest.mark.parametrize(("seed", "reloads"), [(1, True), (2, False)])
def test_a_reload_a_second_browser_and_back_agree_after_every_step(arrive, seed, reloads):
    """A walk without reloads keeps one visit, in which a widget could fall out of step."""
    visit, other = arrive(reduced_motion="reduce"), arrive(reduced_motion="reduce")
    before = expect_shown(other, lambda: visit.page.evaluate(_SHOWN))
    for name in walk(visit, random.Random(seed)):
        print(name, visit.page.url)
        other.open(visit.page.url)
        now = expect_shown(other, lambda: visit.page.evaluate(_SHOWN))
        expect(visit.page.get_by_test_id("stException")).to_have_count(0)
        visit.back()
        expect_shown(visit, before.copy)
        visit.forward()
        expect_shown(visit, now.copy)
        if reloads:
            visit.reload()
            expect_shown(visit, now.copy)
        before = now
