"""The conditions under which a photo is taken."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tools.demo.chance import pick
from tools.demo.vehicles import View

Light = Literal["day", "dusk", "night"]

_LIGHTS_IN_TRAFFIC: tuple[Light, ...] = ("day", "day", "day", "day", "dusk", "night")
_REAR_SHARE = 0.2
_HARD_SHARE = 0.25


@dataclass(frozen=True)
class Shot:
    """The defaults give a clean front view by day."""

    light: Light = "day"
    view: View = "front"
    zoom: float = 1.0  # at 1 the vehicle nearly fills the photo
    turn: float = 0.0  # -1 to 1: how far to one side the camera stands
    roll: float = 0.0  # degrees
    exposure: float = 1.0
    blur: float = 0.0  # length of the motion streak, in pixels
    glare: float = 0.0  # 0 to 1: how much of the plate a flare washes out
    mud: float = 0.0  # 0 to 1: the share of the plate's width under mud
    hidden: float = 0.0  # 0 to 1: the share of the plate's width behind a scrap of paper
    covered: bool = False  # the whole plate is hidden


def random_shot(rng: np.random.Generator) -> Shot:
    """Conditions as a day of traffic brings them: the plate is hard to read in about a quarter."""
    shot = easy_shot(rng, pick(rng, _LIGHTS_IN_TRAFFIC), "rear" if rng.random() < _REAR_SHARE else "front")
    return _hard_shot(shot, rng) if rng.random() < _HARD_SHARE else shot


def easy_shot(rng: np.random.Generator, light: Light = "day", view: View = "front") -> Shot:
    """A readable plate, from any camera position."""
    return Shot(
        light=light,
        view=view,
        zoom=rng.uniform(0.86, 1.04),
        turn=rng.uniform(-1, 1),
        roll=rng.uniform(-3, 3),
        exposure=rng.uniform(0.86, 1.08),
        blur=rng.uniform(0, 2.5),
    )


def partly_readable(shot: Shot, rng: np.random.Generator) -> Shot:
    """The same shot with some of the plate lost to glare, mud or blur."""
    return pick(
        rng,
        [
            replace(shot, glare=rng.uniform(0.6, 1.0)),
            replace(shot, glare=rng.uniform(0.5, 0.8), blur=rng.uniform(4, 6)),
            replace(shot, mud=rng.uniform(0.25, 0.5)),
            replace(shot, mud=rng.uniform(0.1, 0.25), blur=rng.uniform(5, 7.5)),
        ],
    )


def _hard_shot(shot: Shot, rng: np.random.Generator) -> Shot:
    return pick(
        rng,
        [
            partly_readable(shot, rng),
            partly_readable(shot, rng),
            partly_readable(shot, rng),
            replace(shot, hidden=rng.uniform(0.3, 0.55)),
            replace(shot, blur=rng.uniform(9, 14)),
            replace(shot, light="dusk", exposure=rng.uniform(0.4, 0.55), blur=rng.uniform(6, 9)),
            replace(shot, mud=1.0),
        ],
    )
