"""Every weight and k of a search, and the named presets."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import ConfigDict, Field, ValidationError, create_model

from retrieval.choices import Encoding, Region, Stage
from retrieval.cues import CUES
from retrieval.cues.cue import Cue, Options
from retrieval.errors import SettingsError

Weight = Annotated[float, Field(ge=0, le=2)]


def _setting(default: Any, title: str, description: str, **bounds: Any) -> Any:
    return Field(default, title=title, description=description, **bounds)


if TYPE_CHECKING:
    _CueSettings = Options
else:  # a type checker cannot follow fields that come from a list
    _CueSettings = create_model(
        "CueSettings",
        __base__=Options,
        **{cue.setting: (Weight, _setting(cue.weight, f"{cue.title} weight", cue.help)) for cue in CUES},
    )


class Settings(_CueSettings):
    """How to rank. No setting changes the index or a photo's descriptors."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    shortlist: int = _setting(30, "Shortlist", "How many photos the re-rank looks at closely.", ge=1, le=200)
    initial_weight: Weight = _setting(
        1.0, "Initial score weight", "How much of the initial search's score the re-rank keeps."
    )
    kept: int = _setting(
        10, "Kept after re-rank", "How many re-ranked photos are shown and can expand the query.", ge=1, le=50
    )

    expansion: int = _setting(
        5,
        "Expansion neighbours",
        "How many of the best photos join the query. 0 turns this off.",
        ge=0,
        le=20,
    )
    expansion_weight: Weight = _setting(1.0, "Expansion weight", "How much the neighbours' finds count.")
    sharpness: float = _setting(
        5.0,
        "Neighbour sharpness",
        "How strongly the likeliest neighbour leads. At 0 all count alike.",
        ge=0,
        le=40,
    )
    keep_rerank: bool = _setting(
        True,
        "Build on the re-rank",
        "Lift the neighbours' other photos in the re-rank, or else search again with the neighbours' mean.",
    )
    results: int = _setting(10, "Results", "How many photos the final ranking shows.", ge=1, le=50)

    def weights(self, stage: Stage) -> dict[Cue, float]:
        """The weights of a stage's cues. One of weight 0 is left out, so that it is never computed."""
        weights = {cue: getattr(self, cue.setting) for cue in CUES if cue.stage is stage}
        return {cue: weight for cue, weight in weights.items() if weight}

    def replace(self, **changes: object) -> "Settings":
        """A copy with some values changed, and checked."""
        try:
            return Settings.model_validate(self.model_dump() | changes)
        except ValidationError as error:
            raise SettingsError(_explain(error)) from None

    def to_json(self) -> str:
        return self.model_dump_json(indent=2) + "\n"

    def save(self, path: str | Path) -> None:
        try:
            Path(path).write_text(self.to_json())
        except OSError as error:
            raise SettingsError(f"{path}: {error.strerror}") from None

    @classmethod
    def load(cls, path: str | Path) -> "Settings":
        """Read a JSON file. Whatever it leaves out keeps its default."""
        try:
            values = json.loads(Path(path).read_bytes(), object_pairs_hook=_without_repeats)
            return cls.model_validate(values)
        except OSError as error:
            raise SettingsError(f"{path}: {error.strerror}") from None
        except ValidationError as error:
            raise SettingsError(f"{path}: {_explain(error)}") from None
        except ValueError as error:
            raise SettingsError(f"{path}: not a JSON settings file ({error})") from None


DEFAULT = Settings.model_validate({})
CLASSIC = DEFAULT.replace(
    **{cue.setting: cue.classic_weight for cue in CUES},
    encoding=Encoding.BOF,
    standardise=False,
    shortlist=15,
    initial_weight=0,
    region=Region.PHOTO,
    kept=10,
    expansion=5,
    expansion_weight=1,
    sharpness=0,
    keep_rerank=False,
    results=10,
)
PRESETS = {"default": DEFAULT, "classic": CLASSIC}


def preset(name: str) -> Settings:
    if name not in PRESETS:
        raise SettingsError(f"no preset is named {name!r}; choose from {', '.join(PRESETS)}")
    return PRESETS[name]


def bounds(name: str) -> tuple[float, float]:
    """The least and greatest value of a numeric setting."""
    rules = Settings.model_fields[name].metadata
    low = next(rule.ge for rule in rules if hasattr(rule, "ge"))
    return low, next(rule.le for rule in rules if hasattr(rule, "le"))


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    names = [name for name, _ in pairs]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{repeated[0]} is given twice")
    return dict(pairs)


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    name = ".".join(map(str, first["loc"])) or "the settings"
    return f"{name}: no such setting" if first["type"] == "extra_forbidden" else f"{name}: {first['msg']}"
