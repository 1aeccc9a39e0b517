"""The shortest chains of imports between two files or folders, and the names that users give those."""

import os
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import islice, pairwise
from pathlib import Path

from msgspec import Struct

from archline.api.project import Project
from archline.errors import ArchlineError, did_you_mean
from archline.graph.codebase import Codebase
from archline.graph.imports import Kind
from archline.graph.paths import basename, is_within


class ImportStep(Struct, frozen=True):
    source: str
    target: str
    line: int
    kind: str


def files_named(project: Project, name: str) -> list[str]:
    """A path from the working folder or from the root, a module, or the end of just one path."""
    codebase = project.codebase
    file = Path(name).resolve()
    inside = [file.relative_to(project.root)] if file.is_relative_to(project.root) else []
    for path in map(Path.as_posix, (*inside, Path(os.path.normpath(name)))):
        if path in project.workspace.skipped:
            raise ArchlineError(f"{path} was skipped, as it {project.workspace.skipped[path]}")
        if found := [file for file in codebase.edges if is_within(file, "" if path == "." else path)]:
            return sorted(found)
    for found in (
        [file for file, module in codebase.modules.items() if module == name],
        [file for file in codebase.edges if file.endswith(f"/{name}")],
    ):
        if len(found) == 1:
            return found
        if found:
            raise ArchlineError(
                f"{name!r} could be any of {len(found)} files, such as {' or '.join(sorted(found)[:3])}"
            )
    nearest = get_close_matches(basename(name), set(map(basename, codebase.edges)), n=1, cutoff=0.8)
    namesakes = sorted(file for file in codebase.edges if basename(file) in nearest)
    hint = did_you_mean(name, namesakes, 3)
    if namesakes and not hint:
        hint = f" Did you mean {' or '.join(map(repr, namesakes[:3]))}?"
    hint = hint or did_you_mean(name, [*codebase.edges, *codebase.modules.values()], 3)
    raise ArchlineError(f"no analysed file is called {name!r}.{hint}")


def shortest_chains(
    codebase: Codebase, starts: Collection[str], ends: Collection[str], kinds: Collection[Kind], most: int
) -> tuple[list[list[ImportStep]], int]:
    """The first few chains, and the number of all that are as short."""
    ways = dict.fromkeys(ends, 1)
    onward: dict[str, list[str]] = {}
    ring, wanted = set(ends), set(starts).difference(ends)
    while ring and wanted.isdisjoint(ring):
        found: dict[str, list[str]] = {}
        for target in sorted(ring):
            for source in codebase.importers.get(target, ()):
                if source not in ways and codebase.edges[source][target].kind in kinds:
                    found.setdefault(source, []).append(target)
        ways |= {source: sum(ways[target] for target in targets) for source, targets in found.items()}
        onward |= found
        ring = set(found)
    firsts = sorted(ring & wanted)
    chains = (_file_edges(codebase, files) for files in _walks(firsts, onward))
    return list(islice(chains, most)), sum(ways[first] for first in firsts)


def _walks(firsts: list[str], onward: dict[str, list[str]]) -> Iterator[list[str]]:
    waiting = [[first] for first in reversed(firsts)]
    while waiting:
        files = waiting.pop()
        if files[-1] not in onward:
            yield files
        waiting += [[*files, target] for target in reversed(onward.get(files[-1], ()))]


def _file_edges(codebase: Codebase, files: list[str]) -> list[ImportStep]:
    file_edges = []
    for source, target in pairwise(files):
        site = max((link.site for link in codebase.links_between(source, target)), key=lambda site: site.kind)
        file_edges.append(ImportStep(source, target, site.line + 1, site.kind.label))
    return file_edges
