"""Rewrites the paths in the JSON files of npm, the compiler, Babel and Deno, and no other character."""

import json
import re
from collections.abc import Iterator

from archline.graph.paths import basename, is_within, join, parent
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit
from archline.languages.typescript import package_json, tsconfig
from archline.languages.typescript.globs import split_pattern
from archline.languages.typescript.manifests import as_object, read_json
from archline.languages.typescript.resolution import RELATIVE
from archline.languages.typescript.rewriting.moving_files.relocation import (
    Relocation,
    written_like,
)
from archline.languages.typescript.rewriting.specifiers.targets import target_of
from archline.languages.typescript.suffix_lookup import workspace_path
from archline.languages.typescript.tool_configs import deno, jest

_CONFIG = re.compile(r"[jt]sconfig[\w.-]*\.json|[\w.-]*\.tsconfig\.json")
_BABEL = (".babelrc", ".babelrc.json", "babel.config.json")
_DENO = (*deno.NAMES, "import_map.json", "import-map.json")
_TOKEN = re.compile(
    r"""//[^\n]*+|/\*.*?\*/|"(?P<string>(?:[^"\\\n]|\\.)*+)"(?P<colon>\s*+:)?|[{}\[\]]""", re.DOTALL
)
_LINKED = re.compile(r"(?:file|link|portal):|workspace:(?=\.)")

_ENTRIES = (
    "main",
    "module",
    "types",
    "typings",
    "source",
    "svelte",
    "style",
    "unpkg",
    "jsdelivr",
    "react-native",
)
_MODULE_FIELDS = (*_ENTRIES, "bin", "browser", "exports", "imports", "typesVersions")
_PLACE_FIELDS = ("files", "sideEffects", "man", "directories", "workspaces")
_PLACE_OPTIONS = (
    "baseUrl",
    "rootDir",
    "rootDirs",
    "outDir",
    "declarationDir",
    "typeRoots",
    "tsBuildInfoFile",
)

Keys = tuple[str, ...]


def is_manifest(path: str) -> bool:
    name = basename(path)
    return (
        name in (package_json.MANIFEST, jest.JSON_NAME, *_BABEL, *_DENO)
        or _CONFIG.fullmatch(name) is not None
    )


def manifest_edits(relocation: Relocation, path: str) -> Iterator[Edit]:
    updates = (
        {package_json.MANIFEST: _in_package, jest.JSON_NAME: _in_jest}
        | dict.fromkeys(_BABEL, _in_babel)
        | dict.fromkeys(_DENO, _in_deno)
    )
    update = updates.get(basename(path), _in_config)
    for keys, token in _strings(relocation.sources.text(path) or ""):
        written = token["string"]
        if written and "\\" not in written and not written.startswith(("/", "${")):
            new = update(relocation, path, keys, written, bool(token["colon"]))
            if new != written:
                yield Edit(*token.span("string"), json.dumps(new, ensure_ascii=False)[1:-1])


def _strings(text: str) -> Iterator[tuple[Keys, re.Match[str]]]:
    """Each string, keys too, after the keys that lead to it. Comments are allowed."""
    keys: list[str] = []  # For each open bracket, the last key that was seen inside it.
    for token in _TOKEN.finditer(text):
        if token[0] in ("{", "["):
            keys.append("")
        elif token[0] in ("}", "]"):
            del keys[-1:]
        elif token["string"] is not None and keys:
            if token["colon"]:
                keys[-1] = token["string"]
            yield tuple(filter(None, keys)) or ("",), token


def _in_package(relocation: Relocation, path: str, keys: Keys, written: str, is_key: bool) -> str:
    field, folder = keys[keys[0] == "publishConfig" and len(keys) > 1], parent(path)
    new_folder = parent(relocation.moved(path))
    if field == "babel":
        return _in_babel(relocation, path, keys, written, is_key)
    if field == "jest":
        return _in_jest(relocation, path, keys, written, is_key)
    if field in ("_moduleAliases", "_moduleDirectories") and not is_key:
        return _alias_target(relocation, path, written)
    if field.lower().endswith("dependencies") and not is_key and (link := _LINKED.match(written)):
        return link[0] + _updated(relocation, folder, new_folder, written[link.end() :], False)
    is_map = field == "imports" or (field == "browser" and keys[-1] != field)  # These also name packages.
    if (is_key and field != "browser") or (is_map and not RELATIVE.match(written)) or (is_key and not is_map):
        return written
    if field not in (*_MODULE_FIELDS, *_PLACE_FIELDS) or "nohoist" in keys:
        return written
    new = _updated(relocation, folder, new_folder, written, field in _MODULE_FIELDS)
    if new != written and new.lstrip("!").startswith("..") and field != "workspaces":
        raise Refusal(f'"{field}" in {path} names {written}, which would be outside the package')
    return new


def _in_babel(relocation: Relocation, path: str, keys: Keys, written: str, is_key: bool) -> str:
    is_path = not is_key and RELATIVE.match(written) and (keys[-1] == "root" or "alias" in keys)
    return _alias_target(relocation, path, written) if is_path else written


def _in_jest(relocation: Relocation, path: str, keys: Keys, written: str, is_key: bool) -> str:
    content = read_json(relocation.sources.view, path)
    options = as_object(content.get("jest", content))
    if is_key or not written.startswith(f"{jest.ROOT}/") or "rootDir" in options:
        return written
    fixed, dollar, rest = written.removeprefix(f"{jest.ROOT}/").partition("$")
    return f"{jest.ROOT}/{_alias_target(relocation, path, fixed)}{dollar}{rest}" if fixed else written


def _in_deno(relocation: Relocation, path: str, keys: Keys, written: str, is_key: bool) -> str:
    is_path = (
        keys[0] == "scopes"
        if is_key
        else keys[0] in ("imports", "scopes", "exports", "workspace", "importMap")
    )
    return _alias_target(relocation, path, written) if is_path and RELATIVE.match(written) else written


def _alias_target(relocation: Relocation, path: str, written: str) -> str:
    place = workspace_path(relocation.sources.view, parent(path), written)
    if place is not None and (built := relocation.built_folder_after(parent(path), place)):
        return _spelled(relocation, written, parent(relocation.moved(path)), built)
    is_folder = place in relocation.all_folders
    return _updated(relocation, parent(path), parent(relocation.moved(path)), written, not is_folder)


def _in_config(relocation: Relocation, path: str, keys: Keys, written: str, is_key: bool) -> str:
    view, folder, new_folder = relocation.sources.view, parent(path), parent(relocation.moved(path))
    field = keys[keys[0] == "compilerOptions" and len(keys) > 1]
    if is_key:
        return written
    if field == "paths":
        if (base := view.memo(tsconfig.load, path).base_url) is not None:
            folder, new_folder = base, relocation.moved(base)
        return _updated(relocation, folder, new_folder, written, True)
    if field in ("extends", "types") and RELATIVE.match(written):
        return _updated(relocation, folder, new_folder, written, True)
    extended = (target_of(view, path, written) or "") if field == "extends" else ""
    if extended in relocation.moves and not any(is_within(extended, each) for each in relocation.folders):
        raise Refusal(f"{path} extends {extended} by the name of its package, as others may")
    project = workspace_path(view, folder, written) if field == "references" else None
    if project is not None and (moved := relocation.moves.get(join(project, "tsconfig.json"))):
        place = parent(moved) if basename(moved) == "tsconfig.json" else moved
        return _spelled(relocation, written, new_folder, place)
    if field in ("files", "include", "exclude", "references", *_PLACE_OPTIONS):
        return _updated(relocation, folder, new_folder, written, False)
    return written


def _updated(relocation: Relocation, folder: str, new_folder: str, written: str, is_module: bool) -> str:
    """A path, or a pattern's fixed start, as it must be written in the new folder."""
    negation = "!" * written.startswith("!")
    start, rest = split_pattern(written.removeprefix("!"))
    if (place := workspace_path(relocation.sources.view, folder, start)) is None:
        if folder != new_folder:
            raise Refusal(f"{written} in {folder} lies outside the project, and would no longer be found")
        return written
    new_place = relocation.followed(place) if is_module and not rest else relocation.moved(place)
    new_start = _spelled(relocation, start, new_folder, new_place)
    if rest and new_start != start:
        new_start = (
            "" if new_start in (".", "./") and not start.startswith(".") else new_start.rstrip("/") + "/"
        )
    return negation + new_start + rest


def _spelled(relocation: Relocation, written: str, folder: str, place: str) -> str:
    is_right = workspace_path(relocation.sources.view, folder, written) == place
    return written if is_right else written_like(written, folder, place)
