"""Gives a subsystem to the files that are set aside, which take no part in the search for subsystems."""

from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.graph.paths import ancestors, basename
from archline.languages.registry import LANGUAGES

_VENDORED_FOLDERS = frozenset(name for language in LANGUAGES for name in language.vendored_folders)
_PACKAGE_MARKERS = frozenset(name for language in LANGUAGES for name in language.package_markers)


def aside_subsystems(graph: Graph) -> dict[int, str]:
    """Each is in the largest folder that holds no product, and a library in `deps` is in its own.

    A file that lies among the product's, as a tool's settings do, is known by its role.
    """
    aside = graph.set_aside()
    if not aside:
        return {}
    shaping = zip(graph.nodes, graph.product_only().roles, strict=True)
    product = (path for path, role in shaping if role != Role.TEST and basename(path) not in _PACKAGE_MARKERS)
    shared = {"", *(folder for path in product for folder in ancestors(path))}
    subsystems = {}
    for node in aside:
        own = [folder for folder in ancestors(graph.nodes[node]) if folder not in shared]
        if len(own) > 1 and basename(own[-1]) in _VENDORED_FOLDERS:
            own.pop()
        subsystems[node] = own[-1] if own else Role(graph.roles[node]).name.lower()
    return subsystems
