"""Keeps the result of a first analysis between runs. Most edits change no edge, so it often still holds.

A result is filed under a hash of the code, the graphs, the options and the seed, so none can go out of date.
"""

from array import array
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from functools import cached_property
from hashlib import sha1
from typing import get_type_hints

from msgspec import DecodeError, Raw, Struct
from msgspec.msgpack import decode, encode
from msgspec.structs import replace

from archline.api.analysis.architecture import Architecture
from archline.api.analysis.graphs import AnalysisGraphs
from archline.api.analysis.options import AnalysisOptions
from archline.caches import read_cached, write_cached
from archline.workspace.packing import UNPACKABLE
from archline.workspace.project_cache import is_worth_keeping
from archline.workspace.stamps import code_stamp

_MOST_RESULTS, _MOST_BYTES = 64, 64 << 20
# The graph is at hand, and its reverse is quick to make.
_STORED_FIELDS = [name for name in Architecture.__struct_fields__ if name not in ("graph", "users")]


class _Stored(Struct, frozen=True):
    # Dividing a crowded folder also goes by the words in its files. Only the analysis tells which it reads,
    # so they cannot be part of the name.
    paths_read: list[str]
    texts_digest: bytes
    fields: dict[str, Raw]  # Those of the `Architecture`. An array comes back as a list.


class StoredAnalysis:
    """The place in the cache for one analysis from scratch."""

    def __init__(self, graphs: AnalysisGraphs, options: AnalysisOptions, seed: int = 0) -> None:
        self._graphs, self._options, self._seed = graphs, options, seed

    def load(self) -> Architecture | None:
        if not (self._name and (data := read_cached(self._name))):
            return None
        with suppress(DecodeError, *UNPACKABLE):
            stored, types = decode(data, type=_Stored), get_type_hints(Architecture)
            if stored.texts_digest == _digest(map(self._text, stored.paths_read)):
                fields = {name: decode(stored.fields[name], type=types[name]) for name in _STORED_FIELDS}
                return Architecture(self._graphs.files, self._graphs.files.predecessors(), **fields)
        return None

    def make(self, analyse: Callable[[AnalysisGraphs, AnalysisOptions], Architecture]) -> Architecture:
        """Run the analysis, and keep its result."""
        texts: dict[str, str | None] = {}
        watched = copy(self._graphs)
        watched.texts = replace(
            watched.texts, read_text=lambda path: texts.setdefault(path, self._text(path))
        )
        architecture = analyse(watched, self._options)
        if self._name:
            with suppress(*UNPACKABLE):
                fields = {
                    name: Raw(encode(getattr(architecture, name), enc_hook=list)) for name in _STORED_FIELDS
                }
                stored = _Stored(list(texts), _digest(texts.values()), fields)
                write_cached(self._name, encode(stored), _MOST_RESULTS, _MOST_BYTES)
        return architecture

    @cached_property
    def _name(self) -> str | None:
        """None if it is not to be kept. The paper's methods are not, as they can end in a fault."""
        graphs, options = self._graphs, self._options
        if options.inference.method == "structure" and is_worth_keeping(len(graphs.files.nodes)):
            inputs = graphs.files, graphs.direct, graphs.companions, graphs.markers, options, self._seed
            with suppress(*UNPACKABLE):
                return f"analyses/{_digest((ascii(code_stamp()), *inputs)).hex()}"
        return None

    def _text(self, path: str) -> str | None:
        read = self._graphs.texts.read_text
        return read(path) if read else None


def _digest(values: Iterable[object]) -> bytes:
    packed = encode(list(values), enc_hook=array.tobytes, order="deterministic")
    return sha1(packed, usedforsecurity=False).digest()
