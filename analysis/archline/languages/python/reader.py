"""The reader of Python."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import cast

from msgspec.structs import replace

from archline.graph.imports import Import, Link
from archline.graph.paths import basename, parent
from archline.languages.comment_places import HASH, file_comments, line_comments
from archline.languages.generated import PYTHON_OPENING, has_banner
from archline.languages.protocol import COMPUTED, Facts, Insertion, View
from archline.languages.python import detours, resolution, sys_path_imports
from archline.languages.python.import_targets import module_fields, targets_of
from archline.languages.python.roles_and_suffixes import CYTHON, LANGUAGE, NOTEBOOK
from archline.languages.python.scanner import ImportClause, merged, scan_comments, scan_imports
from archline.languages.python.site_forms import AddedFolders, Form
from archline.languages.python.source_roots import import_root, is_package, member_key

_TEST = re.compile(LANGUAGE.test_files)
_RUNS = re.compile(r"\A#!|\nif __name__\b|\bsys\.path\b")
_IMPORTS_SYS = re.compile(r"\n(?:sys|site|os)\b")  # People write `os.sys.path` too.
_INIT = LANGUAGE.entry_files


def scan(path: str, text: str) -> Facts:
    if path.endswith(NOTEBOOK):
        from archline.languages.python.notebooks import scan_notebook

        return scan_notebook(path, text, _scan_code)
    return _scan_code(path, text)


def _scan_code(path: str, text: str) -> Facts:
    """Few files need more than their import statements read, so each further step is loaded on demand."""
    if path.endswith(CYTHON):
        from archline.languages.python.cython import scan_cython

        imports, clauses = scan_cython(path, text)
    else:
        imports, clauses = scan_imports(path, text)
    written = "\n" + "\n".join([site.module for site in imports])
    keys = _package_evidence(parent(path), imports, written)
    if "django" in written or "get_model(" in text or _may_relate_models(path, text):
        from archline.languages.python.django_strings import scan_strings

        named, labels = scan_strings(path, text, written, clauses)
        imports, keys = merged(imports, named), keys + labels
    if ("settings" in path or "conf" in path) and "MODEL" in text:
        from archline.languages.python.django_strings import setting_keys

        keys += setting_keys(text)
    if "\ncython.cimports" in written:
        from archline.languages.python.cython import with_cimports

        imports = with_cimports(imports)
    if "\nsys" in written and "sys.modules" in text:
        from archline.languages.python.import_calls import scan_lookups

        imports = merged(imports, scan_lookups(text))
    if _IMPORTS_SYS.search(written) and sys_path_imports.may_edit_path(text):
        from archline.languages.python.sys_path_edits import with_added_folders

        imports = with_added_folders(path, text, imports)
    return Facts(
        tuple(imports),
        scan_comments(text),
        keys,
        tuple(clause for clause in clauses if clause[1]) if path.endswith(_INIT) else None,
        has_banner(text, PYTHON_OPENING),
    )


def _may_relate_models(path: str, text: str) -> bool:
    return "models" in path and ("on_delete" in text or "ManyToManyField" in text)


def _package_evidence(folder: str, imports: list[Import], written: str) -> tuple[str, ...]:
    """The `member_key`s that this file's imports provide, as evidence of namespace packages.

    They speak of the folders around the file. For a file at the top, they speak of the folders beside it.
    `written` has the module of each import after a line end.
    """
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
    links: list[Link] = []
    for site in facts.imports:
        if site.extra and (special := _special_links(view, path, site, within)) is not None:
            links += special
            continue
        written, names = site.module, site.names
        if written == COMPUTED:
            links.append(Link(site, written, None, unresolved=True))
            continue
        start = folder if written[0] == "." else within
        name, file, folders, is_missing, is_final = memo(module_fields, start, written)
        if is_final:
            links.append(Link(site, name, file, () if "*" in names else names, is_missing))
            continue
        for name, target, taken, is_missing in memo(targets_of, start, written, names):
            if not (target or is_missing or folders):
                if renamed := detours.by_renaming(view, site):
                    links += renamed
                    break
                if found := memo(sys_path_imports.namesakes, written, names):
                    if inherited := detours.by_earlier_edits(view, path, site, within, links):
                        links += inherited
                        break
                    is_missing = sys_path_imports.is_own(view, path, facts, written, found)
            links.append(Link(site, name, target, taken, is_missing))
        if names == ("*",) and file and folders:
            links += _star_links(view, site, name, file, folders)
    return tuple(links)


def _star_links(
    view: View, site: Import, package: str, init: str, folders: tuple[str, ...]
) -> Iterator[Link]:
    """Python loads a listed submodule only if the package has no attribute of its name yet."""
    from archline.languages.python.star_imports import listed_submodules

    for name, file in view.memo(listed_submodules, init, folders):
        if not (file and view.memo(_is_bound, init, name, file)):
            module = f"{package}.{name}".lstrip(".") if file else COMPUTED
            # Each is an import of its own, which other tools' rules do not see.
            yield Link(
                replace(site, module=module, names=(), is_call=True), module, file, unresolved=not file
            )


def _is_bound(view: View, init: str, name: str, submodule: str) -> bool:
    return name in view.memo(resolution.defined_names, init) or any(
        alias == name or target == submodule for alias, target, _ in _bindings(view, init)
    )


def _special_links(view: View, path: str, site: Import, within: resolution.SearchScope) -> list[Link] | None:
    """None if the import turns out to be an ordinary one."""
    if isinstance(site.extra, AddedFolders):
        return detours.by_edits(view, site, within, site.extra) or None
    if site.extra is Form.LOADED:
        # Any other name asks whether a library is in use, or is one that the program has made up.
        name, file, *_ = view.memo(module_fields, within, site.module)
        return [Link(site, name, file)] if file else []
    if site.extra is Form.MODEL:
        from archline.languages.python.django_models import model_links

        return model_links(view, path, site)
    from archline.languages.python import named_files

    find = named_files.cimport_links if site.extra is Form.CIMPORT else named_files.file_links
    return find(view, path, site, within)


def _may_be_script(view: View, path: str, imports: tuple[Import, ...]) -> bool:
    """Is the file's own folder on `sys.path`? In a namespace package, only for a test or a runnable file."""
    if path.endswith(NOTEBOOK):
        return True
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


def module_name(view: View, path: str) -> str:
    return path if path.endswith(NOTEBOOK) else resolution.module_name(view, path)


def origin(view: View, path: str, name: str) -> str:
    return view.memo(_origin, path, name) or path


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
            _, target, taken, _ = targets_of(view, start, written, (name,))[0]
            if target:
                yield alias, target, name if taken else ""


def unit(view: View, path: str) -> str:
    if not path.endswith((".pyi", ".pxd")):
        return path
    return next(filter(view.is_file, (f"{path[:-4]}.py", f"{path[:-4]}.pyx")), path)


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    from archline.languages.python.cut_hints import hint_for

    if path.endswith(NOTEBOOK):
        return None
    return hint_for(text, links, exports=basename(path) in LANGUAGE.entry_files)


def comment_places(path: str, lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    if path.endswith(NOTEBOOK):
        from archline.languages.python.notebooks import comments_after

        return comments_after(lines, site, words)
    return line_comments(HASH, lines, site, words) if site else file_comments(HASH, lines, words)
