"""Lists of plates as people save them."""

import pytest

from retrieval.errors import PlateSearchError
from retrieval.sightings.lists import plates_in


@pytest.mark.parametrize(
    "data",
    [
        b"KT 482 XM\r\n\r\n0012345\r\nKT 482 XM",
        b"KT 482 XM; 0012345",
        "Owner\tPlate\nAnna\tKT 482 XM\nLi\t'0012345".encode("utf-16"),
        b'Plates;\r\n;\r\nOwner;Registration\r\nAnna;KT 482 XM\r\nJos\xe9;="0012345"\r\n',
    ],
    ids=["lines", "one line", "Unicode text", "a title that is a heading too"],
)
def test_a_list_is_read_however_it_was_saved(data):
    assert plates_in(data, "a.csv") == ["KT 482 XM", "0012345"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"plate\n", "lists no plates"),
        (b"plate\n1.2E+11", "line 2: .* rounded"),
        (b"T\xd6 1" * 999, "line 1: .{30} is not UTF-8"),
    ],
)
def test_a_bad_list_is_named_with_its_cause(data, cause):
    with pytest.raises(PlateSearchError, match=rf"^a\.csv.*{cause}"):
        plates_in(data, "a.csv")
