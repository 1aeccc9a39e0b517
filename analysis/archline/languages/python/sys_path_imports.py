"""Recognises an import that is probably of the project's own code, though no known root leads to it.

Such a module is found through `PYTHONPATH`, or a computed edit of `sys.path`. The import is unresolved.
"""

import re

from archline.graph.paths import basename, parent
from archline.languages.protocol import Facts, View
from archline.languages.python import resolution
from archline.languages.python.source_roots import is_package

_INIT = "__init__.py"
_PATH_EDIT = re.compile(
    r"sys(?:\.path(?:\.(?:insert|append|extend)\b|\[[^]]*\] *=| *\+?=[^=])| as | import [\w, ]*\bpath\b)"
)


def may_edit_path(text: str) -> bool:
    """Under another name, any use of `sys.path` may be an edit."""
    return bool(_PATH_EDIT.search(text)) or "addsitedir(" in text


def namesakes(view: View, name: str, names: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """The files that could give an absolute import what it asks for, each with the root that it needs."""
    top = name.partition(".")[0]
    if resolution.is_standard(top) or not (view.has_folder_named(top) or view.named(f"{top}.py")):
        return ()
    path = name.replace(".", "/")
    found = [
        (file, root)
        for file, root in _modules_at(view, path)
        if not names or "." in name or basename(file) == _INIT or view.memo(_may_define, file, names[0])
    ]
    return (*found, *(each for member in names[:1] for each in _modules_at(view, f"{path}/{member}")))


def is_own(
    view: View, importer: str, facts: Facts, name: str, candidates: tuple[tuple[str, str], ...]
) -> bool:
    """A package's folder is a root only for a file that adds it. A listed distribution comes first."""
    # This spares reading the file again, which nearly always shows nothing.
    can_add = not {"sys", "site"}.isdisjoint([site.module for site in facts.imports])
    roots = (root for file, root in candidates if file != importer)
    if not any(
        not _is_in_package(view, root) or (can_add and view.memo(_may_add, importer, root)) for root in roots
    ):
        return False
    from archline.languages.python.requirements import is_required

    return not is_required(view.text, parent(importer), name)


def _modules_at(view: View, path: str) -> list[tuple[str, str]]:
    above, _, stem = path.rpartition("/")
    files = view.memo(_by_folder_name, stem).get(basename(above), ())
    return [
        (file, f"/{file}".removesuffix(end).lstrip("/"))
        for file in files
        for end in (f"/{path}.py", f"/{path}/{_INIT}")
        if f"/{file}".endswith(end)
    ]


def _by_folder_name(view: View, stem: str) -> dict[str, list[str]]:
    """The modules of this name, by the name of the folder that they are in, and all of them under ""."""
    files, packages = view.named(f"{stem}.py"), view.memo(_package_files).get(stem, ())
    by_name = {"": [*files, *packages]}
    for depth, paths in ((2, files), (3, packages)):
        for path in paths:
            if folder_name := f"/{path}".split("/")[-depth]:
                by_name.setdefault(folder_name, []).append(path)
    return by_name


def _package_files(view: View) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    for file in view.named(_INIT):
        by_name.setdefault(basename(parent(file)), []).append(file)
    return by_name


def _may_define(view: View, file: str, name: str) -> bool:
    return name == "*" or name in view.memo(resolution.defined_names, file)


def _is_in_package(view: View, folder: str) -> bool:
    return view.memo(is_package, folder) or (bool(folder) and _is_in_package(view, parent(folder)))


def _may_add(view: View, path: str, folder: str) -> bool:
    """Does the file edit `sys.path`, and stand in the folder or have its name in a string?"""
    text = view.text(path) or ""
    if not may_edit_path(text):
        return False
    return folder == parent(path) or bool(re.search(rf"""["'/]{re.escape(basename(folder))}/?["']""", text))
