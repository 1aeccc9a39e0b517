"""Has a baseline remember which files and folders were ordered apart from the folder that holds them.

That depends on the numbers of imports. Were it forgotten, deleting some could bring findings on others.
"""

from collections.abc import Container, Iterable, Mapping

from archline.rules.baseline.file_format import PARTED, BaselineEntry
from archline.structure.order.sibling_graph import folders_above


def parting_entries(lifted: Mapping[str, str]) -> set[BaselineEntry]:
    """Each says how many folders up a sibling is ordered, which holds wherever the baseline lies."""
    return {
        BaselineEntry(name.removesuffix("/"), "", PARTED, str(list(folders_above(name)).index(folder)))
        for name, folder in lifted.items()
    }


def lifted_by(entries: Iterable[BaselineEntry], files: Container[str]) -> dict[str, str]:
    """For each sibling that the entries name, the outer folder in which it is ordered."""
    lifted = {}
    for entry in sorted(each for each in entries if each.code == PARTED):
        name = entry.source if entry.source in files else f"{entry.source}/"
        outer = {str(steps): folder for steps, folder in enumerate(folders_above(name)) if steps}
        if entry.contract in outer:
            lifted[name] = outer[entry.contract]
    return lifted
