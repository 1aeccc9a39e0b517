"""Follows the imports that reach their targets by an edit of `sys.path`, or through a renamed folder."""

from collections.abc import Iterable

from msgspec.structs import replace

from archline.graph.imports import Import, Kind, Link
from archline.graph.paths import ancestors, join
from archline.languages.protocol import View
from archline.languages.python import resolution
from archline.languages.python.import_targets import ImportTarget, targets_in, targets_of
from archline.languages.python.resolution import SearchScope
from archline.languages.python.site_forms import AddedFolders, Form
from archline.languages.python.sys_path_imports import may_edit_path

_RUN_FIRST = ("conftest.py", "__init__.py")  # Before any file at or below their folder.


def by_edits(view: View, site: Import, within: SearchScope, added: AddedFolders) -> list[Link]:
    """Nothing if the added folders make no difference."""
    roots = tuple(dict.fromkeys((*added.front, *within.roots, *added.back)))
    ordinary = view.memo(targets_of, within, site.module, site.names)
    edited = view.memo(targets_of, replace(within, roots=roots), site.module, site.names)
    is_own = any(target or is_missing for _, target, _, is_missing in edited)
    return _links(site, edited) if is_own and edited != ordinary else []


def by_earlier_edits(
    view: View, path: str, site: Import, within: SearchScope, earlier: Iterable[Link]
) -> list[Link]:
    """For an import that leads nowhere else, try the edits of the files that have surely run by then."""
    above = (join(folder, name) for folder in ancestors(path) for name in _RUN_FIRST)
    imported = (link.target for link in earlier if link.target and link.site.kind is Kind.RUNTIME)
    found = [view.memo(_added_by, each) for each in (*above, *imported) if view.is_file(each)]
    folders = tuple(each for added in found for each in (*added.front, *added.back))
    return by_edits(view, site, within, AddedFolders(back=folders)) if folders else []


def by_renaming(view: View, site: Import) -> list[Link]:
    module = view.memo(resolution.in_renamed_folder, site.module)
    if module is None:
        return []
    return _links(site, targets_in(view, module, () if "*" in site.names else site.names, is_sure=False))


def _links(site: Import, targets: Iterable[ImportTarget]) -> list[Link]:
    detour = replace(site, extra=Form.DETOUR)
    return [Link(detour, *target) for target in targets]


def _added_by(view: View, path: str) -> AddedFolders:
    text = view.text(path) or ""
    if not may_edit_path(text):
        return AddedFolders()
    from archline.languages.python.sys_path_edits import added_by_line

    return [AddedFolders(), *added_by_line(path, text).values()][-1]
