"""Lines of text as masks: a registration after a pattern, and ordinary words."""

import string
from dataclasses import dataclass

import cv2
import numpy as np

from retrieval.arrays import Array, Floats
from tools.plates import fonts
from tools.plates.chance import Chance
from tools.plates.fonts import CAPITAL, MARGIN, glyph

PROVINCES = "京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼"
LATIN = {"A": string.ascii_uppercase, "9": string.digits, "X": string.ascii_uppercase + string.digits * 2}
SCRIPTS = {
    "P": (PROVINCES + "学警挂港澳", fonts.CHINESE),
    "J": ("品川横浜大阪神戸名古屋京都福岡札幌練馬足立多摩", fonts.CHINESE),
    "H": ("あいうえかきくけこさすせそたちつてとなにぬねのはひふほまみむめもやゆらりるれろわ", fonts.CHINESE),
    "K": (
        "가나다라마거너더러머버서어저고노도로모보소오조구누두루무부수우주하허호바사아자",
        fonts.CHINESE[:2],
    ),
    "C": ("БГДЖЗИЛПФЦЧШЭЮЯÄÖÜÅČŠŽ", fonts.CYRILLIC),
    "R": ("ابجدرسصطعفقلمنهوى", fonts.ARABIC),
    "N": ("١٢٣٤٥٦٧٨٩۴۵۶", fonts.ARABIC),
    "T": ("กขคงจฉชญฐณดตถทธนบผพภมยรลวศษสหอฮ", fonts.THAI),
    "D": ("०१२३४५६७८९कखगचजपबमह", fonts.DEVANAGARI),
}
WORDS = """
    auto motors taxi police service transport express cargo logistics hotel market bakery pharmacy open sale
    stop exit parking road street avenue north south centre city state island valley garden school bank cafe
    turbo diesel hybrid sport classic limited edition drive safely keep distance horn please new great lake
    sunshine liberty first land free county dealer rent repair tyres fresh food water energy airport station
    gate camera channel speed entrance only way out unit since tours line coach national permit photo news
""".split()  # noqa: SIM905


@dataclass(frozen=True)
class Lettering:
    """A mask with MARGIN above and below its capitals, and where its characters and emblems are."""

    mask: Array
    text: str
    boxes: Floats  # (characters, 4): left, top, right, bottom
    emblems: list[tuple[int, int]]  # the left and right of each gap that is kept for one


def icon(chance: Chance) -> Array:
    """A pictogram's mask, CAPITAL high."""
    code = 0xF000 + 16 * chance.choice([0, 1, 2, 4, 6, 7, 9, 10, 14, 15, 19, 24, 27]) + chance.randrange(15)
    return glyph(fonts.ICONS, chr(code), True)[MARGIN:-MARGIN]


def _character(chance: Chance, symbol: str, font: str) -> tuple[str, Array]:
    alphabet, choices = SCRIPTS.get(symbol) or (LATIN[symbol], [font])
    character = chance.choice(alphabet)
    mask = glyph(chance.choice(choices), character, symbol in SCRIPTS)
    if symbol in SCRIPTS:  # plates give every script about the same width
        mask = cv2.resize(mask, (min(mask.shape[1], round(glyph(font, "H").shape[1] * 1.25)), len(mask)))
    return character, mask


def _heights(chance: Chance, symbol: str, small: float) -> list[tuple[str, float, float]]:
    """The symbol, top and height of each character in a column, as shares of a capital's height."""
    if symbol in "23":
        count, gap = int(symbol), chance.uniform(0.04, 0.16)
        return [
            (chance.choice("AAAX"), row * (1 + gap) / count, (1 + gap) / count - gap) for row in range(count)
        ]
    if symbol == "s":
        return [("9", 0, small)]
    if symbol.islower():
        return [(symbol.upper(), (1 - small) / (1 if symbol in "ax" else 2), small)]
    return [(symbol, 0, 1)]


def registration(chance: Chance, pattern: str, font: str) -> Lettering:
    """Random characters after a pattern, whose symbols designs.toml explains."""
    mask = np.zeros((CAPITAL + 2 * MARGIN, 90 * len(pattern)), np.uint8)
    usual = glyph(font, "H").shape[1]
    gap, small = round(usual * chance.uniform(0.08, 0.34)) + 1, chance.uniform(0.58, 0.82)
    least, widest = (usual * 0.8, round(usual * 1.15)) if chance.happens(0.55) else (0, 70)
    x, text, boxes, emblems = 2, "", [], []
    for symbol in pattern:
        if symbol in " *@-.,":
            width = round(
                usual
                * chance.uniform(*{"*": (0.6, 1.3), "@": (1.2, 2.6), " ": (0.2, 0.8)}.get(symbol, (0.3, 0.5)))
            )
            if symbol in "*@":
                emblems.append((x, x + width))
            elif symbol != " ":
                y, inset = MARGIN + CAPITAL - 5 if symbol == "," else MARGIN + 18, max(0, width - 5) // 2
                inset *= symbol != "-"
                mask[y : y + 5, x + inset : x + width - inset] = 255
            x += width + gap
            continue
        width = 0
        for kind, top, height in _heights(chance, symbol, small):
            character, shape = _character(chance, kind, font)
            across = max(2, round(min(shape.shape[1], widest) * (0.3 + 0.7 * height)))
            shape = cv2.resize(shape, (across, round(len(shape) * height)))
            cell = max(across, round(least * (0.3 + 0.7 * height)))
            left, upper = x + (cell - across) // 2, MARGIN + top * CAPITAL
            start = round(upper - MARGIN * height)
            part = mask[start : start + len(shape), left : left + across]
            np.maximum(part, shape[: len(part)], out=part)
            boxes.append((left, upper, left + across, upper + height * CAPITAL))
            text, width = text + character, max(width, cell)
        x += width + gap
    return Lettering(mask[:, : x - gap + 2], text, np.array(boxes, np.float32).reshape(-1, 4), emblems)


def write(text: str, font: str, gap: int = 4) -> Array:
    """The mask of a line of text."""
    space = np.zeros((CAPITAL + 2 * MARGIN, gap), np.uint8)
    return np.hstack([space, *(part for character in text for part in (glyph(font, character), space))])


def _word(chance: Chance) -> str:
    """A real word or an invented name, so that no list of words can be learnt by heart."""
    if chance.happens(0.4):
        return chance.choice(WORDS)
    syllables = [
        chance.choice("bcdfghjklmnnprrssttvwxyz") + chance.choice("aaeeiioouy")
        for _ in range(chance.randint(2, 4))
    ]
    return "".join(syllables)[chance.randrange(2) :] + chance.choice(["", "", "n", "s", "r", "k"])


def words(chance: Chance, most: int = 3) -> Array:
    """The mask of a few ordinary words."""
    if chance.happens(0.15):
        alphabet, choices = SCRIPTS[chance.choice("PPJKRTD")]
        return write("".join(chance.choices(alphabet, k=chance.randint(3, 4 * most))), chance.choice(choices))
    text = " ".join(_word(chance) for _ in range(chance.randint(1, most)))
    return write(
        text.upper() if chance.happens(0.6) else text.title(), chance.choice(fonts.ANY), chance.randint(2, 9)
    )


def numbered(chance: Chance, forms: list[str]) -> Array:
    """The mask of a text in one of the forms, where # is a digit, @ a letter and $ a word."""
    choices = {"#": string.digits, "@": string.ascii_uppercase, "$": [_word(chance)]}
    text = "".join(chance.choice(choices.get(part, part)).upper() for part in chance.choice(forms))
    return write(text, chance.choice(fonts.ANY), chance.randint(2, 8))
