"""Judge how much a line of text looks like a plate, in any country, rather than like a sign or a clock."""

import re

from retrieval.reading.formats import MARKS

_BY_LENGTH = {2: 0.05, 3: 0.2, 4: 0.55, 5: 0.85, 6: 1.0, 7: 1.0, 8: 1.0, 9: 0.8, 10: 0.6, 11: 0.2, 12: 0.05}
_DIGITS_ONLY = 0.45  # as a rule a fleet or telephone number, unless it stands on a panel
_LETTERS_ONLY = 0.25
_OTHER_SCRIPT = 0.3
_WORD = 0.3
_LOWER_CASE = 0.4
_CAPTION = 0.05

_CAPTIONS = re.compile(
    r"\d\d?:\d\d:\d\d|(?<![\w-])[0-2]?\d:[0-5]\d(?![\w-])"  # a clock
    r"|(19|20)\d\d[-/.年][01]?\d[-/.月][0-3]?\d|[0-3]?\d[-/.][0-3]?\d[-/.](19|20)\d\d"  # a date
    r"|KM/H|\dMPH|WWW\.|\.COM\b|@|^CAM(ERA)?\W*\d\d?$",
    re.IGNORECASE,
)


def likeness(text: str, raw: str) -> float:
    """From 0 to 1. `text` holds the letters and digits; `raw` has their case and punctuation too."""
    score = _BY_LENGTH.get(len(text), 0.0)
    digits = sum(character.isdecimal() for character in text)
    if digits == len(text):
        score *= _DIGITS_ONLY
    elif digits == 0 or (digits == 1 and re.fullmatch(r"[A-Z01]+", text)):  # T0YOTA
        score *= _LETTERS_ONLY
    elif re.search(r"[A-Z]{6}", text) and len(text) > 7:  # 23 OLD TOWN
        score *= _WORD
    foreign = sum(not character.isascii() and ord(character) not in MARKS for character in text)
    if foreign > digits:
        score *= _OTHER_SCRIPT
    if len(re.findall("[abd-hjmnqrt]", raw)) >= 2:  # the other small letters are shaped like capitals
        score *= _LOWER_CASE
    if is_caption(raw):
        score *= _CAPTION
    return score


def is_caption(raw: str) -> bool:
    """Whether a line holds a time, a date, a speed or an address."""
    return bool(_CAPTIONS.search(raw))
