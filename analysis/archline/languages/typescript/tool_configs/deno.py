"""Reads Deno's import maps, and the members of its workspaces, as aliases."""

import re
from collections.abc import Iterator

from archline.graph.paths import is_within, join, parent
from archline.languages.globs import matches
from archline.languages.protocol import View
from archline.languages.typescript.manifests import (
    OBJECT,
    STRING,
    JsonObject,
    Shape,
    as_object,
    check_shapes,
    line_of,
    read_json,
    strings,
)
from archline.languages.typescript.suffix_lookup import workspace_path
from archline.languages.typescript.tool_configs.alias import Alias, Fit
from archline.languages.typescript.tool_configs.values import absolute

NAMES = ("deno.json", "deno.jsonc")
_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("imports", "scopes"), OBJECT),
    **dict.fromkeys(("name", "importMap"), STRING),
    "exports": (str | dict[str, str], "a string or an object that holds strings"),
    "workspace": (list[str] | dict[str, list[str]], "a list of strings"),
}


def aliases(view: View, path: str, importing_folder: str) -> Iterator[Alias]:
    content, import_map = view.memo(_content, path), path
    for written in strings(content.get("importMap")):
        if "://" not in written and (place := workspace_path(view, parent(path), written)):
            import_map = place
            if view.text(place) is None:
                message = f'"importMap" names {written!r}, which does not exist or cannot be read'
                view.complain(path, message, line_of(view, path, "importMap"))
    maps, folder = view.memo(_content, import_map), parent(import_map)
    scopes = as_object(maps.get("scopes"))
    for scope in sorted(scopes, key=len, reverse=True):
        if (place := workspace_path(view, folder, scope)) is not None and is_within(importing_folder, place):
            yield from _mapped(folder, scopes[scope])
    yield from view.memo(_packages, path)
    yield from _mapped(folder, maps.get("imports"))


def _content(view: View, path: str) -> JsonObject:
    content = read_json(view, path)
    check_shapes(view, path, content, _SHAPES)
    return content


def _mapped(folder: str, imports: object) -> Iterator[Alias]:
    """The longest name that fits is the one that holds."""
    for name, target in sorted(as_object(imports).items(), key=lambda entry: -len(entry[0])):
        if name and isinstance(target, str):
            is_local = target.startswith((".", "/"))
            fit = Fit.PREFIX if name.endswith("/") else Fit.EXACT if is_local else Fit.FOLDER
            yield Alias(name, fit, join(absolute(folder), target.lstrip("/")) if is_local else target)


def _packages(view: View, path: str) -> tuple[Alias, ...]:
    """What this package and the members of its workspace export, by the names that import them."""
    listed = view.memo(_content, path).get("workspace")
    written = strings(as_object(listed).get("members", listed))
    patterns = [place for each in written if (place := workspace_path(view, parent(path), each))]
    others = (each for name in NAMES for each in view.named(name)) if patterns else ()
    members = [each for each in others if any(matches(pattern, parent(each)) for pattern in patterns)]
    return tuple(alias for each in (path, *members) for alias in _exported(view, each))


def _exported(view: View, path: str) -> Iterator[Alias]:
    content = view.memo(_content, path)
    exports = content.get("exports")
    for name in strings(content.get("name")) if exports else ():
        for subpath, target in (exports if isinstance(exports, dict) else {".": exports}).items():
            file = join(absolute(parent(path)), str(target))
            yield Alias(name + subpath[1:], Fit.EXACT, file)
            yield Alias(rf"^jsr:/?{re.escape(name)}(?:@[^/]*)?{re.escape(subpath[1:])}$", Fit.PATTERN, file)
        yield Alias(name, Fit.FOLDER, None)  # Any other subpath is the project's own, and leads nowhere.
