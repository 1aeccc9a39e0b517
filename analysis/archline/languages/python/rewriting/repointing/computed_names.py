"""Finds the code that depends on a module's name or place without spelling it out."""

import ast
import re
from collections.abc import Iterator

from archline.graph.imports import Kind, Link
from archline.graph.paths import basename, parent
from archline.languages.protocol import COMPUTED
from archline.languages.python.resolution import defined_names
from archline.languages.python.rewriting.reading.module_locations import Referent, location_of
from archline.languages.python.rewriting.reading.parsing import parse_file
from archline.languages.python.rewriting.repointing.found_by_place import check_place
from archline.languages.python.rewriting.repointing.relocation import Relocation
from archline.languages.python.roles_and_suffixes import LANGUAGE
from archline.languages.python.source_roots import is_certain_root
from archline.languages.rewriting import Mention, Refusal, Sources
from archline.languages.text_edits import mention_at

_OWN_NAME = re.compile(r"(?<![\w.])__(?:file|name|package|path|spec)__\b")
_HARMLESS_NAME = re.compile(r"__main__|get_?[lL]ogger\(|sys\.modules\[__name__\]")
_LISTING = re.compile(r"\b(?:iter_modules|walk_packages)\(")


def computed_references(relocation: Relocation) -> Iterator[Mention]:
    for path in relocation.files:
        if path.endswith(".py"):
            yield from check_place(relocation, path)
            yield from _self_references(relocation, path)
    yield from _imports_of_neighbours(relocation)
    for head in relocation.heads:
        yield from _lookups(relocation, head)
        if not head.name:
            _check_lazy_exports(relocation, head.location)
            yield from _computed_imports(relocation, head.location)
            yield from _computed_packages(relocation, head.location)


def _self_references(relocation: Relocation, path: str) -> Iterator[Mention]:
    """Uses of `__file__` and the like whose meaning changes, in a file that moves."""
    locator, new_path = relocation.locator, relocation.files[path]
    text = locator.sources.text(path) or ""
    is_renamed = locator.name_of(location_of(path)) != relocation.name_after(location_of(new_path))
    stays_in_folder = relocation.location_after(parent(path)) == parent(new_path)
    keeps_depth = stays_in_folder and path.count("/") == new_path.count("/")
    for match in _OWN_NAME.finditer(text):
        mention = mention_at(path, text, match.start())
        if match[0] == "__name__":
            has_changed = is_renamed and not _HARMLESS_NAME.search(mention.text)
        else:
            has_changed = not (keeps_depth if match[0] == "__file__" else stays_in_folder)
        if has_changed and _may_be_variable(locator.sources, path, match.start()):
            yield mention


def _may_be_variable(sources: Sources, path: str, offset: int) -> bool:
    file = sources.parsed(parse_file, path)
    return file is None or isinstance(file.nodes_at(offset)[-1], ast.Name | ast.JoinedStr)


def _imports_of_neighbours(relocation: Relocation) -> Iterator[Mention]:
    """A script finds the modules beside it, and may not find them once the two have parted."""
    locator, codebase = relocation.locator, relocation.locator.sources.codebase
    users = {user for path in relocation.files for user in codebase.importers.get(path, ())}
    for path in users.union(relocation.files):
        folder, new_path = parent(path), relocation.path_after(path)
        if not path.endswith(".py") or locator.root_of(location_of(path)) != folder:
            continue
        for link in codebase.links.get(path, ()):
            if link.target and locator.root_of(target := location_of(link.target)) == folder:
                root = relocation.root_after(relocation.location_after(target))
                is_parted = root != relocation.root_after(location_of(new_path))
                if is_parted and (root == folder or not is_certain_root(locator.view, folder)):
                    yield _mention_of(locator.sources, path, link)


def _lookups(relocation: Relocation, head: Referent) -> Iterator[Mention]:
    """Code that takes from the old module or package by names that it works out."""
    locator = relocation.locator
    holder = head.location if head.name else parent(head.location)
    leaf = re.escape(basename(holder))
    lookup = re.compile(
        rf"""(?:getattr|vars|dir|getmembers)\((?:\w+\.)*{leaf}(?:\)|, *(?![ ]|["']\w+["'] *[,)]))"""
        rf"|{leaf}\.__(?:dict|all|path)__"
    )
    for path in locator.sources.codebase.importers.get(locator.file_at(holder) or "", ()):
        text = locator.sources.text(path) or ""
        if any(word in text for word in ("getattr(", "vars(", "dir(", "getmembers(", f"{leaf}.__")):
            yield from (mention_at(path, text, match.start()) for match in lookup.finditer(text))


def _computed_imports(relocation: Relocation, location: str) -> Iterator[Mention]:
    """Imports that may find a module in its old package, and the strings nearby that may lead them to it."""
    locator, sources = relocation.locator, relocation.locator.sources
    package, _, name = locator.name_of(location).rpartition(".")
    init, top = locator.file_at(parent(location)), package.partition(".")[0]
    starts = (f"{quote}{top}." for quote in "\"'" if top)
    prefix = re.compile(rf"""({re.escape(top)}\.(?<=["']{re.escape(top)}\.)(?:\w+\.)*)[{{%"']""")
    word = re.compile(rf"""(?i)["'](?:[\w ]+ |\.)?{re.escape(name)}["']""")
    for path in {*(path for start in starts for path in locator.containing(start)), *filter(None, [init])}:
        text = (sources.text(path) or "") if path.endswith(LANGUAGE.suffixes) else ""
        found = [
            mention_at(path, text, match.start())
            for match in prefix.finditer(text)
            if match[1] == f"{package}." or (package.startswith(match[1]) and word.search(text))
        ]
        if path == init:
            found += (mention_at(path, text, match.start()) for match in _LISTING.finditer(text))
            links = sources.codebase.links.get(path, ())
            found += (_mention_of(sources, path, link) for link in links if link.module == COMPUTED)
        if found:
            yield from (*found, *(mention_at(path, text, match.start()) for match in word.finditer(text)))


def _computed_packages(relocation: Relocation, location: str) -> Iterator[Mention]:
    """Imports that spell the module's last name after a package that they work out, as `f"{app}.tasks"`."""
    sources, ending = relocation.locator.sources, f".{basename(location)}"
    expression = re.compile(rf"""(?:\}}|%s|["']){re.escape(ending)}["'.]""")
    for path in relocation.locator.containing(ending):
        if any(link.module == COMPUTED for link in sources.codebase.links.get(path, ())):
            text = sources.text(path) or ""
            yield from (mention_at(path, text, match.start()) for match in expression.finditer(text))


def _check_lazy_exports(relocation: Relocation, location: str) -> None:
    """A package's `__getattr__` may load the module by a computed name, for an import that we can see."""
    locator, codebase = relocation.locator, relocation.locator.sources.codebase
    init, path = locator.file_at(parent(location)), locator.file_at(location)
    links = codebase.links.get(init or "", ())
    if not (init and path and any(link.module == COMPUTED for link in links)):
        return
    is_named = any(link.target == path and link.site.kind > Kind.TYPE for link in links)
    if is_named or re.search(
        rf"""["']{re.escape(locator.name_of(location))}\b""", locator.view.text(init) or ""
    ):
        return
    eager = [link for link in links if link.site.kind == Kind.RUNTIME]
    if any(link.target and "*" in link.site.names for link in eager):
        return
    lazy = defined_names(locator.view, path) - defined_names(locator.view, init)
    lazy -= {name for link in eager for name in link.site.names}
    for user in sorted(codebase.importers.get(init, ())):
        for link in codebase.links_between(user, init):
            for name in sorted(lazy.intersection(link.names)) if link.site.kind > Kind.TYPE else ():
                raise Refusal(
                    f"{user} takes `{name}` from {init}, which finds its module by a computed name "
                    "that cannot be rewritten."
                )


def _mention_of(sources: Sources, path: str, link: Link) -> Mention:
    return Mention(path, link.site.line, (sources.text(path) or "").split("\n")[link.site.line].strip())
