"""The cluster and layer lenses of the last visit, which stand in while a large project loads."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from archline import VERSION
from archline.api.analysis.architecture import Architecture
from archline.api.system import cache_folder, write_file
from archline.errors import ArchlineError
from archline.report.lens_text import lens_titles

LensTitles = dict[str, dict[str, str]]  # By path from the folder, then by lens.


def _file(folder: Path) -> Path:
    return cache_folder() / "lenses" / sha256(os.fsencode(f"{VERSION} {folder}")).hexdigest()[:24]


def save_lenses(folder: Path, scope: str, architecture: Architecture, lenses: tuple[str, ...]) -> None:
    prefix = scope and scope + "/"
    titles = {
        path.removeprefix(prefix): {
            k: v for k, v in lens_titles(architecture.position(node)).items() if k in lenses
        }
        for node, path in enumerate(architecture.graph.nodes)
        if path.startswith(prefix)
    }
    data = msgspec.msgpack.encode(titles)
    with suppress(OSError, ArchlineError):
        _file(folder).parent.mkdir(parents=True, exist_ok=True)
        write_file(_file(folder), sha256(data).digest() + data)


def load_lenses(folder: Path) -> LensTitles:
    with suppress(OSError, msgspec.DecodeError):
        data = _file(folder).read_bytes()
        if sha256(data[32:]).digest() == data[:32]:
            return msgspec.msgpack.decode(data[32:], type=LensTitles)
    return {}
