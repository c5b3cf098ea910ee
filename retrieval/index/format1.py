"""Present an index of format 1 in the terms of format 2. Its files are read where they lie."""

from typing import Any

_CHARACTER = [("codes", "<u4", (4,)), ("probabilities", "<f2", (4,))]
_ROWS: dict[str, Any] = {  # each file's rows, in the order of the columns of `counts.bin`
    "file": [("digest", "S32"), ("size", "<u4", (2,))],
    "thumbnail": "u1",
    "texture": [("hog", "u1", (576,)), ("lbp", "u1", (416,))],
    "plates": [
        ("characters", _CHARACTER, (12,)),
        ("corners", "<f4", (4, 2)),
        ("probability", "<f4"),
        ("picture_bytes", "<u4"),
    ],
    "plate_pictures": "u1",
    "plate_textures": [("hog", "u1", (432,)), ("lbp", "u1", (624,))],
    "grams": [("key", "<u2"), ("count", "<f2"), ("plate", "u1")],
    "asmk": [("signature", "<u8", (2,)), ("word", "<u2"), ("position", "u1", (2,))],
    "bof": [("word", "<u2"), ("count", "<u2")],
    "vlad": [("vector", "i1", (2048,))],
}
_SHARED = {"texture": ("photo_hog", "photo_lbp"), "plate_textures": ()}  # tables by file

FILE_NAMES = (*(f"{name}.bin" for name in _ROWS), "counts.bin", "catalogue.json", "vocabularies.npz")


def manifest(old: dict[str, Any]) -> dict[str, Any]:
    def stored(name: str) -> dict[str, Any]:
        return {"path": f"generation-{old['generation']}/{name}", **old["files"][name]}

    tables = {
        table: {"version": 1, "dtype": dtype, "column": column, "rows": stored(f"{name}.bin")}
        for column, (name, dtype) in enumerate(_ROWS.items())
        for table in _SHARED.get(name, [name])
    }
    counts = stored("counts.bin")
    return old | {
        "catalogue": stored("catalogue.json"),
        "vocabularies": stored("vocabularies.npz"),
        "segments": [{"photos": counts["length"] // (4 * len(_ROWS)), "counts": counts, "tables": tables}],
    }


def catalogue(old: dict[str, list[list[Any]]]) -> dict[str, list[Any]]:
    return {
        "photo": [photo for photo, paths in enumerate(old["paths"]) for _ in paths],
        "path": [path for paths in old["paths"] for path in paths],
        "stamp": [stamp for stamps in old["stamps"] for stamp in stamps],
    }
