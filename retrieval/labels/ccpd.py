"""The plates that the CCPD data set spells in its file names, as numbers in three alphabets."""

import re

_PROVINCES = "皖沪津渝冀晋蒙辽吉黑苏浙京闽赣鲁豫鄂湘粤桂琼川贵云藏陕甘青宁新警学"
_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"
BODY = _LETTERS + "0123456789"
_FIELDS = re.compile(r"\d-(\d\d?(?:_\d\d?){6,7})-\d+-\d+(?!\d)[^/]*$")  # the plate, brightness and blur


def ccpd_plate(path: str) -> str | None:
    """`...-0_0_22_27_27_33_16-37-15.jpg` is 皖AY339S. The number after an alphabet's last is no character."""
    if not (fields := _FIELDS.search(path)):
        return None
    numbers = list(map(int, fields[1].split("_")))
    places = list(zip((_PROVINCES, _LETTERS, *[BODY] * 6), numbers, strict=False))
    if any(number > len(alphabet) for alphabet, number in places):
        return None
    return "".join(alphabet[number : number + 1] for alphabet, number in places) or None
