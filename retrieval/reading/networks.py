"""Find the networks' files, and run them with ONNX Runtime."""

import importlib.metadata
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime

from retrieval import memory
from retrieval.arrays import Floats, Pixels
from retrieval.errors import SettingsError

BUNDLED_RECOGNISER = Path(__file__).with_name("ppocr") / "recogniser.onnx"  # made by `tools.recogniser`
_BYTES_PER_PIXEL = 140  # the detector's measured peak, with its input

onnxruntime.disable_telemetry_events()  # for Windows, and for a program that loaded it before this package


def rapidocr_models() -> Path:
    """RapidOCR's model folder, found without importing the package, which is slow."""
    return Path(str(importlib.metadata.distribution("rapidocr").locate_file("rapidocr/models")))


def bundled_detector() -> Path:
    return rapidocr_models() / "PP-OCRv6_det_small.onnx"


def planes_of(pixels: Pixels) -> Floats:
    """An RGB picture as PP-OCR's networks take it: (1, 3, height, width) BGR, from -1 to 1."""
    return np.ascontiguousarray(pixels.transpose(2, 0, 1)[None, ::-1], np.float32) / 127.5 - 1


@dataclass(frozen=True)
class Network:
    """A model file, loaded at first use. Threads can share one."""

    path: Path

    @classmethod
    def find(cls, folder: Path, kind: str) -> "Network":
        """The folder's one model of a kind: "det" finds text and "rec" reads it."""
        pattern = f"*{kind}*.onnx"
        paths = sorted(folder.glob(pattern))
        if len(paths) != 1:
            raise SettingsError(f"{folder}: expected one model named {pattern}, found {len(paths)}")
        return cls(paths[0])

    @cached_property
    def checksum(self) -> str:
        return f"{zlib.crc32(self.path.read_bytes()):08x}"

    @cached_property
    def session(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # an arena would keep the largest photo's memory for good
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        try:
            return onnxruntime.InferenceSession(self.path, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise SettingsError(f"{self.path}: not a usable ONNX model") from error

    def run(self, pixels: Pixels) -> Floats:
        """Run one of PP-OCR's networks on an RGB picture."""
        with memory.reserved(_BYTES_PER_PIXEL * pixels.shape[0] * pixels.shape[1]):
            inputs = {self.session.get_inputs()[0].name: planes_of(pixels)}
            return np.asarray(self.session.run(None, inputs)[0][0])
