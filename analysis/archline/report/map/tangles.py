"""The tangles that a map lists: files that can all reach each other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from archline.graph.algorithms import components
from archline.graph.imports import Kind
from archline.languages.file_names import has_harmless_cycles


def tangles_of(paths: Sequence[str], imports: Iterable[tuple[int, int, int]]) -> list[list[int]]:
    """The nodes of each, the largest first, from each import's source, target and kind.

    As for `archline fix`, a deferred import ties two files together, and one for types does not.
    """
    targets: defaultdict[int, list[int]] = defaultdict(list)
    for source, target, kind in imports:
        if kind != Kind.TYPE:
            targets[source].append(target)
    tying = {node: own for node, own in targets.items() if not has_harmless_cycles(paths[node])}
    found = (sorted(each) for each in components(tying, lambda node: tying.get(node, ())) if len(each) > 1)
    return sorted(found, key=lambda tangle: (-len(tangle), tangle))
