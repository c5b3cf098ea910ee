"""The JSON table from class number to character."""

import json
import unicodedata
from pathlib import Path

from retrieval.errors import LabelError

TABLE_NAME = "num_char.json"
_EXAMPLE = '{"0": "A", "1": "B"}'


def read_table(path: Path) -> dict[str, str]:
    """Read a table. Its keys come back as `class_key` spells them."""
    try:
        # Objects arrive as tuples of pairs, since a dict would hide a repeated key.
        entries = json.loads(path.read_bytes(), object_pairs_hook=tuple)
    except OSError as error:
        raise LabelError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise LabelError(f"{path}: the table is not Unicode text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise LabelError(f"{path}: the table is not valid JSON ({error})") from None
    if not isinstance(entries, tuple) or not entries:
        raise LabelError(f"{path}: the table must map class numbers to characters, as in {_EXAMPLE}")
    table: dict[str, str] = {}
    for key, value in entries:
        if type(value) not in (str, int) or not (character := class_name(str(value))):
            raise LabelError(f"{path}: class {key!r} must map to a character, as in {_EXAMPLE}")
        if (earlier := table.setdefault(class_key(key), character)) != character:
            raise LabelError(f"{path}: class {key!r} is both {earlier!r} and {character!r}; keep one")
    return table


def format_table(characters: list[str]) -> str:
    return json.dumps(dict(enumerate(characters)), ensure_ascii=False, indent=2) + "\n"


def class_name(name: str) -> str:
    """One spelling for a class, since macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", name.strip())


def class_key(name: str) -> str:
    """One spelling for a class number, so that `07` finds `7`."""
    name = class_name(name)
    return (name.lstrip("0") or "0") if name.isdecimal() else name
