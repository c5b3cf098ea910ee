"""Make the tests' photos, videos, folders and zips, and run processes."""

import io
import json
import os
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

import av
import numpy as np
from PIL import Image

from retrieval import Plate, Reading
from tools.demo import Shot, draw_photo, draw_plate_crop, random_vehicle

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"

PLATES = ("KT482XM", "BR7H35", "W916ZEA", "HD27C84", "M538PVA", "FA604LU", "XC91R27", "N375GKE")

SHOTS = {  # a car park's photos for `ToldReader`, by path: the text and the vehicle's colour
    "gate/20240517_080000.png": ("KT482XM", "red"),
    "exit/20240517_080400.png": ("KT482XM", "red"),
    "gate/20240517_080900.png": ("KT482XM", "red"),
    "gate/20240517_173000.png": ("KT482XM", "red"),
    "undated.png": ("KT482XM", "red"),
    "gate/20240518_090000.png": ("NY9B2XW", "red"),
    "gate/20240518_100000.png": ("BR7H35", "blue"),
    "=cmd/20240519_100000.png": ("BR7H35", "white"),
    "sign.png": ("EXIT24", "grey"),
    "blur.png": ("", "grey"),
}


class FixedReader:
    """A reader that finds one text, filling the picture, in any photo."""

    def __init__(self, text):
        self.identity, self.text = f"always {text}", text

    def read(self, pixels):
        height, width = pixels.shape[:2]
        return [
            Plate(Reading.certain(self.text), np.array([[0, 0], [width, 0], [width, height], [0, height]]))
        ]


class ToldReader:
    """A reader of the pictures that it drew itself, which carry their number in their first pixel."""

    identity = "told"
    box = np.array([[70, 110], [130, 110], [130, 128], [70, 128]], np.float32)

    def __init__(self):
        self.texts = []

    def draw(self, text, colour="grey"):
        """A PNG of a vehicle of this colour on a road, whose plate is read as `text`."""
        image = Image.new("RGB", (200, 160), (120, 120, 120))
        image.paste(colour, (36, 20, 164, 108))
        image.paste("orange", (0, 150, 10, 160))
        image.paste(Image.fromarray(crop(text or PLATES[7])).resize((60, 18)), (70, 110))
        image.putpixel((0, 0), (len(self.texts), 0, 0))
        self.texts.append(text)
        return encode(image, "PNG")

    def read(self, pixels):
        return [Plate(Reading.certain(self.texts[pixels[0, 0, 0]]), self.box)]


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


def records(process, status=0):
    """The JSON lines of a finished process, which must have exited with this status."""
    assert process.returncode == status, process.stderr
    return [json.loads(line) for line in process.stdout.splitlines()]


def empty_home(folder):
    """The environment of a new user, whose home is this folder. ONNX Runtime stays quiet where CI is set."""
    folder.mkdir()
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "TEMP") if name in os.environ}
    return kept | {"HOME": str(folder), "USERPROFILE": str(folder), "PYTHONPATH": str(ROOT)}


def video(frames, kind="mp4", codec="libx264", rate=10, rotation=0, tags=None, **options):
    """A video's bytes. `rotation` tells a player to turn the frames counter-clockwise by so many degrees."""
    buffer = io.BytesIO()
    with av.open(buffer, "w", kind, {"movflags": "use_metadata_tags"} if kind != "avi" else {}) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec, rate, {"preset": "ultrafast"} | options)
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        if rotation:
            stream.set_display_rotation(rotation)
        for pixels in frames:
            if not stream.codec_context.is_open:
                stream.height, stream.width = pixels.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")))
        container.mux(stream.encode())
    return buffer.getvalue()


def drive_by(plate, frames=10):
    """The frames of a vehicle that moves across the view."""
    return [np.roll(photo(plate), 4 * frame - 2 * frames, axis=1) for frame in range(frames)]


def taken_at(pixels, time):
    """A JPEG's bytes with this EXIF capture time, and a GPS position."""
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = time.replace("-", ":")
    exif.get_ifd(0x8825).update({1: "N", 2: (52.0, 31.0, 12.3456)})
    return encode(pixels, exif=exif)
