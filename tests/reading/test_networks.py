"""Which model files are loaded."""

import pytest

from retrieval.errors import SettingsError
from retrieval.reading.networks import Network
from tests.support import write_files

MODELS = ("PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx", "arabic_rec.onnx", "PP-OCRv4_det.onnx")


def test_a_users_folder_must_hold_one_model_of_a_kind(tmp_path):
    with pytest.raises(SettingsError, match=r"one model named \*rec\*\.onnx, found 2"):
        Network.find(write_files(tmp_path, dict.fromkeys(MODELS, b"")), "rec")
