"""A folder of finished jobs, from which a run resumes."""

import json
import warnings
import zlib
from pathlib import Path
from typing import Any

from proofcheck.errors import InputError
from proofcheck.files import make_folder, read_bytes, write_json

FORMAT = 1
Document = dict[str, Any]


class Folder:
    """`parameters.json` says what is being computed, and `parts/` holds what is finished."""

    def __init__(self, path: Path, parameters: Document) -> None:
        self.path, manifest = path, path / "parameters.json"
        wanted = json.loads(json.dumps({"format": FORMAT, **parameters}))
        if manifest.exists():
            _require_same(path, _read(manifest), wanted)
        elif path.is_dir() and any(not file.name.startswith(".") for file in path.iterdir()):
            raise InputError(f"{path} holds other files; name a new or empty folder")
        else:
            make_folder(path)
            write_json(manifest, wanted)
        make_folder(path / "parts")

    def load(self, key: str) -> Document | None:
        if not (file := self._file(key)).exists():
            return None
        stored = _read(file)
        if stored.get("format") == FORMAT and stored.get("crc") == _crc(key, stored.get("result")):
            return dict(stored["result"])
        warnings.warn(f"{file} is damaged, and is computed again", stacklevel=2)
        return None

    def save(self, key: str, result: Document) -> None:
        write_json(self._file(key), {"format": FORMAT, "crc": _crc(key, result), "result": result})

    def _file(self, key: str) -> Path:
        return self.path / "parts" / f"{key}.json"


def _crc(key: str, result: Any) -> int:
    return zlib.crc32(json.dumps([key, result]).encode())


def _read(file: Path) -> Document:
    content = read_bytes(file)
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}


def _require_same(path: Path, found: Document, wanted: Document) -> None:
    if not found:
        raise InputError(f"{path / 'parameters.json'} is damaged; name another folder")
    for name in wanted | found:
        if found.get(name) != wanted.get(name):
            was, now = (json.dumps(document.get(name))[:60] for document in (found, wanted))
            raise InputError(
                f"{path} was made with {name} = {was}, and this run has {now}; name another folder"
            )
