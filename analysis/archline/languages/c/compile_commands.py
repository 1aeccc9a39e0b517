"""Reads `compile_commands.json`: the folders in which each source file's includes are looked for."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import msgspec
from msgspec import Struct

from archline.languages.manifests import manifest_text
from archline.languages.protocol import View

NAME = "compile_commands.json"
# Where build tools and editors put the file. Such folders are usually ignored, so they cannot be listed.
_BUILD_FOLDERS = (
    *("", "build", "_build", "builddir", "out", "out/build", "cmake-build-debug", "cmake-build-release"),
    *("build/debug", "build/Debug", "build/release", "build/Release"),
)
# A compiler searches in the order of these ranks, and the first serves only quoted includes.
_RANKS = {
    "-iquote": 0,
    **dict.fromkeys(("-I", "/I", "--include-directory", "--include-path"), 1),
    **dict.fromkeys(("-isystem", "-imsvc", "/imsvc", "-external:I", "/external:I", "--system-include"), 2),
    "-idirafter": 3,
}
_FLAG = re.compile(f"({'|'.join(_RANKS)})=?(.*)", re.DOTALL)
_FORCING_FLAG = re.compile(r"(?:-include(?!-)|-imacros|[-/]FI|--(?:pre-)?include(?![-\w]))=?(.*)", re.DOTALL)
# `shlex` is slow, and would take the backslashes of a Windows path for escapes.
_WORD = re.compile(r"""(?:\\[ "']|"(?:\\"|[^"])*+"?|'[^']*+'?|\S)++""")
_QUOTING = re.compile(r"""\\([ "'])|"((?:\\"|[^"])*+)"?|'([^']*+)'?""")
_DRIVE = re.compile("[A-Za-z]:/")


class SearchPath(Struct, frozen=True, order=True):
    """The include folders of one compile command that lie in the workspace, in the order of search."""

    quoted: tuple[str, ...]
    angled: tuple[str, ...]
    optional: tuple[str, ...] = ()  # Those that only some platforms or options have.
    forced: tuple[str, ...] = ()  # The headers that are included with no line to say so.


SearchPaths = tuple[SearchPath, ...]


class _CompileCommand(Struct):
    directory: str
    file: str
    command: str = ""
    arguments: tuple[str, ...] = ()


def database_for(view: View, folder: str) -> str | None:
    """The path of the database that is nearest to a folder."""
    while True:
        if found := view.memo(_database_in, folder):
            return found
        if not folder:
            return None
        folder = posixpath.dirname(folder)


def _database_in(view: View, folder: str) -> str | None:
    # Looking under every folder would cost a dozen reads each, so only the tops of projects are tried.
    tops = ("CMakeLists.txt", "meson.build", "Makefile")
    is_top = not folder or any(view.text(f"{folder}/{top}") is not None for top in tops)
    for build in _BUILD_FOLDERS if is_top else ("",):
        path = posixpath.join(folder, build, NAME)
        if (view.text(path) is not None or view.is_file(path)) and view.memo(_search_paths, path):
            return path
    return None


def search_paths_of(view: View, database: str, path: str) -> SearchPaths:
    """The search paths of the commands that compile this file, or any file below this folder."""
    return view.memo(_search_paths, database).get(path, ())


def _search_paths(view: View, database: str) -> dict[str, SearchPaths]:
    commands = _commands(view, database)
    database_folder = posixpath.dirname(posixpath.join(view.root, database))
    directories = [_joined(database_folder, command.directory) for command in commands]
    files = [_joined(where, command.file) for where, command in zip(directories, commands, strict=True)]
    root = _root_of_build(view, files)
    found: dict[str, set[SearchPath]] = {}
    for command, directory, file in zip(commands, directories, files, strict=True):
        if not (path := _inside(root, file)):
            continue
        arguments = list(_arguments(view, root, directory, command))
        ranked = sorted(_include_flags(iter(arguments)), key=lambda flag: flag[0])
        folders = [(rank, _inside(root, _joined(directory, folder))) for rank, folder in ranked]
        search = SearchPath(
            tuple(dict.fromkeys(folder for _, folder in folders if folder is not None)),
            tuple(dict.fromkeys(folder for rank, folder in folders if rank and folder is not None)),
            forced=tuple(
                _forced(view, root, [directory, *(_joined(directory, each) for _, each in ranked)], arguments)
            ),
        )
        found.setdefault(path, set()).add(search)
        while path:
            path = posixpath.dirname(path)
            found.setdefault(path, set()).add(search)
    return {path: tuple(sorted(searches)) for path, searches in found.items()}


def _commands(view: View, database: str) -> list[_CompileCommand]:
    try:
        return msgspec.convert(json.loads(manifest_text(view, database) or "[]"), list[_CompileCommand])
    except json.JSONDecodeError as error:
        view.complain(database, f"This is not JSON ({error.msg}), so it is not used.", error.lineno)
    except (ValueError, RecursionError) as error:
        view.complain(database, f"This is not a list of compile commands ({error}), so it is not used.")
    return []


def _arguments(view: View, root: str, directory: str, command: _CompileCommand) -> Iterator[str]:
    """With each response file, such as `@includes.rsp`, replaced by the arguments that it holds."""
    read: set[str] = set()

    def expanded(words: Iterator[str]) -> Iterator[str]:
        for word in words:
            if word == "--options-file":  # nvcc's spelling
                word = f"@{next(words, '')}"
            if not word.startswith("@"):
                yield word
            elif (path := _inside(root, _joined(directory, word[1:]))) and path not in read:
                read.add(path)
                yield from expanded(iter(view.memo(_response_file, path)))

    return expanded(iter(command.arguments or _words(command.command)))


def _response_file(view: View, path: str) -> tuple[str, ...]:
    """A build may write one only as it runs, so a missing one is no fault."""
    return tuple(_words(manifest_text(view, path)))


def _include_flags(words: Iterator[str]) -> Iterator[tuple[int, str]]:
    for word in words:
        if flag := _FLAG.match(word):
            yield _RANKS[flag[1]], flag[2] or next(words, "")


def _forced(view: View, root: str, folders: list[str], arguments: list[str]) -> Iterator[str]:
    """The files of the workspace that `-include` and its kin name, each in the first folder that has it."""
    words = (word for word in arguments if word != "-Xclang")
    for flag in filter(None, map(_FORCING_FLAG.match, words)):
        name = flag[1] or next(words, "")
        places = (_inside(root, _joined(folder, name)) for folder in folders)
        yield from islice((place for place in places if place and view.is_file(place)), 1)


def _words(command: str) -> list[str]:
    return list(map(_unquoted, _WORD.findall(command)))


def _unquoted(word: str) -> str:
    return _QUOTING.sub(lambda quoted: quoted[quoted.lastindex or 0], word)


def _root_of_build(view: View, files: list[str]) -> str:
    """The workspace's path as the build knew it, which may have been in a container or before a move."""
    root = _joined("/", view.root)
    if any(_inside(root, file) for file in files):
        return root
    votes: Counter[str] = Counter()
    for file in files[:: len(files) // 50 + 1]:
        cuts = (slash.start() for slash in re.finditer("/", file))
        if (cut := next((cut for cut in cuts if view.is_file(file[cut + 1 :])), None)) is not None:
            votes[file[:cut]] += 1
    return votes.most_common(1)[0][0] if votes else root


def _joined(folder: str, path: str) -> str:
    path = path.replace("\\", "/")
    if _DRIVE.match(path):
        return posixpath.normpath(path[0].lower() + path[1:])
    return posixpath.normpath(posixpath.join(folder, path))


def _inside(root: str, path: str) -> str | None:
    prefix = root.rstrip("/") + "/"
    return path[len(prefix) :] if f"{path}/".startswith(prefix) else None
