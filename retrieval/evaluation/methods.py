"""The methods to compare. Each is a set of settings for the one pipeline."""

from typing import NamedTuple

from retrieval.choices import Encoding, Stage
from retrieval.cues import CUES, appearance, text
from retrieval.cues.cue import Cue
from retrieval.settings import CLASSIC, DEFAULT, Settings


class Method(NamedTuple):
    title: str
    settings: Settings


def methods(current: Settings, default: Settings = DEFAULT) -> dict[str, Method]:
    """By name: the published methods, the default, the current settings, and the default without each cue."""
    return {
        "bof": Method("Classic BoF", CLASSIC),
        "vlad": Method("Classic VLAD", CLASSIC.replace(encoding=Encoding.VLAD)),
        "asmk": Method("ASMK alone", _alone(appearance.CUE)),
        "text": Method("Text alone", _alone(text.CUE)),
        "default": Method("Default", default),
        "current": Method("Current settings", current),
        **{
            f"no-{cue.name}": Method(f"Without {_in_a_sentence(cue)}", default.replace(**{cue.setting: 0}))
            for cue in CUES
        },
    }


def _alone(cue: Cue) -> Settings:
    """The initial search by one cue, which the later stages leave as it is."""
    assert cue.stage is Stage.INITIAL
    return DEFAULT.replace(**{each.setting: float(each is cue) for each in CUES}, expansion=0)


def _in_a_sentence(cue: Cue) -> str:
    return cue.title if cue.title.isupper() else cue.name
