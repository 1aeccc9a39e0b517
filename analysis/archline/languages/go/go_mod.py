"""Reads `go.mod` and `go.work`, which have one syntax."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from msgspec import Struct

from archline.graph.paths import basename, join, normalised, parent
from archline.languages.manifests import manifest_text
from archline.languages.protocol import View

_WORD = re.compile(r"""//.*|"([^"]*+)"|`([^`]*+)`|(=>|[()]|(?:(?!//|=>)[^\s()"`])++)""")
_FOLDER = re.compile(r"\.\.?(?:/|$)|/|\w:/")


class Manifest(Struct, frozen=True):
    """Folders count from the root. Those outside the workspace are None, or are left out."""

    module: str
    required: frozenset[str]
    replaced: dict[str, str | None]  # By module. One that another published module replaces is None too.
    used: tuple[str, ...]


def load(view: View, path: str) -> Manifest:
    return parse(path, manifest_text(view, path), view.root, partial(view.complain, path))


def parse(
    path: str, text: str, root: str | None = None, complain: Callable[[str, int], None] = lambda *_: None
) -> Manifest:
    """Without the workspace's `root`, every absolute path is taken to lead outside."""
    module, required, replaced, used = "", set(), {}, []
    for verb, (first, *rest) in _directives(text, complain):
        if verb == "module":
            module = first
        elif verb == "require":
            required.add(first)
        elif verb == "replace" and "=>" in rest[:-1]:
            target = rest[rest.index("=>") + 1].replace("\\", "/")
            replaced[first] = _folder(root, path, target) if _FOLDER.match(target) else None
        elif verb == "use" and (folder := _folder(root, path, first.replace("\\", "/"))) is not None:
            used.append(folder)
    # An empty one is the usual way to keep a folder out of the module around it.
    if not module and (required or replaced) and basename(path) == "go.mod":
        complain("This file has no `module` line, so imports of its packages are not followed", 1)
    return Manifest(module, frozenset(required), replaced, tuple(used))


def _directives(text: str, complain: Callable[[str, int], None]) -> Iterator[tuple[str, list[str]]]:
    """Each verb with its arguments. A block gives its verb to each of its lines."""
    block, opened_at = "", 0
    for number, line in enumerate(text.splitlines(), 1):
        words = [word for groups in _WORD.findall(line) if (word := "".join(groups))]
        if words[1:] == ["("]:
            block, opened_at = words[0], number
        elif words[:1] == [")"]:
            block = ""
        elif block and words:
            yield block, words
        elif arguments := [word for word in words[1:] if word not in "()"]:
            yield words[0], arguments
    if block:
        complain(f"This `{block}` block is never closed", opened_at)


def _folder(root: str | None, manifest: str, written: str) -> str | None:
    if written.startswith("/") or written[1:2] == ":":
        inside = f"{written}/".removeprefix(f"{root}/")
        return normalised(inside) if root is not None and inside != f"{written}/" else None
    return normalised(join(parent(manifest), written))
