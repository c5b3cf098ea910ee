"""Helpers that make the tests' photos, folders and zips."""

import io
import os
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from retrieval import Plate, Reading
from tools.demo import Shot, draw_photo, draw_plate_crop, random_vehicle

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"

PLATES = ("KT482XM", "BR7H35", "W916ZEA", "HD27C84", "M538PVA", "FA604LU", "XC91R27", "N375GKE")


class FixedReader:
    """A reader that finds one text, filling the picture, in any photo."""

    def __init__(self, text):
        self.identity, self.text = f"always {text}", text

    def read(self, pixels):
        height, width = pixels.shape[:2]
        return [
            Plate(Reading.certain(self.text), np.array([[0, 0], [width, 0], [width, height], [0, height]]))
        ]


def vehicle(plate, two_line=False):
    """The same vehicle whenever the plate is the same."""
    return random_vehicle(np.random.default_rng(list(plate.encode())), plate, two_line)


@cache
def photo(plate, seed=0, two_line=False, **shot):
    """A whole vehicle, 480 x 480. `shot` holds fields of `Shot`."""
    rng = np.random.default_rng([seed, *plate.encode()])
    view = {"zoom": rng.uniform(0.92, 1.02), "turn": rng.uniform(-0.5, 0.5)}
    return draw_photo(vehicle(plate, two_line), Shot(**view | shot), rng).pixels


@cache
def crop(plate, seed=0, two_line=False):
    """A plate alone, which is three times as quick to describe."""
    return draw_plate_crop(plate, np.random.default_rng([seed, *plate.encode()]), two_line)


def encode(image, kind="JPEG", **options):
    """A file's bytes, from pixels or a Pillow image."""
    buffer = io.BytesIO()
    defaults = {"quality": 90} if kind == "JPEG" else {}
    image = image if isinstance(image, Image.Image) else Image.fromarray(image)
    image.save(buffer, kind, **defaults | options)
    return buffer.getvalue()


def crops(plates, each=1):
    """Files for `write_files`: `each` crops of every plate, in a folder of its name."""
    return {f"{plate}/{seed}.jpg": encode(crop(plate, seed)) for plate in plates for seed in range(each)}


def write_files(folder, files):
    """Write bytes, or pixels as JPEG, by relative path. Returns the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else encode(content))
    return folder


def read_files(folder):
    """Every file's bytes, by relative path."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """A zip's bytes, from a dict or from pairs of name and bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items() if isinstance(files, dict) else files:
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()


def run_python(*words, **options):
    """Run Python in the checkout, and return the finished process with its output as text."""
    environment = os.environ | {"PYTHONUTF8": "1", "COLUMNS": "120", "PYTHONPATH": str(ROOT)}
    defaults = {"capture_output": True, "encoding": "utf-8", "cwd": ROOT, "env": environment, "timeout": 600}
    return subprocess.run([sys.executable, *map(str, words)], **defaults | options)


def empty_home(folder):
    """The environment of a new user, whose home is this folder. ONNX Runtime stays quiet where CI is set."""
    folder.mkdir()
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "TEMP") if name in os.environ}
    return kept | {"HOME": str(folder), "USERPROFILE": str(folder), "PYTHONPATH": str(ROOT)}
