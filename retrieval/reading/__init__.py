"""Find and read the plates in a photo. Any object that follows `PlateReader` can do this job."""

from pathlib import Path
from typing import Protocol, runtime_checkable

from retrieval.arrays import Pixels
from retrieval.errors import SettingsError
from retrieval.folders import Folder
from retrieval.reading.plates import Plate
from retrieval.reading.readings import Reading

__all__ = ["Plate", "PlateReader", "Reading", "TextReader", "choose_reader"]


class PlateReader(Protocol):
    """What the engine asks of a reader. It calls `read` from several threads at once."""

    @property
    def identity(self) -> str:
        """A name that changes whenever the readings would. `index` reads photos again under a new one."""

    def read(self, pixels: Pixels) -> list[Plate]:
        """The plates in (height, width, 3) RGB pixels, the likeliest first."""


@runtime_checkable
class TextReader(Protocol):
    """What a reader may offer as well. Only `read_plates` asks for it, so a search never pays for it."""

    def read_other_text(self, pixels: Pixels, plates: list[Plate]) -> list[Plate]:
        """The lines of text in the photo besides these plates."""


def choose_reader(reader: PlateReader | None = None, models: Folder | None = None) -> PlateReader:
    """The given reader, or else the bundled one, with its own models or those in the folder `models`."""
    if reader is None:
        from retrieval.reading.reader import load_reader  # ONNX Runtime is slow to import

        return load_reader(Path(models) if models else None)
    if models:
        raise SettingsError("give a reader or a folder of models, not both")
    return reader
