"""The names that are offered to every file of an application, and the files that they come from."""

import re
from collections.abc import Iterable, Iterator

from archline.graph.paths import basename, is_within, join, parent
from archline.languages.globs import matches
from archline.languages.protocol import View
from archline.languages.typescript import barrels
from archline.languages.typescript.globs import sources_matching
from archline.languages.typescript.suffix_lookup import any_file, is_declaration, stem_of
from archline.languages.typescript.tool_configs import nuxt, unplugin
from archline.languages.typescript.tool_configs.layers import ComponentFolder, Layer, Offer

_SCRIPTS = (".ts", ".js", ".mjs", ".mts", ".cjs", ".cts", ".tsx", ".jsx")
_WORD = re.compile(r"[A-Z]+\d*(?![a-z])|[A-Z]?[^A-Z_/.\s-]+")
_MODES = re.compile(r"(?:\.(?:client|server|global|island))+\Z")
_GROUPING_FOLDER = re.compile(r"\([^/]*\)")


def layers(view: View, app: str) -> tuple[Layer, ...]:
    return view.memo(nuxt.stack, app) if nuxt.config_in(view, app) else (unplugin.layer(view, app),)


def is_for_server(view: View, app: str, path: str) -> bool:
    return any(layer.server is not None and is_within(path, layer.server) for layer in view.memo(layers, app))


def is_scanned(view: View, app: str, for_server: bool, path: str) -> bool:
    """Would the exports of a file at this path be offered?"""
    return any(matches(pattern, path) for pattern in _patterns(view, app, for_server))


def exports(view: View, app: str, for_server: bool) -> dict[str, tuple[str, str]]:
    """For each name its file, and its name there."""
    found: dict[str, tuple[str, str]] = {}
    for pattern in _patterns(view, app, for_server):
        for path in sources_matching(view, pattern):
            for name, file in barrels.exporters(view, path).items() if path.endswith(_SCRIPTS) else ():
                found.setdefault(_camel_case(_own_name(path)) if name == "default" else name, (file, name))
    for layer in view.memo(layers, app):
        for offer, file in _with_files(view, layer.offered_to_server if for_server else layer.offered):
            found.setdefault(offer.name, (file, offer.exported))
    return found


def _with_files(view: View, offers: Iterable[Offer]) -> Iterator[tuple[Offer, str]]:
    for offer in offers:
        if file := any_file(view, offer.place) or any_file(view, join(offer.place, "index")):
            yield offer, file


def _patterns(view: View, app: str, for_server: bool) -> Iterator[str]:
    for layer in view.memo(layers, app):
        for place in layer.scanned_for_server if for_server else layer.scanned:
            yield from (place,) if place.endswith(("*", "}", *_SCRIPTS)) else (join(place, "*"),)


def components(view: View, app: str) -> dict[str, tuple[str, ...]]:
    """A name has two files if one is for the server and one for the client."""
    found: dict[str, tuple[str, ...]] = {}
    seen = set()
    for layer in view.memo(layers, app):
        for folder in sorted(layer.components, key=lambda each: -each.path.count("/")):
            named: dict[str, tuple[str, ...]] = {}
            for path in sources_matching(view, join(folder.path, "**")):
                if path not in seen and path.endswith((".vue", *_SCRIPTS)) and not is_declaration(path):
                    seen.add(path)
                    name = _component_name(folder, path)
                    named[name] = (*named.get(name, ()), path)
            found = {name: _without_helpers(paths) for name, paths in named.items()} | found
        for offer, file in _with_files(view, layer.offered_components):
            found.setdefault(pascal_case(offer.name), (file,))
    return found


def _without_helpers(paths: tuple[str, ...]) -> tuple[str, ...]:
    """A script that has the name of a `.vue` file beside it only serves that."""
    return tuple(path for path in paths if path.endswith(".vue")) or paths


def _component_name(folder: ComponentFolder, path: str) -> str:
    """The words of its folders and then of its file, less those with which both meet."""
    inner = _GROUPING_FOLDER.sub("", parent(path)[len(folder.path) :]) if folder.names_by_path else ""
    stem = _MODES.sub("", basename(stem_of(path)))
    if stem.lower() == "index":
        stem = "" if folder.names_by_path else basename(parent(path))
    before, own = _words(f"{folder.prefix}/{inner}"), _words(stem)
    repeated = (at for at in range(len(before)) if _lower(before[at:]) == _lower(own[: len(before) - at]))
    return "".join(before[: next(repeated, len(before))] + own)


def pascal_case(name: str) -> str:
    return "".join(_words(name))


def _own_name(path: str) -> str:
    stem = basename(stem_of(path))
    return basename(parent(path)) if stem == "index" else stem


def _camel_case(name: str) -> str:
    return name if name.isalnum() else name[:1].lower() + pascal_case(name)[1:]


def _words(name: str) -> list[str]:
    return [word[0].upper() + word[1:] for word in _WORD.findall(name)]


def _lower(words: list[str]) -> list[str]:
    return [word.lower() for word in words]
