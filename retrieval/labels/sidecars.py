"""Label files that lie one for each photo: OpenALPR's text and Pascal VOC's XML.

Of several plates in a photo, the largest is its label.
"""

import re
from xml.etree import ElementTree

from retrieval.errors import LabelError
from retrieval.labels.values import as_label
from retrieval.spreadsheets import check_text, to_text

_OPENALPR = re.compile(r"\S.*?\s+-?\d+\s+-?\d+\s+(?P<width>\d+)\s+(?P<height>\d+)\s+(?P<text>\S.*)")
_NUMBERS = re.compile(r"[-+.\deE\s]*")  # a YOLO file: a class and a box or an outline on each line
_LONGEST_LINE = 1000  # bounds the time that the pattern can take
_BOX = ("xmin", "xmax", "ymin", "ymax")


def openalpr_label(data: bytes, name: str) -> str | None:
    """The plate in a file whose lines hold a photo's name, a left, top, width and height, and a text."""
    text = to_text(data)
    if _NUMBERS.fullmatch(text):
        return None
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    plates = [_OPENALPR.fullmatch(line) if len(line) < _LONGEST_LINE else None for line in lines]
    if not all(plates):
        raise LabelError(f"{name}: not OpenALPR's form, which is name, left, top, width, height and plate")
    sized = [(int(plate["width"]) * int(plate["height"]), plate["text"]) for plate in plates if plate]
    return _largest([(area, check_text(text, name)) for area, text in sized])


def voc_label(data: bytes, name: str) -> tuple[str | None, str]:
    """The plate, which is an object's name or its `...text` attribute, and the photo that the file names."""
    try:
        root = ElementTree.fromstring(data)  # Expat loads no outside entity, and limits their expansion
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise LabelError(f"{name}: not well-formed XML ({error})") from None
    objects = [(_area(element), _text_of(element)) for element in root.iterfind("object")]
    return _largest(objects), root.findtext("filename", "")


def _text_of(element: ElementTree.Element) -> str:
    attributes = element.iterfind("attributes/attribute")
    texts = (each.findtext("value") for each in attributes if each.findtext("name", "").endswith("text"))
    return next(filter(None, texts), element.findtext("name", ""))


def _area(element: ElementTree.Element) -> float:
    try:
        left, right, top, bottom = (float(element.findtext(f"bndbox/{side}", "")) for side in _BOX)
    except ValueError:
        return 0
    return (right - left) * (bottom - top)


def _largest(plates: list[tuple[float, str]]) -> str | None:
    return next(filter(None, (as_label(text) for _, text in sorted(plates, reverse=True))), None)
