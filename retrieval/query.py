"""A described photo, which can be searched with under any settings."""

from dataclasses import dataclass, field

from retrieval.arrays import Mask, Pixels
from retrieval.cues.cue import Search
from retrieval.errors import SettingsError
from retrieval.index.description import Description
from retrieval.index.store import Index
from retrieval.labels import Labels
from retrieval.reading import Plate
from retrieval.search.answers import answer_photo
from retrieval.search.explanation import Explanation, explain
from retrieval.search.results import Answer
from retrieval.search.scorer import Scorer
from retrieval.settings import DEFAULT, Settings
from retrieval.videos import Pass
from retrieval.workers import one_thread_each


@dataclass(frozen=True, eq=False)
class Query:
    """A photo after the slow half of its search. Searching with it again only ranks."""

    description: Description = field(repr=False)
    preview: Pixels = field(repr=False)  # the upright photo, at a size to show
    seconds: float  # how long describing it took
    index: Index = field(repr=False)
    labels: Labels = field(repr=False)
    allowed: Mask | None = field(repr=False)  # the gallery photos that it may find; None for all
    seen: Pass | None = None  # for a video, the pass whose best frame this is
    _scorers: dict[int | None, Scorer] = field(default_factory=dict, init=False, repr=False)

    @property
    def size(self) -> tuple[int, int]:
        """The upright photo's width and height, in which its plates' corners are given."""
        return self.description.size

    @property
    def plates(self) -> list[Plate]:
        return self.description.plates

    def search(self, settings: Settings = DEFAULT, plate: int | None = None) -> Answer:
        """`plate` picks one of `plates`; by default the likeliest leads, or a video's own pass."""
        with one_thread_each():
            return answer_photo(self._scorer(plate), self.labels, settings)

    def explain(self, photo: int, settings: Settings = DEFAULT, plate: int | None = None) -> Explanation:
        """The evidence for a result's `photo`."""
        with one_thread_each():
            return explain(self._scorer(plate).searches[0], self.preview, photo, settings)

    def plate_number(self, plate: int | None) -> int | None:
        """The picked plate, or else a video's own. None leaves the lead to the likeliest."""
        plate = self.seen.place if plate is None and self.seen else plate
        if plate is not None and not 0 <= plate < len(self.plates):
            raise SettingsError(f"no such plate: {len(self.plates)} were read in the photo")
        return plate

    def _scorer(self, plate: int | None) -> Scorer:
        plate = self.plate_number(plate)
        if plate not in self._scorers:
            allowed = self.allowed
            if self.seen:  # an indexed video must not find itself
                others = ~self.index.frames_like(self.description.digest)
                allowed = others if allowed is None else allowed & others
            self._scorers[plate] = Scorer([Search(self.index, self.description, plate, allowed)])
        return self._scorers[plate]
