"""Open fonts, from the Debian packages that tools/fonts.txt lists, and their glyphs as masks."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from retrieval.arrays import Array

FOLDER = Path("/usr/share/fonts")
CAPITAL = 40  # the height of a capital letter, in pixels
MARGIN = 12  # room above and below it, for accents and descenders

NARROW = """
    OSP-DIN RG2014B RG2014C RG2014D BebasNeue-Bold BebasNeue-Regular BebasNeue-Book routed-gothic-narrow
    RobotoCondensed-Regular RobotoCondensed-Medium RobotoCondensed-Bold LiberationSansNarrow-Regular
    LiberationSansNarrow-Bold LeagueMono-Condensed LeagueMono-CondensedSemiBold OpenSans-CondBold PTN57F
    PTN77F MplusCodeLatin50-Medium UniversalisADFStd-BoldCond Dosis-SemiBold YanoneKaffeesatz-Regular
""".split()  # noqa: SIM905
WIDE = """
    RG2014E routed-gothic NationalPark-Regular NationalPark-Heavy allerta_medium B612-Bold B612Mono-Regular
    OCRB Play-Regular Play-Bold Roboto-Medium LiberationSans-Regular LiberationSans-Bold NimbusSans-Bold
    Mplus1-Bold DejaVuSansCondensed-Bold DejaVuSansMono-Bold JetBrainsMono-SemiBold Oxygen-Sans-Bold
    Quicksand-Bold
""".split()  # noqa: SIM905
ORNATE = """
    lobster KaushanScript-Regular Z003-MediumItalic LiberationSerif-Bold C059-Bold URWBookman-Demi
    P052-BoldItalic Roboto-BlackItalic LeagueSpartan-Black LeagueMono-WideBold NimbusSans-BoldItalic
    URWGothic-Demi
""".split()  # noqa: SIM905
# Where plates are lettered by hand or by a local shop.
UNUSUAL = """
    LiberationSerif-Bold LiberationSerif-Regular C059-Bold DejaVuSerifCondensed-Bold Roboto-Light
    Roboto-Regular NimbusSans-BoldItalic RobotoCondensed-Italic LeagueMono-WideMedium routed-gothic-wide
    allerta_stencil
""".split()  # noqa: SIM905
PLATE = NARROW * 2 + WIDE
ANY = NARROW + WIDE + ORNATE * 2
CHINESE = ["NotoSansCJK-Regular", "NotoSansCJK-Bold", "wqy-zenhei", "wqy-microhei"]
CYRILLIC = ["PTN77F", "RobotoCondensed-Medium", "LiberationSansNarrow-Bold", "Play-Bold"]
ARABIC = ["NotoSansArabic-Bold", "NotoNaskhArabic-Bold", "NotoKufiArabic-Regular"]
THAI = ["NotoLoopedThai-Bold", "NotoLoopedThai-Regular", "NotoSansThai-Bold"]
DEVANAGARI = ["NotoSansDevanagari-Bold", "NotoSerifDevanagari-Bold"]
ICONS = "FontAwesome"


@cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    paths = sorted(FOLDER.rglob(f"{name}.[ot]t[fc]"))
    if not paths:
        raise FileNotFoundError(f"No font {name} in {FOLDER}: install the packages in tools/fonts.txt")
    return ImageFont.truetype(paths[0], 100, layout_engine=ImageFont.Layout.BASIC)


@cache
def glyph(font: str, character: str, fill_height: bool = False) -> Array:
    """A character's mask, (CAPITAL + 2 * MARGIN, its own width), standing on the baseline.

    With `fill_height` it is exactly as tall as a capital, whatever its script.
    """
    face = _font(font)
    _, top, _, bottom = face.getbbox(character if fill_height else "H", anchor="ls")
    sheet = Image.new("L", (260, 320))
    ImageDraw.Draw(sheet).text((40, 200), character, 255, face, anchor="ls")
    left, _, right, _ = sheet.getbbox() or (0, 0, 30, 0)
    scale = CAPITAL / max(bottom - top, 30)
    box = (left, 200 + bottom - (CAPITAL + MARGIN) / scale, right, 200 + bottom + MARGIN / scale)
    size = (max(2, round((right - left) * scale)), CAPITAL + 2 * MARGIN)
    return np.asarray(sheet.resize(size, Image.Resampling.BILINEAR, box))
