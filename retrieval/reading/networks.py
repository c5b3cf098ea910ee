"""Load the two text networks. RapidOCR supplies their weights; ONNX Runtime runs them."""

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

# RapidOCR downloads other models into the folder of these two.
_BUNDLED = {"det": "PP-OCRv6_det_small.onnx", "rec": "PP-OCRv6_rec_small.onnx"}
_BYTES_PER_PIXEL = 140  # the detector's measured peak, with its input

onnxruntime.disable_telemetry_events()  # for Windows, and for a program that loaded it before this package


def bundled_models() -> Path:
    """RapidOCR's model folder, found without importing the package, which is slow."""
    return Path(str(importlib.metadata.distribution("rapidocr").locate_file("rapidocr/models")))


@dataclass(frozen=True)
class Network:
    """A PP-OCR model file, loaded at first use. Threads can share one."""

    path: Path

    @classmethod
    def find(cls, folder: Path, kind: str) -> "Network":
        """The folder's one model of a kind: "det" finds text and "rec" reads it."""
        pattern = _BUNDLED[kind] if folder.resolve() == bundled_models().resolve() else f"*{kind}*.onnx"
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
        """Run one RGB picture. The networks take BGR planes scaled to -1..1."""
        with memory.reserved(_BYTES_PER_PIXEL * pixels.shape[0] * pixels.shape[1]):
            planes = np.ascontiguousarray(pixels.transpose(2, 0, 1)[None, ::-1], np.float32) / 127.5 - 1
            return np.asarray(self.session.run(None, {self.session.get_inputs()[0].name: planes})[0][0])
