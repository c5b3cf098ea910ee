"""Compare labels with what was read in their photos."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import islice

import numpy as np

from retrieval.labels.values import is_separator
from retrieval.reading.readings import as_on_plates, fold

Readings = Callable[[str], Sequence[str]]
"""Gives the legible plates of the photo with this path."""

Confirm = Callable[[Mapping[str, str]], set[str]]
"""Takes labels by their photos' paths, and gives those that are known to be plates."""

_SAMPLE = 500  # photos; more would not change the share by much
# Names that are no plates almost never equal a reading, so a low share is safe, and it suits poor photos.
_LEAST_SHARE = 0.2
_FEWEST_CHARACTERS = 3  # fewer Latin characters than this agree by chance


def reads_as(reading: str, label: str) -> bool:
    """Whether the two are equal with O/0 and I/1 merged. A label may leave out a leading province."""
    read, wanted = comparable(reading), comparable(label)
    return wanted in (read, re.sub(r"^[?\u4e00-\u9fff]", "", read))


def confirmed_labels(labels: Mapping[str, str], readings: Readings) -> set[str]:
    """The labels that a sample of their photos read as. There are none if too few of the photos do."""
    read = ((label, texts) for path, label in labels.items() if (texts := readings(path)))
    sample = list(islice(read, _SAMPLE))
    confirmed = [label for label, texts in sample if any(_confirms(text, label) for text in texts)]
    return set(confirmed) if len(confirmed) >= _LEAST_SHARE * len(sample) else set()


def _confirms(reading: str, label: str) -> bool:
    """Letters of other scripts need not agree: readers mistake them, and zips garble them."""
    latin = comparable(re.sub(r"[^0-9A-Za-z]", "", reading))
    is_long = len(latin) >= _FEWEST_CHARACTERS
    return reads_as(reading, label) or (is_long and latin == comparable(re.sub(r"[^!-~]", "", label)))


def comparable(text: str) -> str:
    """A label, a typed plate or a reading, in the form in which two of them are equal."""
    return "".join(map(_comparable_sign, text))


@cache
def _comparable_sign(sign: str) -> str:
    is_ignored = sign != "?" and is_separator(sign)
    return "" if is_ignored else chr(fold(np.array(ord(as_on_plates(sign)))))
