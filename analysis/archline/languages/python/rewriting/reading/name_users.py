"""What other files do with a file's top-level names: take them, assign them, or patch them in tests."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from archline.graph.imports import Kind, Role
from archline.graph.paths import ancestors, basename, join
from archline.languages.protocol import COMPUTED
from archline.languages.python.rewriting.reading.module_locations import Locator, exported_names, location_of
from archline.languages.python.rewriting.reading.name_origins import Origins
from archline.languages.python.rewriting.reading.parsing import PythonFile, parse_file, python_file
from archline.languages.python.rewriting.reading.scopes import Use, last_name, names_in
from archline.languages.python.rewriting.reading.top_level import is_assigned, top_level
from archline.languages.python.roles_and_suffixes import LANGUAGE, NOT_PLAIN

_REPLACERS = frozenset({"object", "multiple", "setattr", "delattr", "spy"})
_LAZY_PACKAGE = re.compile(r"__getattr__|sys\.modules\[__name__\]|import_module|__import__")
_NAME_AS_PREFIX = re.compile(r"""\.__name__(?<=\w\.__name__)(?:\}\.|\s*\+\s*["']\.)""")
_BEFORE_A_MEMBER = re.compile(r"""(?:["'}]|\.(?:[\s\\]|#.*)*+)\Z""")
_EXAMPLE = re.compile(r"(?m)^[ \t]*(?:>>>|\.\.\.) (.*)|#[ \t]*type:(?! *ignore)(.*)")


class Client(NamedTuple):
    path: str
    line: int  # Counting from 0.
    name: str  # Empty if it handles the module as a whole, and so may use any name.
    is_late: bool = False  # It looks the name up each time, and so sees what is put in its place.
    replaces: bool = False
    assigns: bool = False  # It replaces the name for good, and not as a patch does.
    is_unsure: bool = False  # It may find the name by some means that a move cannot follow.
    # Where a string such as "shop.db.connect" spells the module's name.
    span: tuple[int, int] | None = None

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line + 1}"


def clients(origins: Origins, path: str, names: Collection[str]) -> list[Client]:
    return [each for each in _clients(origins, path, names, True) if not each.name or each.name in names]


def named_clients(origins: Origins, path: str, names: Collection[str]) -> Iterator[Client]:
    """Less those that handle the module as a whole. Far fewer files are parsed for these."""
    return (each for each in _clients(origins, path, names, False) if each.name in names)


def _clients(origins: Origins, path: str, names: Collection[str], with_unnamed: bool) -> Iterator[Client]:
    if not names:
        return
    offering = [path, *star_importers(origins, path)]
    # A search is several times quicker if the pattern starts with letters, and not with a boundary.
    words = (rf"{name}(?<!\w{name})" for name in map(re.escape, sorted(names)))
    wanted = re.compile(rf"(?:{'|'.join(words)})\b")
    yield from _by_loaders(origins, path, wanted)
    for file in _candidates(origins, offering, wanted, with_unnamed):
        yield from _in_code(origins, file, location_of(path), {*map(location_of, offering)})
        yield from _in_strings(origins, file, location_of(path), wanted)


def _candidates(
    origins: Origins, offering: list[str], wanted: re.Pattern[str], with_unnamed: bool
) -> Iterator[PythonFile]:
    """Parsing is what takes the time, so files that plainly take only other names are left out."""
    sources, codebase, path = origins.sources, origins.sources.codebase, offering[0]
    sure, possible = set(), set()
    for source in offering:
        for importer in codebase.importers.get(source, ()):
            for link in codebase.links_between(importer, source):
                if link.names and importer.endswith(NOT_PLAIN):
                    continue  # Its import is rewritten, and binds the same names.
                if wanted.search(" ".join(link.names) or sources.text(importer) or ""):
                    sure.add(importer)
                elif not link.names and source == path:
                    possible.add(importer)
    # Without an import of its own, a file can still reach `package.module.name`.
    stem = basename(location_of(path))
    reached = re.compile(rf"""{re.escape(stem)}(?:\.{wanted.pattern}|\.?["']|,)""")
    word = f".{stem}" if "." in origins.name_of(location_of(path)) else stem
    for other in origins.containing(word, (".py",)):
        text = sources.text(other) or ""
        if reached.search(text) and wanted.search(text):
            possible.add(other)
    for other in sorted((sure | possible) - {path}):
        if not (with_unnamed or _may_name(origins, other, offering, wanted)):
            continue
        if file := python_file(sources, other) if other in sure else sources.parsed(parse_file, other):
            yield file


def _may_name(origins: Origins, path: str, offering: list[str], wanted: re.Pattern[str]) -> bool:
    """May the file import a wanted name from these, or have it as an attribute, a string or a keyword?"""
    sources, text = origins.sources, origins.sources.text(path) or ""
    for link in sources.codebase.links.get(path, ()):
        is_near = link.unresolved or link.target in offering
        if is_near and ("*" in link.site.names or wanted.search(" ".join(link.site.names))):
            return True
    starts = [match.start() for match in wanted.finditer(text)]
    if starts and "multiple" in text:  # `patch.multiple` takes the names as keywords.
        return True
    return any(_BEFORE_A_MEMBER.search(text, max(0, at - 200), at) for at in starts)


def _by_loaders(origins: Origins, path: str, wanted: re.Pattern[str]) -> Iterator[Client]:
    """Lazy packages and plugin loaders work out a module's name, and then take an attribute from it."""
    sources, codebase = origins.sources, origins.sources.codebase
    stem = re.compile(rf"""[."']{re.escape(basename(location_of(path)))}["':]""")
    is_imported = any(codebase.roles[each] is not Role.TEST for each in codebase.importers.get(path, ()))
    module, prefix = origins.name_of(location_of(path)), re.compile(r"""["']((?:\w+\.)+)["'{%]""")
    declared = top_level(python_file(sources, path)).by_name
    for loader in _loaders(origins, path):
        text = sources.text(loader) or ""
        is_named = bool(stem.search(text))
        for match in wanted.finditer(text) if is_named or not is_imported else ():
            before, after = text[match.start() - 1], text[match.end() : match.end() + 1]
            is_quoted = before in "\"'" and before == after
            # A module that nothing imports may be one of several that each have the name, as back ends do.
            is_expected = not is_imported and match[0] in declared and (is_quoted or before == ".")
            if is_expected or (is_named and is_quoted):
                yield Client(loader, text.count("\n", 0, match.start()), match[0], is_unsure=True)
        for match in prefix.finditer(text) if "getattr(" in text else ():
            # Both the module's name and the attribute's may be put together.
            if module.startswith(match[1]):
                yield Client(loader, text.count("\n", 0, match.start()), "", is_unsure=True)
        for link in codebase.links_between(loader, path):
            # A star import that is only for show stands for whatever the loader finds.
            if "*" in link.site.names and link.site.kind is Kind.TYPE:
                yield Client(loader, link.site.line, "", is_unsure=True)


def _loaders(origins: Origins, path: str) -> list[str]:
    """The files that may load this one by a name that they work out."""
    sources = origins.sources
    packages = (join(folder, "__init__.py") for folder in ancestors(path))
    found = {each for each in packages if _LAZY_PACKAGE.search(sources.text(each) or "")}
    for other, links in sources.codebase.links.items():
        if other.endswith(".py") and any(link.module == COMPUTED for link in links):
            found.add(other)
    return sorted(found - {path})


def star_importers(origins: Origins, path: str) -> list[str]:
    """The files that take all its names with a star, directly or not."""
    codebase, paths = origins.sources.codebase, [path]
    for each in paths:
        for importer in sorted(codebase.importers.get(each, ())):
            if importer not in paths and any(
                "*" in x.site.names for x in codebase.links_between(importer, each)
            ):
                paths.append(importer)
    return paths[1:]


def _in_code(origins: Origins, file: PythonFile, location: str, offering: set[str]) -> Iterator[Client]:
    for alias, binding in names_in(file).imports.items():
        if isinstance(binding.statement, ast.ImportFrom):
            referent = origins.imported(file.path, binding.statement, alias)
            if referent and referent.name and referent.location in offering:
                yield Client(file.path, alias.lineno - 1, referent.name, bool(binding.scope.parent))
    for use in top_level(file).use_at.values():
        line = use.node.lineno - 1
        for taken in origins.taken(file, use):
            where, name = taken.referent
            is_attribute = len(use.parts) > len(taken.rest) + 1
            if name == "__dict__" and where == location:
                yield Client(file.path, line, "", is_unsure=True)
            elif name and where in offering and (is_attribute or not use.bindings):
                replaces = is_attribute and not taken.rest and is_assigned(use) and where == location
                yield Client(file.path, line, name, is_attribute, replaces, replaces)
            elif not name and where == location:
                yield from _by_argument(file, use)


def _by_argument(file: PythonFile, use: Use) -> Iterator[Client]:
    """The module is a value here, as in `patch.object(module, "name")`."""
    line = use.node.lineno - 1
    call = next((each for each in reversed(file.nodes_at(use.start)) if isinstance(each, ast.Call)), None)
    names = []
    if call and call.args[:1] == [use.outermost]:
        names = [str(each.value) for each in call.args[1:2] if isinstance(each, ast.Constant)]
        names += [each.arg for each in call.keywords if each.arg and last_name(call.func) == "multiple"]
    replaces = call is not None and last_name(call.func) in _REPLACERS
    yield from (Client(file.path, line, name, True, replaces, is_unsure=not name) for name in names or [""])


def _in_strings(
    origins: Origins, file: PythonFile, location: str, wanted: re.Pattern[str]
) -> Iterator[Client]:
    """A string that spells out one of the names may be the target of a patch."""
    text, module = file.text, origins.name_of(location)
    name = rf"""(?P<name>{wanted.pattern})(?P<rest>[\w.]*)["']"""
    matches = [
        match
        for match in re.finditer(
            rf"""["'](?P<module>(?:\w+\.)*{re.escape(basename(location))})\.{name}""", text
        )
        # In "shop.web.db.connect", `db` may be what `shop.web` calls this module.
        if match["module"] == module or _is_attribute_of_module(origins, file, match["module"])
    ]
    if _NAME_AS_PREFIX.search(text) or re.search(rf"""["']{re.escape(module)}\.?["']""", text):
        # The target may be put together, as in f"{MODULE}.name" or f"{db.__name__}.name".
        matches += re.finditer(rf"""(?P<module>)(?:\}}\.?|\+\s*["']\.?|%s\.){name}""", text)
    for match in matches:
        is_patch = not match["rest"] and ("patch" in text or "mock" in text)
        span = match.span("module") if match["module"] == module else None
        line, is_unsure = text.count("\n", 0, match.start()), is_patch and not match["module"]
        yield Client(file.path, line, match["name"], True, is_patch, is_unsure=is_unsure, span=span)


def _is_attribute_of_module(origins: Origins, file: PythonFile, dotted: str) -> bool:
    holder = dotted.rpartition(".")[0]
    return bool(holder and origins.module(file.path, holder)) and origins.module(file.path, dotted) is None


def names_in_examples(text: str) -> set[str]:
    """Those that doctests and type comments may take from the module that they are in."""
    if ">>> " not in text and "type:" not in text:
        return set()
    lines = ["".join(match) for match in _EXAMPLE.findall(text)]
    imported = {name for line in lines if "import " in line for name in re.findall(r"\w+", line)}
    return {name for line in lines for name in re.findall(r"(?<![\w.])\w+", line)} - imported


def is_taken_from(locator: Locator, file: PythonFile, name: str) -> bool:
    """May other code get at this top-level name of the file? It errs towards yes."""
    sources = locator.sources
    is_listed = any(each.value == name for each in exported_names(file) or ())
    if is_listed or basename(file.path) in LANGUAGE.entry_files:
        return True
    stem = basename(location_of(file.path))
    attribute = re.compile(rf"""\.{name}\b|["']{name}["']""")
    for importer in sources.codebase.importers.get(file.path, ()):
        for link in sources.codebase.links_between(importer, file.path):
            if name in link.names or "*" in link.site.names:
                return True
            if not link.names and attribute.search(_without_imports(sources.text(importer) or "")):
                return True
    return stem in locator.qualifiers(name)


def _without_imports(text: str) -> str:
    return re.sub(r"(?m)^[ \t]*(?:from|import) [\w.]+", "", text)
