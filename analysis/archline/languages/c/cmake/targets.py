"""Follows the commands of a CMake project that say what its targets are made of."""

import posixpath
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from archline.graph.paths import join
from archline.languages.c.cmake.commands import Command, commands_in
from archline.languages.c.cmake.lists import by_keyword, filtered, globbed, in_include_flags
from archline.languages.c.cmake.variables import ROOT, Variables, Word, expanded
from archline.languages.protocol import View

LISTS = "CMakeLists.txt"
_VISIBILITIES = {
    "PRIVATE": "PRIVATE",
    "LINK_PRIVATE": "PRIVATE",
    "INTERFACE": "INTERFACE",
    "PUBLIC": "PUBLIC",
}
_INCLUDE_PROPERTIES = {"INCLUDE_DIRECTORIES": "PRIVATE", "INTERFACE_INCLUDE_DIRECTORIES": "INTERFACE"}
_FLAGS = ("CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS")
_TRUE = ("1", "ON", "YES", "TRUE", "Y")
_DEEPEST = 40
_MOST_COMMANDS = 200_000  # Functions that call each other could otherwise take for ever.
_MOST_VALUES = 10_000


@dataclass
class Target:
    """Paths are relative to the workspace. A folder or a library comes with its visibility."""

    folder: str
    inherited: list[Word]  # What `include_directories` gives the targets of its folder.
    conditions: int  # How many `if`s its creation lies in.
    sources: list[str] = field(default_factory=list)
    folders: list[tuple[str, Word]] = field(default_factory=list)
    libraries: list[tuple[str, Word]] = field(default_factory=list)
    precompiled: list[str] = field(default_factory=list)  # The headers that each of its sources includes.


@dataclass(frozen=True)
class _Scope:
    folder: str
    variables: Variables
    outer: Variables  # What `PARENT_SCOPE` means.
    include_folders: list[Word]
    conditions: int = 0  # How many `if`s lay around its start.
    depth: int = 0


class Project:
    def __init__(self, view: View, top: str) -> None:
        self.targets: dict[str, Target] = {}
        self.include_folders: dict[str, list[Word]] = {}  # For each folder whose file was read.
        self._view = view
        self._functions: dict[str, Sequence[Command]] = {}  # Each from its opening command on.
        self._cache: Variables = {"CMAKE_SOURCE_DIR": _absolute(top), **dict.fromkeys(_FLAGS, (Word(""),))}
        self._conditions = 0
        self._commands_left = _MOST_COMMANDS
        self._enter(top, _Scope(top, {}, {}, []))

    def _enter(self, folder: str, outer: _Scope) -> None:
        if folder not in self.include_folders:
            inherited = self.include_folders[folder] = list(outer.include_folders)
            variables = outer.variables | {"CMAKE_CURRENT_SOURCE_DIR": _absolute(folder)}
            scope = _Scope(folder, variables, outer.variables, inherited, self._conditions, outer.depth)
            self._read(join(folder, LISTS), scope)

    def _read(self, path: str, scope: _Scope) -> None:
        before = scope.variables.get("CMAKE_CURRENT_LIST_DIR", ())
        scope.variables["CMAKE_CURRENT_LIST_DIR"] = _absolute(posixpath.dirname(path))
        self._follow(self._view.memo(commands_in, path), scope)
        scope.variables["CMAKE_CURRENT_LIST_DIR"] = before

    def _follow(self, commands: Sequence[Command], scope: _Scope) -> None:
        scope, conditions, remaining = replace(scope, depth=scope.depth + 1), self._conditions, iter(commands)
        for command in remaining if scope.depth < _DEEPEST else ():
            self._commands_left -= 1
            if self._commands_left < 0:
                break
            if command.name in ("if", "endif"):
                self._conditions += 1 if command.name == "if" else -1
            elif command.name in ("function", "macro") and command.arguments:
                self._functions[command.arguments[0].lower()] = [command, *_body(command, remaining)]
            elif command.name == "foreach":
                self._loop(self._words(command, scope), list(_body(command, remaining)), scope)
            elif command.name == "cmake_parse_arguments":
                self._parse_arguments(command, scope)
            elif command.name in self._functions and not hasattr(self, f"_on_{command.name}"):
                self._call(self._functions[command.name], self._words(command, scope), scope)
            elif (act := getattr(self, f"_on_{command.name}", None)) and (
                words := self._words(command, scope)
            ):
                act(words, scope)
        self._conditions = conditions

    def _words(self, command: Command, scope: _Scope) -> list[Word]:
        return expanded(command.arguments, ChainMap(scope.variables, self._cache))[:_MOST_VALUES]

    def _loop(self, words: list[Word], body: Sequence[Command], scope: _Scope) -> None:
        items = words[1:]
        if items[:1] == [Word("IN")]:
            given = by_keyword(items[1:], ("LISTS", "ITEMS"))
            items = [item for name in given.get("LISTS", ()) for item in scope.variables.get(name.text, ())]
            items += given.get("ITEMS", ())
        for item in items:
            scope.variables[words[0].text] = (item,)
            self._follow(body, scope)

    def _call(self, function: Sequence[Command], words: list[Word], scope: _Scope) -> None:
        opening, *body = function
        parameters = opening.arguments[1:]
        if opening.name == "function":
            variables = dict(scope.variables)
            scope = replace(scope, variables=variables, outer=scope.variables, conditions=self._conditions)
        scope.variables.update({name: (word,) for name, word in zip(parameters, words, strict=False)})
        scope.variables.update(ARGV=tuple(words), ARGN=tuple(words[len(parameters) :]))
        self._follow(body, scope)

    def _parse_arguments(self, command: Command, scope: _Scope) -> None:
        """Its arguments are told apart by their places, so they are not expanded as one list."""
        arguments = command.arguments
        if arguments[:1] == ("PARSE_ARGV",):
            arguments = (*arguments[2:], "${ARGN}")
        prefixes, keywords, given = (
            self._words(command._replace(arguments=part), scope)
            for part in (arguments[:1], arguments[1:4], arguments[4:])
        )
        groups = by_keyword(given, {word.text for word in keywords})
        for prefix in prefixes[:1]:
            for keyword in (*(word.text for word in keywords), *groups):
                scope.variables[f"{prefix.text}_{keyword}"] = tuple(groups.get(keyword, ()))

    # Each `_on_` method follows the command of its name.

    def _on_project(self, words: list[Word], scope: _Scope) -> None:
        scope.variables.update(PROJECT_NAME=(words[0],), PROJECT_SOURCE_DIR=_absolute(scope.folder))
        self._cache[f"{words[0].text}_SOURCE_DIR"] = _absolute(scope.folder)
        self._cache.setdefault("CMAKE_PROJECT_NAME", (words[0],))

    def _on_set(self, words: list[Word], scope: _Scope) -> None:
        name, *texts = (word.text for word in words)
        values, variables = words[1:], scope.variables
        if name in _FLAGS:
            self._on_add_compile_options(values, scope)
            return
        if "CACHE" in texts:
            values, variables = values[: texts.index("CACHE")], self._cache
        elif texts[-1:] == ["PARENT_SCOPE"]:
            values, variables = values[:-1], scope.outer
        if self._conditions > scope.conditions:
            earlier = variables.get(name, ())
            kept = {word.text for word in earlier if not word.is_optional} & {word.text for word in values}
            values = [Word(word.text, word.text not in kept) for word in (*earlier, *values)]
        variables[name] = tuple(dict.fromkeys(values))

    def _on_list(self, words: list[Word], scope: _Scope) -> None:
        match [word.text for word in words]:
            case ["APPEND" | "PREPEND", name, _, *_]:
                self._on_set([words[1], *scope.variables.get(name, ()), *words[2:]], scope)
            case ["REMOVE_ITEM", name, *gone]:
                self._on_set(
                    [words[1], *(w for w in scope.variables.get(name, ()) if w.text not in gone)], scope
                )
            case ["FILTER", name, mode, "REGEX", expression]:
                kept = filtered(scope.variables.get(name, ()), expression, mode == "INCLUDE")
                self._on_set([words[1], *kept], scope)

    def _on_file(self, words: list[Word], scope: _Scope) -> None:
        if words[0].text not in ("GLOB", "GLOB_RECURSE") or len(words) < 3:
            return
        start = None
        if Word("RELATIVE") in words[2:-1]:
            at = words.index(Word("RELATIVE"), 2)
            start, words = _path(words[at + 1], scope), words[:at] + words[at + 2 :]
        patterns = filter(None, (_path(word, scope) for word in words[2:]))
        paths = [
            path for each in patterns for path in self._view.memo(globbed, each, words[0].text != "GLOB")
        ]
        found = (
            _absolute(path)[0] if start is None else Word(posixpath.relpath(f"/{path}", f"/{start}"))
            for path in paths
        )
        self._on_set([words[1], *found], scope)

    def _on_aux_source_directory(self, words: list[Word], scope: _Scope) -> None:
        if len(words) == 2:
            self._on_list([Word("APPEND"), words[1], *self._sources_in(words[:1], scope)], scope)

    def _sources_in(self, folders: Sequence[Word], scope: _Scope) -> list[Word]:
        patterns = filter(None, (_path(Word(f"{each.text}/*.c*"), scope) for each in folders))
        return [_absolute(path)[0] for each in patterns for path in self._view.memo(globbed, each, False)]

    def _on_string(self, words: list[Word], scope: _Scope) -> None:
        if len(words) == 3 and (change := {"TOLOWER": str.lower, "TOUPPER": str.upper}.get(words[0].text)):
            scope.variables[words[2].text] = (Word(change(words[1].text)),)
        elif len(words) > 2 and words[0].text in ("APPEND", "PREPEND") and words[1].text in _FLAGS:
            self._on_add_compile_options(words[2:], scope)

    def _on_get_filename_component(self, words: list[Word], scope: _Scope) -> None:
        if len(words) < 3 or (path := _path(words[1], scope)) is None:
            return
        if words[2].text in ("DIRECTORY", "PATH"):
            scope.variables[words[0].text] = _absolute(posixpath.dirname(path))
        elif words[2].text in ("ABSOLUTE", "REALPATH"):
            scope.variables[words[0].text] = _absolute(path)
        elif words[2].text in ("NAME", "NAME_WE", "NAME_WLE"):
            name = posixpath.basename(path) or posixpath.basename(self._view.root)
            scope.variables[words[0].text] = (
                Word(name if words[2].text == "NAME" else name.partition(".")[0]),
            )

    def _on_add_subdirectory(self, words: list[Word], scope: _Scope) -> None:
        for word in [words[0], *(each for each in words[1:] if each.is_optional)]:
            if (folder := _path(word, scope)) is not None:
                self._enter(folder, scope)

    def _on_include(self, words: list[Word], scope: _Scope) -> None:
        name = words[0].text
        module_folders = scope.variables.get("CMAKE_MODULE_PATH", ())
        places = [words[0]] if "." in name else [Word(f"{each.text}/{name}.cmake") for each in module_folders]
        paths = (path for each in places if (path := _path(each, scope)))
        if path := next((path for path in paths if self._view.text(path) is not None), None):
            self._read(path, scope)

    def _on_include_directories(self, words: list[Word], scope: _Scope) -> None:
        folders = [each for _, each in self._folders(words, scope, scope.conditions)]
        at = 0 if Word("BEFORE") in words else len(scope.include_folders)
        scope.include_folders[at:at] = folders

    def _on_add_compile_options(self, words: list[Word], scope: _Scope) -> None:
        self._on_include_directories(in_include_flags(words), scope)

    _on_add_definitions = _on_add_compile_options

    def _on_add_library(self, words: list[Word], scope: _Scope) -> None:
        target = Target(scope.folder, scope.include_folders, self._conditions)
        target = self.targets.setdefault(words[0].text, target)
        if words[1:2] == [Word("ALIAS")]:
            target.libraries += (("INTERFACE", word) for word in words[2:])
        else:
            self._on_target_sources(words, scope)
            if any(
                each.text.upper() in _TRUE for each in scope.variables.get("CMAKE_INCLUDE_CURRENT_DIR", ())
            ):
                target.folders.append(("PRIVATE", Word(scope.folder)))

    _on_add_executable = _on_cuda_add_library = _on_cuda_add_executable = _on_add_library
    _on_qt_add_executable = _on_qt_add_library = _on_pybind11_add_module = _on_add_library

    def _on_idf_component_register(self, words: list[Word], scope: _Scope) -> None:
        """ESP-IDF's way to make a library."""
        given = by_keyword(words, {word.text for word in words if word.text.isupper()})
        name, sources = Word(f"/{scope.folder}"), self._sources_in(given.get("SRC_DIRS", ()), scope)
        self._on_add_library([name, *given.get("SRCS", ()), *sources], scope)
        folders = (*given.get("INCLUDE_DIRS", ()), Word("PRIVATE"), *given.get("PRIV_INCLUDE_DIRS", ()))
        self._on_target_include_directories([name, *folders], scope)

    def _on_target_sources(self, words: list[Word], scope: _Scope) -> None:
        if target := self.targets.get(words[0].text):
            target.sources += (
                path for word in words[1:] if "." in word.text and (path := _path(word, scope))
            )
            # `$<TARGET_OBJECTS:x>` links another target in, and takes none of its folders.
            target.libraries += (("OBJECTS", word) for word in words[1:] if word.text in self.targets)
            if Word("BASE_DIRS") in words:
                after = words[words.index(Word("BASE_DIRS")) + 1 :]
                bases = takewhile(lambda word: word.text != "FILES", after)
                self._on_target_include_directories([*words[:2], *bases], scope)

    def _on_target_include_directories(self, words: list[Word], scope: _Scope) -> None:
        if target := self.targets.get(words[0].text):
            at = 0 if Word("BEFORE") in words else len(target.folders)
            target.folders[at:at] = self._folders(words[1:], scope, target.conditions)

    def _on_target_precompile_headers(self, words: list[Word], scope: _Scope) -> None:
        if not (target := self.targets.get(words[0].text)):
            return
        if words[1:2] == [Word("REUSE_FROM")]:
            if other := self.targets.get(words[-1].text):
                target.precompiled = other.precompiled
        else:
            headers = self._folders(words[1:], scope, target.conditions)
            target.precompiled += (header.text for visibility, header in headers if visibility != "INTERFACE")

    def _on_target_compile_options(self, words: list[Word], scope: _Scope) -> None:
        for visibility, options in by_keyword(words[1:], _VISIBILITIES).items():
            if visibility in _VISIBILITIES:
                self._on_target_include_directories(
                    [words[0], Word(visibility), *in_include_flags(options)], scope
                )

    def _on_set_target_properties(self, words: list[Word], scope: _Scope) -> None:
        keywords = {word.text for word in words[1:] if word.text.isupper() and "/" not in word.text}
        given = by_keyword(words, keywords)
        for name in given.get("UNPARSED_ARGUMENTS", ()):
            for key, visibility in _INCLUDE_PROPERTIES.items():
                self._on_target_include_directories([name, Word(visibility), *given.get(key, ())], scope)

    def _on_set_property(self, words: list[Word], scope: _Scope) -> None:
        if words[0].text == "TARGET" and words[1:]:
            self._on_set_target_properties(words[1:], scope)

    def _on_target_link_libraries(self, words: list[Word], scope: _Scope) -> None:
        if target := self.targets.get(words[0].text):
            target.libraries += self._with_visibility(words[1:], target.conditions)

    def _folders(self, words: list[Word], scope: _Scope, conditions: int) -> list[tuple[str, Word]]:
        return [
            (visibility, Word(path, word.is_optional))
            for visibility, word in self._with_visibility(words, conditions)
            if word.text not in ("SYSTEM", "BEFORE", "AFTER") and (path := _path(word, scope)) is not None
        ]

    def _with_visibility(self, words: list[Word], conditions: int) -> Iterator[tuple[str, Word]]:
        visibility = "PUBLIC"
        for word in words:
            if word.text in _VISIBILITIES:
                visibility = _VISIBILITIES[word.text]
            else:
                yield visibility, Word(word.text, word.is_optional or self._conditions > conditions)


def _body(opening: Command, remaining: Iterator[Command]) -> Iterator[Command]:
    """The commands up to the one that closes a block, such as `endfunction`."""
    depth = 1
    for command in remaining:
        depth += (command.name == opening.name) - (command.name == f"end{opening.name}")
        if not depth:
            return
        yield command


def _absolute(folder: str) -> tuple[Word]:
    return (Word(f"{ROOT}/{folder}".rstrip("/")),)


def _path(word: Word, scope: _Scope) -> str | None:
    """None outside the workspace."""
    path = posixpath.normpath(posixpath.join(ROOT, scope.folder, word.text))
    return path[len(ROOT) + 1 :] if f"{path}/".startswith(f"{ROOT}/") and path.count("\0") == 1 else None
