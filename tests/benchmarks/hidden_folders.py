"""Hides the folders of real projects, and scores the subsystems that are then found against the true ones.

The truth is what people drew, or else the folders that are subsystems while they can be seen.
"""

import re
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple
from zlib import crc32

from archline import read_snapshot
from archline.graph.imports import Role
from archline.graph.indexed import Graph, from_rows
from archline.graph.paths import ancestors, basename, parent
from archline.settings.keys import SpecialFiles
from archline.structure.clustering.subsystems.assign import SubsystemFolders
from archline.structure.clustering.subsystems.full_or_incremental import find_subsystems
from archline.structure.clustering.subsystems.node_names import logical_path, stands_for_folder
from archline.structure.clustering.subsystems.special import Degrees
from archline.structure.similarity import compare
from tests.benchmarks.reclustering import edited
from tests.benchmarks.subsystems import scores

EDITS, LINES_PER_EDIT = 10, 20

# Package declarations and include guards, which spell out a file's folder.
FOLDER_LINE = re.compile(r"^(?:package [\w.]+;|#\s*(?:ifndef|define|endif)\W+\w+_H\w*\W*)$", re.MULTILINE)


class FlatProject(NamedTuple):
    graph: Graph
    texts: dict[str, str]
    truth: dict[str, str]


def without_folders(text, imports, folders):
    """The text less its imports, and less all else that spells a folder's path."""
    lines = text.split("\n")
    for site in imports:
        lines[site.line : site.end_line + 1] = [""] * (site.end_line + 1 - site.line)
    return folders.sub(" ", FOLDER_LINE.sub("", "\n".join(lines)))


def true_folders(graph):
    """For each file, the folder that is its subsystem, before any folder is divided."""
    of_folder = SubsystemFolders(graph, Degrees(graph), SpecialFiles(), seed=0).of_folder
    folders = {path: parent(logical_path(path, dotted=False)) for path in graph.nodes}
    return {path: of_folder[folder] for path, folder in folders.items() if folder in of_folder}


def flat_project(folder):
    """The imports are resolved first. Then the labelled sources move to one folder, but for entry files."""
    state = read_snapshot(folder / "source").state
    graph, labels = state.graphs.files, folder / "truth.tsv"
    if labels.exists():
        truth = dict(line.split("\t") for line in labels.read_text(encoding="utf-8-sig").splitlines())
    else:
        truth = true_folders(graph)
    kept = [
        path
        for path, role in zip(graph.nodes, graph.roles, strict=True)
        if path in truth and role != Role.TEST and not stands_for_folder(logical_path(path, dotted=False))
    ]
    # A number tells files of one name apart. It follows no order that would give the folders away.
    moved, seen = {}, Counter()
    for path in sorted(kept, key=lambda path: crc32(path.encode())):
        stem, _, suffix = basename(path).partition(".")
        moved[path] = f"{stem}{seen[basename(path)] or ''}.{suffix}"
        seen[basename(path)] += 1
    rows = ((moved[a], moved[b], *rest) for a, b, *rest in graph.rows() if a in moved and b in moved)
    pairs = {tuple(above.split("/")[-2:]) for path in kept for above in ancestors(path) if "/" in above}
    folders = re.compile(
        "|".join(r"[./]".join(map(re.escape, pair)) + r"\b" for pair in sorted(pairs)) or "$^"
    )
    texts = {
        new: without_folders(state.workspace.text(path), imports_of(state, path), folders)
        for path, new in moved.items()
    }
    return FlatProject(
        from_rows(rows, moved.values()), texts, {new: truth[old] for old, new in moved.items()}
    )


def imports_of(state, path):
    """Those of other projects stay in the text, as they tell nothing of this one's folders."""
    return [link.site for link in state.codebase.links[path] if link.target or link.unresolved]


def with_edit(project, subsystems, random):
    """An import comes with some lines of the imported file, or goes with some lines of the importing one."""
    graph, texts = edited(project.graph, subsystems, random), dict(project.texts)
    before, after = ({row[:2] for row in each.rows()} for each in (project.graph, graph))
    for source, target in before ^ after:
        is_new = (source, target) in after
        lines = texts[target if is_new else source].split("\n")
        start = random.randrange(len(lines))
        end = start + LINES_PER_EDIT
        texts[source] = "\n".join(
            [texts[source], *lines[start:end]] if is_new else lines[:start] + lines[end:]
        )
    return FlatProject(graph, texts, project.truth)


def clustered(project, previous=None):
    return find_subsystems(project.graph, SpecialFiles(), previous=previous, text_of=project.texts.get)


def reshuffled(one, other):
    """MoJo's moves and joins from one clustering to the other, for each 100 files."""
    a, b = (dict(zip(found.graph.nodes, found.subsystems, strict=True)) for found in (one, other))
    return 100 * compare(a, b).similarity.mojo / len(a)


def measured(project, trials):
    first, bare = clustered(project), find_subsystems(project.graph, SpecialFiles())
    afresh, live = [], []
    for trial in range(trials):
        random, now = Random(trial), project
        for _ in range(EDITS):
            now = with_edit(now, first.subsystems, random)
        afresh.append(reshuffled(first, clustered(now)))
        live.append(reshuffled(first, clustered(now, first)))
    return {
        "files": len(project.truth),
        "true parts": len(set(project.truth.values())),
        "parts": len(set(first.subsystems)),
        **dict(zip(("MoJoFM", "ARI"), scores(project.graph, first.subsystems, project.truth), strict=True)),
        **dict(
            zip(
                ("bare MoJoFM", "bare ARI"),
                scores(project.graph, bare.subsystems, project.truth),
                strict=True,
            )
        ),
        "% afresh": mean(afresh),
        "% live": mean(live),
    }


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path, help="each holds source/, and may hold truth.tsv")
    parser.add_argument("--trials", type=int, default=3, help="how often to make ten edits")
    arguments = parser.parse_args()
    rows = {folder.name: measured(flat_project(folder), arguments.trials) for folder in arguments.projects}
    titles = list(next(iter(rows.values())))
    rows["mean"] = {title: mean(row[title] for row in rows.values()) for title in titles}
    print(" " * 12, *(f"{title:>11}" for title in titles))
    for name, row in rows.items():
        print(f"{name:12}", *(f"{value:11.1f}" for value in row.values()))


if __name__ == "__main__":
    main()
