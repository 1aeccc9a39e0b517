"""The reader of Python."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import cast

from archline.graph.imports import Import, Link
from archline.graph.paths import basename, parent
from archline.languages.comment_places import HASH, file_comments, line_comments
from archline.languages.generated import PYTHON_OPENING, has_banner
from archline.languages.protocol import COMPUTED, Facts, Insertion, View
from archline.languages.python import resolution, sys_path_imports
from archline.languages.python.conventions import LANGUAGE
from archline.languages.python.scanner import ImportClause, scan_comments, scan_imports
from archline.languages.python.source_roots import import_root, is_package, member_key

# A `Link` less its position, so that files can share it: module, target, names, and whether it is unresolved.
_ImportTarget = tuple[str, str | None, tuple[str, ...], bool]
_ModuleFields = tuple[str, str | None, tuple[str, ...], bool, bool]  # A plain tuple is quicker to take apart.

_TEST = re.compile(LANGUAGE.test_files)
_RUNS = re.compile(r"\A#!|\nif __name__\b|\bsys\.path\b")
_INIT = LANGUAGE.entry_files


def scan(path: str, text: str) -> Facts:
    imports, clauses = scan_imports(path, text)
    return Facts(
        tuple(imports),
        scan_comments(text),
        _package_evidence(parent(path), imports),
        tuple(clause for clause in clauses if clause[1]) if path.endswith(_INIT) else None,
        has_banner(text, PYTHON_OPENING),
    )


def _package_evidence(folder: str, imports: list[Import]) -> tuple[str, ...]:
    """The `member_key`s that this file's imports provide, as evidence of namespace packages.

    They speak of the folders around the file. For a file at the top, they speak of the folders beside it.
    """
    written = "\n" + "\n".join([site.module for site in imports])
    keys = [key for prefix, key in _evidence_around(folder) if prefix in written]
    own = basename(folder)
    for site in imports if f"\n{own}" in written else ():
        top, _, rest = site.module.partition(".")
        if top and own in (top, ""):
            members = (rest.partition(".")[0],) if rest else site.names
            keys += (member_key(folder or top, name) for name in members)
    return tuple(keys)


@lru_cache(64)
def _evidence_around(folder: str) -> list[tuple[str, str]]:
    """For each package that the folder may be in: the start of an import that shows it, and its key."""
    parts = folder.split("/")
    return [("\n.", member_key(folder))] + [
        (f"\n{outer}.{inner}", member_key("/".join(parts[:end]), inner))
        for end, (outer, inner) in enumerate(pairwise(parts), 1)
    ]


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    folder, memo = parent(path), view.memo
    within = memo(resolution.search_scope, folder, _may_be_script(view, path, facts.imports))
    links = []
    for site in facts.imports:
        written, names = site.module, site.names
        if written == COMPUTED:
            links.append(Link(site, written, None, unresolved=True))
            continue
        start = folder if written[0] == "." else within
        name, file, folders, is_missing, is_final = memo(_module, start, written)
        if is_final:
            links.append(Link(site, name, file, () if "*" in names else names, is_missing))
            continue
        for name, target, taken, is_missing in memo(_targets, start, written, names):
            if not (target or is_missing or folders) and (
                found := memo(sys_path_imports.namesakes, written, names)
            ):
                is_missing = sys_path_imports.is_own(view, path, facts, written, found)
            links.append(Link(site, name, target, taken, is_missing))
    return tuple(links)


def _may_be_script(view: View, path: str, imports: tuple[Import, ...]) -> bool:
    """Is the file's own folder on `sys.path`? In a namespace package, only for a test or a runnable file."""
    folder = parent(path)
    own = view.memo(import_root, folder)
    if folder and view.memo(is_package, folder) and own is not None:
        return False
    tops = {site.module.partition(".")[0] for site in imports}
    if own in (None, folder):
        return tops.isdisjoint({"", *folder.split("/"), basename(view.root)})
    is_in_question = "" not in tops and any(_is_beside(view, folder, site.module) for site in imports)
    return is_in_question and bool(_TEST.search(basename(path)) or _RUNS.search(view.text(path) or ""))


def _is_beside(view: View, folder: str, module: str) -> bool:
    """`shop/shop.py` is not what `shop/__main__.py` means by `shop.cli`, as it has no submodules."""
    top, _, rest = module.partition(".")
    neighbour = view.memo(resolution.submodule, (folder,), top)
    return neighbour is not None and bool(neighbour.folders or not rest)


def _module(view: View, start: str | resolution.SearchScope, written: str) -> _ModuleFields:
    """The module's fields, and whether the import leads there whatever names it takes, as most do.

    `start` is the folder of a relative import, or the scope of an absolute one.
    """
    if isinstance(start, str):
        module = resolution.relative(view, start, written)
    else:
        module = resolution.absolute(view, start, written)
    is_final = not module.folders and bool(module.file or module.missing or resolution.is_standard(written))
    return (*module, is_final)


def _targets(
    view: View, start: str | resolution.SearchScope, written: str, names: tuple[str, ...]
) -> tuple[_ImportTarget, ...]:
    """Where an import leads when that depends on its names, each of which may be a submodule."""
    name, file, folders, missing, is_final = view.memo(_module, start, written)
    if names == ("*",):
        names = ()
    if not (is_final or file or isinstance(start, str) or (folders and _holds_any(view, folders, names))):
        name, file, folders, _ = resolution.only_match_elsewhere(view, name, names) or (
            name,
            file,
            folders,
            missing,
        )
    if not folders or not names:
        return ((name, file, names, missing),)
    targets: list[_ImportTarget] = []
    attributes = []
    for each in names:
        if inner := view.memo(resolution.submodule, folders, each):
            targets.append((f"{name}.{each}".lstrip("."), inner.file, (), False))
        else:
            attributes.append(each)
    if attributes:
        targets.append((name, file, tuple(attributes), file is None and isinstance(start, str)))
    return tuple(targets)


def _holds_any(view: View, folders: tuple[str, ...], names: tuple[str, ...]) -> bool:
    return not names or any(view.memo(resolution.submodule, folders, name) for name in names)


def module_name(view: View, path: str) -> str:
    folder, _, file = path.rpartition("/")
    package, stem = view.memo(resolution.package_name, folder), file.rpartition(".")[0]
    return package if stem == "__init__" and package else f"{package}.{stem}".lstrip(".")


def origin(view: View, path: str, name: str) -> str:
    return (path.endswith(_INIT) and view.memo(_origin, path, name)) or path


def _origin(view: View, path: str, name: str) -> str | None:
    """Follows a name through the `__init__` files that re-export it, which may form a cycle."""
    named: str | None = None
    waiting, seen = [(path, name, True)], set()
    while waiting:
        file, wanted, is_certain = step = waiting.pop()
        if step in seen:
            continue
        seen.add(step)
        named = file if is_certain else named
        if not file.endswith(_INIT):
            if is_certain or wanted in view.memo(resolution.defined_names, file):
                return file
            continue
        explicit, starred = view.memo(_reexports, file)
        if source := explicit.get(wanted):
            if not source[1]:
                return source[0]
            waiting = [(*source, True)]
        elif (starred or not is_certain) and wanted in view.memo(resolution.defined_names, file):
            return file
        else:
            waiting += [(target, wanted, False) for target in starred]
    return named


def _reexports(view: View, path: str) -> tuple[dict[str, tuple[str, str]], list[str]]:
    """What an `__init__` file imports: by name, and with `*`.

    The first maps each alias to a file and the name there ("" for a module). The second lists files.
    """
    explicit, starred = {}, []
    for alias, target, name in _bindings(view, path):
        if alias == "*":
            starred.append(target)
        elif target != path:
            explicit[alias] = target, name
    return explicit, starred


def _bindings(view: View, path: str) -> Iterator[tuple[str, str, str]]:
    """The alias, target file and original name of everything that an `__init__` file imports."""
    folder = parent(path)
    for written, names, aliases in cast(tuple[ImportClause, ...], view.summary(path) or ()):
        start = folder if written[0] == "." else view.memo(resolution.search_scope, folder, False)
        for name, alias in zip(names, aliases, strict=True):
            _, target, taken, _ = _targets(view, start, written, (name,))[0]
            if target:
                yield alias, target, name if taken else ""


def unit(view: View, path: str) -> str:
    return path[:-1] if path.endswith(".pyi") and view.is_file(path[:-1]) else path


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    from archline.languages.python.cut_hints import hint_for

    return hint_for(text, links, exports=basename(path) in LANGUAGE.entry_files)


def comment_places(path: str, lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    return line_comments(HASH, lines, site, words) if site else file_comments(HASH, lines, words)
