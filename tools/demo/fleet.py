"""The demo's vehicles, chosen so that neither the plate nor the looks alone tell them all apart."""

from collections import Counter
from dataclasses import replace
from itertools import cycle

import numpy as np

from tools.demo.chance import new_seed
from tools.demo.plates import ALPHABET, one_character_apart, random_plate
from tools.demo.vehicles import BODIES_IN_TRAFFIC, PAINTS, Vehicle, random_vehicle

_ORIGINALS = 28
_TWO_LINE = (14, 18)  # which of the originals carry a two-line plate
_TWINS = (0, 1, 4, 9)  # these have a look-alike whose plate is one character away
_LOOK_ALIKES = (0, 2, 3, 5, 6)  # these have a look-alike with an unrelated plate
_NEAR_PLATES = (7, 10, 12)  # these have a different vehicle whose plate is one character away


def demo_fleet(rng: np.random.Generator) -> list[Vehicle]:
    """Forty vehicles with distinct plates that use every allowed character at least twice."""
    while True:
        fleet = _candidate_fleet(rng)
        plates = {vehicle.plate for vehicle in fleet}
        uses = Counter("".join(plates))
        if len(plates) == len(fleet) and all(uses[character] >= 2 for character in ALPHABET):
            return fleet


def strangers(fleet: list[Vehicle], rng: np.random.Generator) -> list[Vehicle]:
    """Three vehicles from outside the fleet; the first has a plate one character from a known one."""
    known = {vehicle.plate for vehicle in fleet}
    while True:
        plates = [one_character_apart(fleet[2].plate, rng), random_plate(rng), random_plate(rng)]
        if len(set(plates) - known) == len(plates):
            return [random_vehicle(rng, plate) for plate in plates]


def _candidate_fleet(rng: np.random.Generator) -> list[Vehicle]:
    # Bodies and paints are dealt in turn, not drawn, so that every seed shows them all.
    originals = [
        replace(random_vehicle(rng, two_line=number in _TWO_LINE), body=body, paint=paint)
        for number, body, paint in zip(range(_ORIGINALS), cycle(BODIES_IN_TRAFFIC), cycle(PAINTS.values()))
    ]
    return [
        *originals,
        *(_look_alike(originals[n], one_character_apart(originals[n].plate, rng), rng) for n in _TWINS),
        *(_look_alike(originals[n], random_plate(rng), rng) for n in _LOOK_ALIKES),
        *(random_vehicle(rng, one_character_apart(originals[n].plate, rng)) for n in _NEAR_PLATES),
    ]


def _look_alike(vehicle: Vehicle, plate: str, rng: np.random.Generator) -> Vehicle:
    return replace(vehicle, plate=plate, marks=new_seed(rng))
