"""Finds the settings. The readers of each format are imported only when a file calls for them."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from archline.errors import ArchlineError
from archline.graph.paths import is_within
from archline.settings.keys import Settings, Tool
from archline.settings.loaded import (
    TACH_DOMAIN_NAME,
    DeclaredRule,
    FolderSettings,
    LoadedSettings,
    Location,
    Notice,
    Translation,
)
from archline.settings.rule_kinds import composed

ReadText = Callable[[Path], str | None]

OWN_NAME = "archline.toml"
BASELINE_NAME = "archline.baseline"
MOST_CHARACTERS = 2_000_000

_PYPROJECT = "pyproject.toml"
_SHARED_NAMES = (_PYPROJECT, "setup.cfg")  # Most of these hold no settings that concern us.
# For each tool, the files that can hold its settings. The first that does wins.
_CANDIDATES = {
    "archline": (OWN_NAME, _PYPROJECT),
    "importlinter": ("setup.cfg", ".importlinter", _PYPROJECT, "importlinter.toml"),
    "tach": ("tach.toml", _PYPROJECT),
}
# Files that get a notice if their tool has no settings that we can read. Each has the tool's name in
# `other-tools`, its key in `_CANDIDATES`, the file's name, and the end of the message.
_UNREAD_FILES = (
    ("import-linter", "importlinter", ".importlinter", ", as it has no [importlinter] section"),
    ("tach", "tach", "tach.yml", ". `tach check` turns it into tach.toml"),
)
_KEY_PATH = re.compile(r"""(?m)^[ \t[]*+([\w."' -]++)[]=]""")  # That of a header or of a setting.
SETTINGS_NAMES = frozenset(
    [*(name for names in _CANDIDATES.values() for name in names), TACH_DOMAIN_NAME, "tach.yml"]
)


def read_settings_file(path: Path) -> str | None:
    """The text of a settings file, or None if there is no such file."""
    if not os.path.isfile(path):
        return None
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        text = path.read_text("utf-8-sig", errors="replace").replace("\0", "")  # So UTF-16 shows its words.
        if path.name in _SHARED_NAMES and not any(_mentions(text, tool) for tool in _CANDIDATES):
            return text
        raise ArchlineError("The file is not UTF-8 text.", str(path)) from None
    except OSError as error:
        raise ArchlineError(f"The file cannot be read: {error.strerror}.", str(path)) from None


def _mentions(text: str, tool: str) -> bool:
    return tool in text and bool(re.search(rf"\b{tool}\b", text))


def load_settings(
    folder: Path, read: ReadText = read_settings_file, root: Path | None = None
) -> LoadedSettings:
    """The settings in the folder, and in those above it up to the root.

    By default the root is the top of the repository. Outside one, it is the nearest folder that has settings,
    or else a baseline, or else the folder itself.
    """
    folder = folder.absolute()
    if root is None:
        root = _default_root(folder, read)
    names = folder.relative_to(root).parts
    loaded = LoadedSettings(root, "/".join(names), baseline_folders=())
    for depth in range(len(names) + 1):
        loaded = with_folder(loaded, "/".join(names[:depth]), read)
    return loaded if loaded.baseline_folders else replace(loaded, baseline_folders=(loaded.opened,))


def with_folder(loaded: LoadedSettings, folder: str, read: ReadText) -> LoadedSettings:
    """With one more folder's settings and baseline, if it has any. Add outer folders before inner ones."""
    files = _SettingsFiles(read)
    outer = next((each.settings for each in loaded.above(folder) if each.place), Settings())
    found = _load_from(loaded.root / folder, folder, outer.other_tools, files)
    if found and found.place:
        found = replace(found, settings=_inheriting(found.settings, outer))
    baseline = loaded.root / folder / BASELINE_NAME
    if found or os.path.isfile(baseline) or read(baseline) is not None:
        by_folder = (*loaded.by_folder, found) if found else loaded.by_folder
        loaded = replace(loaded, by_folder=by_folder, baseline_folders=(*loaded.baseline_folders, folder))
    elif not is_within(loaded.opened, folder):
        return loaded  # Below the opened folder, a walk finds the settings when they appear.
    return replace(loaded, files=(*loaded.files, *files.opened))


def _inheriting(inner: Settings, outer: Settings) -> Settings:
    """Giving a folder settings of its own does not undo the choice of findings that was made above it."""
    inference = replace(inner.inference, findings=inner.inference.findings or outer.inference.findings)
    return replace(inner, disable=tuple(dict.fromkeys(outer.disable + inner.disable)), inference=inference)


def with_places_above(loaded: LoadedSettings) -> LoadedSettings:
    """For a project in no repository, whose root would move if settings appeared in a folder above it."""
    names = sorted({*SETTINGS_NAMES, BASELINE_NAME} - {TACH_DOMAIN_NAME})
    places = (above / name for above in loaded.root.parents for name in names)
    return replace(loaded, files=(*loaded.files, *places))


def _default_root(folder: Path, read: ReadText) -> Path:
    upwards = (folder, *folder.parents)
    with_settings = (
        above for above in upwards if _load_from(above, "", Settings().other_tools, _SettingsFiles(read))
    )
    with_baseline = (above for above in upwards if os.path.isfile(above / BASELINE_NAME))
    in_git = (above for above in upwards if os.path.lexists(above / ".git"))
    return next(chain(in_git, with_settings, with_baseline), folder)


class _SettingsFiles:
    """Reads each file once, and remembers which it looked for."""

    def __init__(self, read: ReadText) -> None:
        self._read = read
        self.opened: dict[Path, Location | None] = {}

    def open(self, path: Path) -> Location | None:
        if path not in self.opened:
            text = self._read(path)
            if text and len(text) > MOST_CHARACTERS:
                raise ArchlineError(f"Settings have at most {MOST_CHARACTERS:,} characters.", str(path))
            self.opened[path] = None if text is None else Location(path, text.replace("\r\n", "\n"))
        return self.opened[path]

    def section(self, folder: Path, tool: str) -> tuple[Location, tuple[str, ...], Any] | None:
        """The tool's file, the keys of its table there, and that table. An INI file gives no table."""
        for name in _CANDIDATES[tool]:
            file = self.open(folder / name)
            if file is None or (name == _PYPROJECT and not _mentions(file.text, tool)):
                continue
            if not name.endswith(".toml"):
                if re.search(r"(?m)^[ \t]*\[importlinter]", file.text):
                    return file, (), None
                continue
            from archline.settings.toml_validation import parse_toml

            table = parse_toml(file)
            # If `archline.toml` has keys beside `tool`, all of it is read, so that none is silently lost.
            is_mixed = name == OWN_NAME and table.keys() != {"tool"}
            if isinstance(tools := table.get("tool"), dict) and tool in tools and not is_mixed:
                return file, ("tool", tool), tools[tool]
            if name != _PYPROJECT:
                return file, (), table
        return None


def _load_from(
    folder: Path, path: str, other_tools: tuple[Tool, ...], files: _SettingsFiles
) -> FolderSettings | None:
    """`path` is the folder's from the root. `other_tools` holds unless the folder has settings of our own."""
    own = files.section(folder, "archline")
    loaded = _load_own(path, *own) if own else FolderSettings(Settings(other_tools=other_tools), path)
    wanted = loaded.settings.other_tools
    translations = []
    if "import-linter" in wanted and (found := files.section(folder, "importlinter")):
        from archline.settings import import_linter

        translations.append(import_linter.translate(*found))
    if "tach" in wanted and (found := files.section(folder, "tach")):
        from archline.settings import tach

        translations.append(tach.translate(*found, files.open))
    if notices := tuple(_unread_settings(folder, loaded, files)):
        translations.append(Translation((), notices))
    for translation in translations:
        loaded = _joined(loaded, translation)
    rules = tuple(
        replace(
            each,
            rule=replace(each.rule, name=composed(each.rule.name)),
            scope=replace(each.scope, folder=path),
        )
        for each in loaded.rules
    )
    return replace(loaded, rules=rules) if own or translations else None


def _unread_settings(folder: Path, own: FolderSettings, files: _SettingsFiles) -> Iterator[Notice]:
    """Settings that someone has written, but that are not read."""
    project, wanted = files.open(folder / _PYPROJECT), own.settings.other_tools
    if project and _may_have_unread_table(project, own.place):
        from archline.settings.unread_tables import unread_tables

        yield from unread_tables(project, own.place)
    for tool, key, name, reason in _UNREAD_FILES:
        if tool in wanted and (file := files.open(folder / name)) and not files.section(folder, key):
            yield Notice(file, f"This file is not read{reason}.")


def _load_own(folder: str, file: Location, prefix: tuple[str, ...], table: Any) -> FolderSettings:
    from archline.settings.rule_validation import check_options, check_rule, check_syntax
    from archline.settings.toml_validation import convert, locate

    if isinstance(table, dict):
        table.pop("$schema", None)
    settings = convert(file, prefix, table, Settings)
    for name, patterns in settings.subsystems.items():
        check_syntax(locate(file, (*prefix, "subsystems", name)), patterns)
    rules: dict[str, DeclaredRule] = {}
    for number, rule in enumerate(settings.rules):
        place = locate(file, (*prefix, "rules", number))
        if composed(rule.name) in rules:
            raise place.of(rule.name).error(f"Another rule is already named {rule.name!r}.")
        check_rule(rule, place)
        check_options(rule, place)
        rules[composed(rule.name)] = DeclaredRule(rule, place)
    return FolderSettings(
        settings,
        folder,
        rules=tuple(rules.values()),
        place=locate(file, prefix),
        written=settings,
    )


def _joined(loaded: FolderSettings, other: Translation) -> FolderSettings:
    settings = replace(
        loaded.settings,
        source_roots=tuple(dict.fromkeys(loaded.settings.source_roots + other.source_roots)),
        exclude=loaded.settings.exclude + other.exclude,
    )
    return replace(
        loaded,
        settings=settings,
        rules=loaded.rules + other.rules,
        notices=loaded.notices + other.notices,
        tach_comments=other.tach_comments or loaded.tach_comments,
    )


def _may_have_unread_table(project: Location, in_use: Location | None) -> bool:
    """Spares parsing most files: does a key have nearly all the letters of our name?"""
    text = project.text
    if in_use and in_use.path == project.path:
        text = re.sub(r"(?m)^\[+tool\.archline[].]", "[", text)
    keys = (key for path in _KEY_PATH.findall(text.lower()) for key in path.split(".")[:2])
    return any(len(key) < 14 and len(set("archline").difference(key)) <= 1 for key in keys)
