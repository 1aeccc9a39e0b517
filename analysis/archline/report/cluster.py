"""What `archline cluster` prints."""

from collections import Counter
from collections.abc import Iterator

from archline.api.results import Clusters
from archline.report.listing import WIDTH, filled, first_lines, first_rows, largest_parts, section
from archline.report.terminal_text import aligned, counted
from archline.structure.clustering.subsystems.special import LIBRARY, OMNIPRESENT

_MOST_CLUSTERS = 60
_MOST_LINES = 3
_MOST_TORN = 8


def clusters_text(found: Clusters, in_full: bool) -> str:
    """The clusters from the largest down, each with what it holds, and then the special files."""
    sizes = Counter(found.clusters.values())
    tests: Counter[str] = Counter()
    if found.groups is not None:
        # As on a lens and on the map, tests count towards a subsystem's size only if it has nothing else.
        product = Counter(name for path, name in found.clusters.items() if path not in found.tests)
        tests = Counter({name: sizes[name] - size for name, size in product.items()})
        sizes -= tests
    noun, score = ("cluster", f", MQ {found.mq:.4f}") if found.groups is None else ("subsystem", "")
    files = counted(sizes.total(), "file") + f" and {counted(tests.total(), 'test')}" * (tests.total() > 0)
    lines = [f"{files} in {counted(len(sizes), noun)}{score}"]
    if not sizes:
        return lines[0]
    details, whole = (
        [*_table(found, sizes, tests, noun, full), *_special_lines(found, full)] for full in (in_full, True)
    )
    return "\n".join([*lines, "", *details, *([] if details == whole else ["", "--all shows everything."])])


def _table(
    found: Clusters, sizes: Counter[str], tests: Counter[str], noun: str, in_full: bool
) -> Iterator[str]:
    aside = Counter(found.clusters[path] for path in found.set_aside if found.groups is not None)
    ranked = sorted(sizes, key=lambda name: (aside[name] == sizes[name], -sizes[name], name))
    shown = ranked if in_full else ranked[:_MOST_CLUSTERS]
    rows = [["files", noun], *([f"{sizes[name]:,}", name] for name in shown)]
    if tests.total():
        for row, count in zip(rows, ["tests", *(f"{tests[name]:,}" for name in shown)], strict=True):
            row.insert(1, count)
    # An MQ cluster has the name of one of its files, which says nothing that the list does not.
    title, *heads = aligned(
        (row[:1] if found.groups is None else row for row in rows), right=range(len(rows[0]) - 1)
    )
    indent = max(map(len, [title, *heads])) + 2
    parts = largest_parts(found.clusters)
    yield f"{title:{indent}}holds"
    for head, name in zip(heads, shown, strict=True):
        for at, names in enumerate(filled(parts[name], WIDTH - indent, None if in_full else _MOST_LINES)):
            yield f"{'' if at else head:{indent}}{names}"
    if rest := ranked[len(shown) :]:
        files = sum(sizes[name] for name in rest)
        yield f"and {counted(len(rest), f'more {noun}')}, with {counted(files, 'file')}"


def _special_lines(found: Clusters, in_full: bool) -> Iterator[str]:
    titles = {
        OMNIPRESENT: "Omnipresent files, tied to far more files than most",
        LIBRARY: "Libraries, which many import and which import none of the project",
    }
    for kind, title in titles.items():
        paths = Counter(path for path, its_kind in found.special.items() if its_kind == kind)
        yield from section(title, filled(paths, WIDTH - 2, None if in_full else _MOST_LINES))
    isomorphic = list(found.isomorphic.items())
    rows = [
        (path, " | ".join(first_lines(clusters, None if in_full else 2))) for path, clusters in isomorphic
    ]
    lines = first_rows(rows, None if in_full else _MOST_TORN)
    yield from section("Isomorphic files, tied equally to several clusters", lines)
