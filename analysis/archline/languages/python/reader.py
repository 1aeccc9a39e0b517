"""Python behind the language protocol."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import cast

from archline.graph.imports import Import, Link
from archline.graph.paths import basename, parent
from archline.languages.protocol import Facts, View
from archline.languages.python import LANGUAGE, modules
from archline.languages.python.roots import home, is_package, member_key
from archline.languages.python.scanner import Clause, scan_comments, scan_imports

# A link without its place in the text: module, target, names, and whether it is unresolved.
Lead = tuple[str, str | None, tuple[str, ...], bool]

_GENERATED = re.compile(
    r"(?im)^(?:#|\"\"\").*(?:@generated|do not edit|(?:auto-?|automatically )generated (?:file|by))"
)
_TEST = re.compile(LANGUAGE.test_files)
_RUNS = re.compile(r"\A#!|\nif __name__\b|\bsys\.path\b")
_INIT = LANGUAGE.entry_files


def scan(path: str, text: str) -> Facts:
    imports, clauses = scan_imports(path, text)
    head = text[:300].lower()
    return Facts(
        tuple(imports),
        scan_comments(text),
        _package_signs(parent(path), imports),
        tuple(clause for clause in clauses if clause[1]) if path.endswith(_INIT) else None,
        ("generated" in head or "do not edit" in head) and bool(_GENERATED.search(head)),
    )


def _package_signs(folder: str, imports: list[Import]) -> tuple[str, ...]:
    """The keys that show a folder around the file, or one beside a file at the top, to be a package."""
    written = "\n" + "\n".join([site.module for site in imports])
    keys = [key for sign, key in _signs_around(folder) if sign in written]
    own = basename(folder)
    for site in imports if f"\n{own}" in written else ():
        top, _, rest = site.module.partition(".")
        if top and own in (top, ""):
            members = (rest.partition(".")[0],) if rest else site.names
            keys += (member_key(folder or top, name) for name in members)
    return tuple(keys)


@lru_cache(64)
def _signs_around(folder: str) -> list[tuple[str, str]]:
    parts = folder.split("/")
    return [("\n.", member_key(folder))] + [
        (f"\n{outer}.{inner}", member_key("/".join(parts[:end]), inner))
        for end, (outer, inner) in enumerate(pairwise(parts), 1)
    ]


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    folder, memo = parent(path), view.memo
    within = memo(modules.scope, folder, _may_be_script(view, path, facts.imports))
    links = []
    for site in facts.imports:
        written, names = site.module, site.names
        start = folder if written[0] == "." else within
        module, is_final = memo(_module, start, written)
        if is_final:
            links.append(Link(site, module[0], module[1], () if "*" in names else names, module[3]))
            continue
        for name, target, taken, is_missing in memo(_leads, start, written, names):
            links.append(Link(site, name, target, taken, is_missing))
    return tuple(links)


def _may_be_script(view: View, path: str, imports: tuple[Import, ...]) -> bool:
    """Is its own folder on the path? In a namespace package, only for a test or a file made to be run."""
    folder = parent(path)
    own = view.memo(home, folder)
    if folder and view.memo(is_package, folder) and own is not None:
        return False
    tops = {site.module.partition(".")[0] for site in imports}
    if own in (None, folder):
        return tops.isdisjoint({"", *folder.split("/"), basename(view.root)})
    is_in_question = "" not in tops and any(
        view.memo(modules.submodule, (folder,), top) for top in sorted(tops)
    )
    return is_in_question and bool(_TEST.search(basename(path)) or _RUNS.search(view.text(path) or ""))


def _module(view: View, start: str | modules.Scope, written: str) -> tuple[modules.Module, bool]:
    """The module, and whether the import leads there whatever names it takes, as most do.

    `start` is the folder of a relative import, or the scope of an absolute one.
    """
    if isinstance(start, str):
        module = modules.relative(view, start, written)
    else:
        module = modules.absolute(view, start, written)
    return module, not module.folders and bool(module.file or module.missing or modules.is_standard(written))


def _leads(view: View, start: str | modules.Scope, written: str, names: tuple[str, ...]) -> tuple[Lead, ...]:
    (name, file, folders, missing), is_final = view.memo(_module, start, written)
    if names == ("*",):
        names = ()
    if not (is_final or file or isinstance(start, str) or (folders and _holds_any(view, folders, names))):
        name, file, folders, _ = modules.by_evidence(view, name, names) or (name, file, folders, missing)
    if not folders or not names:
        return ((name, file, names, missing),)
    leads: list[Lead] = []
    attributes = []
    for each in names:
        if inner := view.memo(modules.submodule, folders, each):
            leads.append((f"{name}.{each}".lstrip("."), inner.file, (), False))
        else:
            attributes.append(each)
    if attributes:
        leads.append((name, file, tuple(attributes), file is None and isinstance(start, str)))
    return tuple(leads)


def _holds_any(view: View, folders: tuple[str, ...], names: tuple[str, ...]) -> bool:
    return not names or any(view.memo(modules.submodule, folders, name) for name in names)


def module_name(view: View, path: str) -> str:
    folder, _, file = path.rpartition("/")
    package, stem = view.memo(modules.package_name, folder), file.rpartition(".")[0]
    return package if stem == "__init__" and package else f"{package}.{stem}".lstrip(".")


def origin(view: View, path: str, name: str) -> str:
    return (path.endswith(_INIT) and view.memo(_origin, path, name)) or path


def _origin(view: View, path: str, name: str) -> str | None:
    """A search through the packages that pass the name on, which may form a cycle."""
    named: str | None = None
    waiting, seen = [(path, name, True)], set()
    while waiting:
        file, wanted, is_certain = step = waiting.pop()
        if step in seen:
            continue
        seen.add(step)
        named = file if is_certain else named
        if not file.endswith(_INIT):
            if is_certain or wanted in view.memo(modules.defined_names, file):
                return file
            continue
        explicit, starred = view.memo(_passed_on, file)
        if source := explicit.get(wanted):
            if not source[1]:
                return source[0]
            waiting = [(*source, True)]
        elif (starred or not is_certain) and wanted in view.memo(modules.defined_names, file):
            return file
        else:
            waiting += [(target, wanted, False) for target in starred]
    return named


def _passed_on(view: View, path: str) -> tuple[dict[str, tuple[str, str]], list[str]]:
    """What a package imports: each alias with its file and name there ("" for a module), and its stars."""
    explicit, starred = {}, []
    for alias, target, name in _bindings(view, path):
        if alias == "*":
            starred.append(target)
        elif target != path:
            explicit[alias] = target, name
    return explicit, starred


def _bindings(view: View, path: str) -> Iterator[tuple[str, str, str]]:
    folder = parent(path)
    for written, names, aliases in cast(tuple[Clause, ...], view.summary(path) or ()):
        start = folder if written[0] == "." else view.memo(modules.scope, folder, False)
        for name, alias in zip(names, aliases, strict=True):
            _, target, taken, _ = _leads(view, start, written, (name,))[0]
            if target:
                yield alias, target, name if taken else ""


def unit(view: View, path: str) -> str:
    return path[:-1] if path.endswith(".pyi") and view.is_file(path[:-1]) else path


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    from archline.languages.python.usage import hint_for

    return hint_for(text, links, exports=basename(path) in LANGUAGE.entry_files)
