"""Contrast, text size and the keyboard's focus, in Chromium."""

import pytest
from playwright.sync_api import expect

# WCAG's contrast between each element's text and its own background. A canvas turns any colour into sRGB.
_CONTRASTS = """elements => {
    const canvas = document.createElement('canvas').getContext('2d', {willReadFrequently: true});
    const luminance = colour => {
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
        const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(byte => byte / 255)
            .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    return elements.map(getComputedStyle)
        .map(style => luminance(style.color) / luminance(style.backgroundColor))
        .map(ratio => Math.max(ratio, 1 / ratio));
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_upload_button_and_every_shade_of_the_heat_map_can_be_read(arrive, scheme):
    visit = arrive(color_scheme=scheme)
    assert min(visit.button("Upload a photo").evaluate_all(_CONTRASTS)) >= 4.5
    visit.go_to("Tune")
    cells = visit.page.locator(".heat button")
    cells.evaluate_all("cells => cells.forEach((cell, n) => cell.style.setProperty('--heat', `${n / 1.2}%`))")
    assert min(cells.evaluate_all(_CONTRASTS)) >= 4.5


def test_the_confusion_matrix_can_be_read_on_a_phone(arrive):
    page = arrive("characters", width=390, height=844).page
    cells = page.locator(".confusion :is(th, .right, .wrong)")
    assert (
        min(cells.evaluate_all("cells => cells.map(cell => parseFloat(getComputedStyle(cell).fontSize))"))
        >= 12
    )
    assert cells.evaluate_all("cells => cells.every(cell => cell.scrollWidth <= cell.clientWidth)")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_the_keyboard_keeps_its_place(arrive):
    visit = arrive()

    def key(name):
        with visit.step():
            visit.page.keyboard.press(name)

    visit.slider("HOG weight").focus()
    key("ArrowRight")
    expect(visit.slider("HOG weight")).to_be_focused()

    visit.cards().nth(2).focus()
    key("Enter")
    expect(visit.page.locator(".why")).to_be_visible()
    key("Escape")
    expect(visit.cards().nth(2)).to_be_focused()

    visit.page.get_by_role("link", name="Tune").focus()
    key("Enter")
    expect(visit.page.get_by_role("link", name="Tune")).to_be_focused()
    cell = visit.page.get_by_title("HOG weight 1.2, LBP weight 0.8")
    cell.focus()
    key("Enter")
    expect(cell).to_have_attribute("aria-current", "true")
    expect(cell).to_be_focused()
