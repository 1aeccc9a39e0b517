"""Has the settings follow moved files: ours, and the rules of import-linter and tach."""

import re
from collections.abc import Iterator, Mapping
from posixpath import splitext

from msgspec import Struct

from archline.graph.paths import basename, is_within, parent
from archline.languages.file_names import is_entry
from archline.languages.rewriting import Rewrite
from archline.refactoring.sources import ProjectSources
from archline.settings.loading import SETTINGS_NAMES

# TOML and INI are near enough for this, and a parser would lose the comments and the layout.
_TOKEN = re.compile(
    r"""[#;].*
    | ^[ \t]*\[+(?P<table>[\w.: -]+)\]+(?=[ \t]*(?:\#.*)?$)
    | (?P<key>[\w-]+|"[^"\n]*")[ \t]*=
    | (?P<value>"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w.*/-]+)""",
    re.MULTILINE | re.VERBOSE,
)
# A value can hold several patterns, as `a | b` and `a -> b` do, each with marks such as `(=a)` or `!/a`.
_PATTERN = re.compile(
    r"""(?P<start>(?:^["']?|[|:>])[\s(=!]*(?:\.?/)?)(?P<name>[^|:>"']*?)(?=\)?\s*(?:->|[|:"']|$))"""
)
_SHARED_FILES = ("pyproject.toml", "setup.cfg")
_OUR_TABLES = re.compile(r"(tool\.)?(archline|importlinter|tach)\b")
# Keys are compared with hyphens for underscores. Every value in these tables is a pattern too.
_PATTERN_TABLES = ("subsystems", "roles", "special")
_PATTERN_KEYS = frozenset(
    """exclude source-roots labels layers containers exempt from to ignore modules importers within skip paths
    depends-on deprecated cannot-depend-on visible-to root-package root-packages source-modules
    forbidden-modules ignore-imports exhaustive-ignores protected-modules allowed-importers ancestors
    skip-descendants path visibility omnipresent libraries ordinary vendored generated auxiliary test
    source""".split()  # noqa: SIM905
)
_INSIDE_CONTAINER = ("layers", "modules", "exempt", "exhaustive-ignores")


class _Renaming(Struct, frozen=True):
    old: str
    new: str
    separator: str  # Of the names below it. Empty for a file, which has none.


def settings_following(before: ProjectSources, after: ProjectSources, folders: Mapping[str, str]) -> Rewrite:
    moves, texts = after.moves_since(before), {}
    modules = list(_module_renamings(before, after, moves, folders))
    for path in before.frozen.settings_files:
        present = moves.get(path, path)
        if basename(path) in SETTINGS_NAMES and (text := after.text(present)):
            renamings = [*modules, *_path_renamings(parent(path), parent(present), moves, folders)]
            if (new_text := _renamed(text, renamings, basename(path) in _SHARED_FILES)) != text:
                texts[present] = new_text
    return Rewrite(texts)


def _module_renamings(
    before: ProjectSources, after: ProjectSources, moves: Mapping[str, str], folders: Mapping[str, str]
) -> Iterator[_Renaming]:
    for path, new_path in moves.items():
        old, new = before.codebase.modules.get(path, path), after.codebase.modules.get(new_path, new_path)
        if old == path or new == new_path:  # Its language names modules by their paths.
            continue
        folder = next((each for each in folders if is_within(path, each)), None)
        if folder is None:
            # A package whose other modules stay keeps its name.
            yield from [] if is_entry(path) else [_Renaming(old, new, "")]
        else:
            depth = path.count("/") - folder.count("/") - is_entry(path)
            yield _Renaming(old.rsplit(".", depth)[0], new.rsplit(".", depth)[0], ".")


def _path_renamings(
    old_base: str, new_base: str, moves: Mapping[str, str], folders: Mapping[str, str]
) -> Iterator[_Renaming]:
    """With the paths as settings in the base folder write them."""
    singles = {old: new for old, new in moves.items() if not any(is_within(old, each) for each in folders)}
    for old, new in {**folders, **singles}.items():
        if old != old_base and is_within(old, old_base) and is_within(new, new_base):
            old_name, new_name = old[len(old_base) :].lstrip("/"), new[len(new_base) :].lstrip("/")
            yield _Renaming(old_name, new_name, "/" if old in folders else "")
            if old in singles:
                yield _Renaming(splitext(old_name)[0], splitext(new_name)[0], "")


def _renamed(text: str, renamings: list[_Renaming], is_shared: bool) -> str:
    renamings = [each for each in dict.fromkeys(renamings) if each.old != each.new]
    pieces: list[str] = []
    done = 0
    for table in _tables(text):
        heading = table[0]["table"] or ""
        if is_shared and not _OUR_TABLES.match(heading):
            continue
        values = list(_values(table))
        containers = [value[0].strip("\"'") for key, value in values if key == "containers"]
        for key, value in values:
            if key in _PATTERN_KEYS or heading.endswith(_PATTERN_TABLES):
                is_inside = bool(containers) and key in _INSIDE_CONTAINER
                applying = _inside(containers, renamings) if is_inside else renamings
                pieces += text[done : value.start()], _with_new_names(value[0], applying)
                done = value.end()
    return "".join([*pieces, text[done:]])


def _tables(text: str) -> list[list[re.Match[str]]]:
    tables: list[list[re.Match[str]]] = []
    for token in _TOKEN.finditer(text):
        if token["table"] or not tables:
            tables.append([])
        tables[-1].append(token)
    return tables


def _values(table: list[re.Match[str]]) -> Iterator[tuple[str, re.Match[str]]]:
    """Each with the nearest key before it."""
    key = ""
    for token in table:
        if token["key"]:
            key = token["key"].replace("_", "-")
        elif token["value"]:
            yield key, token


def _inside(containers: list[str], renamings: list[_Renaming]) -> list[_Renaming]:
    """Names that start at a container. With several containers, a new name would not suit the others."""
    starts = [containers[0] + separator for separator in "./"] if len(containers) == 1 else []
    return [
        _Renaming(each.old.removeprefix(start), each.new.removeprefix(start), each.separator)
        for each in renamings
        for start in starts
        if each.old.startswith(start) and each.new.startswith(start)
    ]


def _with_new_names(value: str, renamings: list[_Renaming]) -> str:
    def replacement(found: re.Match[str]) -> str:
        name = found["name"]
        for each in renamings:
            if name == each.old or (each.separator and name.startswith(each.old + each.separator)):
                return found["start"] + each.new + name.removeprefix(each.old)
        return found[0]

    return _PATTERN.sub(replacement, value)
