"""After any edits, a revised architecture is the one that a cold run finds."""

import pickle
import random

import pytest
from msgspec.structs import replace

from archline.api.analysis.analyser import Analyser
from archline.api.analysis.file_nodes import FileNode
from archline.api.analysis.graphs import LiveGraphs
from archline.api.analysis.options import AnalysisOptions
from archline.graph.imports import Edge, Kind, Role
from archline.report.lens_text import dependents_title, layer_title
from archline.settings.keys import LayerInference
from archline.structure.order.policy import Policy
from archline_server.differences import difference, patched

FOLDERS = ["", "app/", "app/core/", "app/core/io/", "app/web/", "app/web/forms/", "lib/", "lib/internal/a/"]
ROLES = [Role.SOURCE] * 12 + list(Role)


def random_targets(rng, source, paths):
    others = rng.sample([path for path in paths if path != source], rng.choice([0, 1, 2, 3, 12]))
    return {path: Edge(rng.choice([Kind.RUNTIME, *Kind]), rng.randint(1, 3)) for path in others}


def with_random_edges(rng, path, nodes):
    direct = random_targets(rng, path, sorted(nodes))
    followed = rng.choice([direct, direct, random_targets(rng, path, sorted(nodes))])
    return replace(nodes[path], direct=direct, through_reexports=followed)


def random_project(rng):
    names = ["__init__.py", "a.py", "a.pyi", "b.c", "b.h", "c.go", "rows.py", "utils.py", "views.py"]
    mains = {"a.pyi": "a.py", "b.h": "b.c"} if rng.random() < 0.7 else {}
    nodes = {
        folder + name: FileNode(rng.choice(ROLES), folder + mains.get(name, name), {}, {}, rng.random() < 0.1)
        for folder in FOLDERS
        for name in rng.sample(names, rng.randint(3, len(names)))
    }
    return {path: with_random_edges(rng, path, nodes) for path in nodes}


def random_changes(rng, nodes):
    path, step = rng.choice(sorted(nodes)), rng.random()
    if step < 0.05:
        return {path: replace(nodes[path], role=rng.choice(ROLES))}
    if step < 0.1:
        return {path: replace(nodes[path], is_marker=not nodes[path].is_marker)}
    if step < 0.15:
        return {(new := f"{rng.choice(FOLDERS)}new{len(nodes)}.py"): replace(nodes[path], main_file=new)}
    return {
        path: with_random_edges(rng, path, nodes) for path in rng.sample(sorted(nodes), rng.choice([1, 1, 3]))
    }


def lenses(architecture):
    positions = map(architecture.position, range(len(architecture.graph.nodes)))
    return [(layer_title(position), dependents_title(1, position)) for position in positions]


def but_for_clusters(architecture):
    """They alone depend on earlier edits."""
    return replace(architecture, subsystems=(), sizes={}, groups=(), special={}, isomorphic={})


@pytest.mark.parametrize("seed", range(10))
def test_the_lenses_are_right_at_once_and_the_rest_with_its_details(seed):
    rng = random.Random(seed)
    nodes, graphs, analyser = random_project(rng), LiveGraphs(), Analyser()
    excused = frozenset(
        (path, target) for path in nodes for target in nodes[path].direct if rng.random() < 0.1
    )
    options = AnalysisOptions(
        inference=LayerInference(method="structure" if seed else "rules"),
        policy=Policy(excused=excused if seed % 2 else frozenset()),
    )
    received = sent = found = analyser.analyse(graphs.update(nodes), options)
    for _ in range(25):
        changes = random_changes(rng, nodes)
        nodes |= changes
        found, details = analyser.revise(found, live := graphs.update(changes), options)
        cold_graphs = LiveGraphs().update(nodes)
        cold = Analyser().analyse(cold_graphs, options)
        assert vars(live) == vars(cold_graphs)
        assert lenses(found) == lenses(cold)
        assert (found.layering, found.ranking) == (cold.layering, cold.ranking)
        if rng.random() < 0.5:  # Or else the next edit comes first.
            for detail in details:
                found = detail(found)
            assert but_for_clusters(found) == but_for_clusters(cold)
        received, sent = patched(received, pickle.loads(pickle.dumps(difference(sent, found)))), found
        assert received == found
