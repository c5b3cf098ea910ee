"""What is known of one photo."""

from collections.abc import Callable
from functools import cached_property

from retrieval.arrays import Array, Pixels
from retrieval.features.sift import Keypoints, find_keypoints
from retrieval.features.vocabulary import Vocabularies
from retrieval.index.tables import FILE, PLATE_PICTURES, PLATES, THUMBNAIL, Table, pictures_of, plates_of
from retrieval.reading import Plate


class Description:
    """A photo's features and its rows in each table, each derived from the other at its first use.

    Describing a photo's pixels sets the features, and the rows follow from them. A photo of an index has
    its rows, from which the features are restored, so that it never needs its own file.
    """

    vocabularies: Vocabularies  # a photo that is being indexed gets these last
    is_query = False

    def __init__(self, stored: Callable[[Table], Array | None] = lambda table: None) -> None:
        """`stored` gives the photo's rows in a table, or None if they have to be described."""
        self._stored = stored
        self._rows: dict[Table, Array] = {}

    def rows(self, table: Table) -> Array:
        if table not in self._rows:
            stored = self._stored(table)
            self._rows[table] = table.describe(self) if stored is None else stored
        return self._rows[table]

    @cached_property
    def digest(self) -> str:
        """The hash of the file's bytes."""
        return bytes(self.rows(FILE)["digest"][0]).decode()

    @cached_property
    def size(self) -> tuple[int, int]:
        """The upright photo's width and height."""
        width, height = self.rows(FILE)["size"][0].tolist()
        return width, height

    @cached_property
    def thumbnail(self) -> Pixels:
        return pictures_of(self.rows(THUMBNAIL))[0]

    @cached_property
    def plates(self) -> list[Plate]:
        """The likeliest first, with corners in pixels of the upright photo."""
        return plates_of(self.rows(PLATES), self.size)

    @cached_property
    def plate_pictures(self) -> list[Pixels]:
        """Each plate, straightened."""
        return pictures_of(self.rows(PLATE_PICTURES))

    @cached_property
    def keypoints(self) -> Keypoints:
        return find_keypoints(self.thumbnail)
