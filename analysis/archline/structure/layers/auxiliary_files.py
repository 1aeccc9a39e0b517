"""Places the auxiliary files, which no order holds."""

from collections import defaultdict
from collections.abc import Mapping

from archline.graph.imports import PRODUCT, Role
from archline.graph.paths import ancestors, parent

_JUST_ABOVE = 1e-9


def place_auxiliary(roles: Mapping[str, int], levels: dict[str, int], heights: dict[str, float]) -> None:
    """Put each just above the product that it serves: that of the nearest folder that holds any."""
    auxiliary = [path for path, role in roles.items() if role == Role.AUXILIARY]
    if not auxiliary:
        return
    wanted = {above for folder in set(map(parent, auxiliary)) for above in (folder, *ancestors(folder))}
    by_folder = defaultdict(list)
    for path in heights:
        if roles[path] in PRODUCT:
            by_folder[parent(path)].append(path)
    tops = defaultdict(list)
    for folder, paths in by_folder.items():
        top = max(paths, key=heights.__getitem__)
        for above in wanted.intersection((folder, *ancestors(folder))):
            tops[above].append(top)
    highest = {folder: max(paths, key=heights.__getitem__) for folder, paths in tops.items()}
    for path in auxiliary:
        if served := next((highest[folder] for folder in ancestors(path) if folder in highest), None):
            levels[path], heights[path] = levels[served], heights[served] + _JUST_ABOVE
