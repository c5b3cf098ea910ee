"""Read the plates of one photo or video, without a gallery."""

from retrieval.folders import Folder
from retrieval.index.describe import at_full_size
from retrieval.photos import PhotoSource, load_photo
from retrieval.reading import Plate, PlateReader, TextReader, choose_reader
from retrieval.videos import Pass, is_video, read_clip


def read_plates(
    photo: PhotoSource, models: Folder | None = None, *, reader: PlateReader | None = None
) -> list[Plate]:
    """A photo's plates and other lines, best first, with corners in pixels of the upright photo."""
    if is_video(photo):
        return [seen.plate for seen in read_video(photo, models, reader=reader)]
    loaded, reader = load_photo(photo), choose_reader(reader, models)
    plates = reader.read(loaded.pixels)
    others = reader.read_other_text(loaded.pixels, plates) if isinstance(reader, TextReader) else []
    return at_full_size(plates + others, loaded)


def read_video(
    video: PhotoSource, models: Folder | None = None, *, reader: PlateReader | None = None
) -> list[Pass]:
    """Each plate's pass through a video, in the order in which they come into view."""
    with read_clip(video, choose_reader(reader, models)) as clip:
        return clip.passes
