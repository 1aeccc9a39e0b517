"""Properties of the inferred findings on random codebases."""

import random

import networkx as nx
import pytest

from archline.graph.codebase import Change
from archline.graph.imports import Kind, Role
from archline.languages.file_names import is_entry
from archline.rules.inferred import top_files
from archline.structure.order.sibling_graph import edges_by_folder
from tests.rules.graphs import DEFAULT_KINDS, checker_of, codebase_of, edit, reference_to

FOLDERS = ("", "web/", "b/", "b/c/", "b/utils/", "e/", "f/")
FILES = [folder + name for folder in FOLDERS for name in ("x.py", "y.py", "z.py", "__init__.py")]
KINDS = (Kind.RUNTIME,) * 5 + (Kind.DEFERRED, Kind.TYPE)


def random_edges(rng, files, count):
    return {tuple(rng.sample(files, 2)): rng.choice(KINDS) for _ in range(count)}


def random_codebase(rng):
    files = rng.sample(FILES, rng.randint(5, len(FILES)))
    roles = {path: rng.choice((Role.SOURCE,) * 12 + (Role.TEST, Role.GENERATED)) for path in files}
    return codebase_of(random_edges(rng, files, rng.randint(0, 70)), roles)


def file_edges_of(codebase):
    return sorted((source, target) for source, targets in codebase.edges.items() for target in targets)


def random_change(rng, codebase):
    file_edges, files, dice = file_edges_of(codebase), sorted(codebase.edges), rng.random()
    if dice < 0.5 or not file_edges:
        return edit(codebase, random_edges(rng, files, rng.choice((1, 1, 1, 3, 40))))
    if dice < 0.85:
        return edit(codebase, dict.fromkeys(rng.choices(file_edges, k=rng.choice((1, 1, 8)))))
    path, before = rng.choice(FILES), {}
    if path in files and len(files) > 3 and dice < 0.96:
        before = edit(
            codebase, dict.fromkeys(file_edge for file_edge in file_edges if path in file_edge)
        ).edges_before
        codebase.set_edges(path, None)
        del codebase.roles[path]
    else:
        codebase.set_edges(path, codebase.edges.get(path, {}))
        codebase.roles[path] = rng.choice((Role.SOURCE, Role.SOURCE, Role.TEST))
    return Change(frozenset({path}), before, reshaped=True)


def new_file_edges(checker):
    return {(path, b.target) for path in checker.flagged() for b in checker.violations(path) if not b.known}


@pytest.mark.parametrize("seed", range(60))
def test_updates_give_the_violations_of_a_fresh_checker(seed, monkeypatch):
    monkeypatch.setattr(top_files, "_LEAST_USED", 1 + seed % 3)
    rng = random.Random(seed)
    codebase = random_codebase(rng)
    reference = reference_to(codebase) if seed % 4 else None
    baselined = [
        file_edge
        for file_edge in [*file_edges_of(codebase), *random_edges(rng, FILES, 50)]
        if rng.random() < 0.1
    ]
    kinds = rng.choice((DEFAULT_KINDS, DEFAULT_KINDS, (), (Kind.RUNTIME,), tuple(Kind)))
    checker = checker_of(codebase, reference, baselined, kinds)
    shown = {path: checker.violations(path) for path in FILES}
    for _ in range(20):
        affected = checker.update(random_change(rng, codebase)) | checker.settle()
        shown |= {path: checker.violations(path) for path in affected}
        fresh = checker_of(codebase, reference, baselined, kinds)
        assert shown == {path: fresh.violations(path) for path in FILES}
        assert set(checker.flagged()) == {path for path in FILES if any(not b.known for b in shown[path])}
        for path, violations in shown.items():
            assert len({violation.target for violation in violations}) == len(violations)
            assert not violations or codebase.roles[path] != Role.TEST
            assert all(b in codebase.edges[a] for violation in violations for a, b in violation.chain)


@pytest.mark.parametrize("seed", range(40))
def test_deleting_imports_from_a_passing_codebase_makes_no_finding(seed):
    rng = random.Random(seed)
    codebase = random_codebase(rng)
    reference = reference_to(codebase) if seed % 2 else None
    edit(codebase, random_edges(rng, sorted(codebase.edges), 20))
    baselined = () if reference else new_file_edges(checker_of(codebase))
    checker = checker_of(codebase, reference, baselined)
    while blamed := new_file_edges(checker):
        assert reference, "the baseline should excuse everything"
        checker.update(edit(codebase, dict.fromkeys(blamed)))
    file_edges = file_edges_of(codebase)
    for file_edge in rng.sample(file_edges, len(file_edges)):
        checker.update(edit(codebase, {file_edge: None}))
        assert not new_file_edges(checker)


@pytest.mark.parametrize("seed", range(20))
def test_without_a_reference_the_violations_leave_every_folder_acyclic(seed):
    edges = random_edges(random.Random(seed), [path for path in FILES if not is_entry(path)], 80)
    blamed = new_file_edges(checker_of(codebase_of(edges)))
    rest = [
        file_edge for file_edge, kind in edges.items() if kind == Kind.RUNTIME and file_edge not in blamed
    ]
    assert all(
        nx.is_directed_acyclic_graph(nx.DiGraph(list(arcs))) for arcs in edges_by_folder(rest).values()
    )


def tangles_of(codebase):
    edges = [
        (a, b)
        for a, b in file_edges_of(codebase)
        if codebase.edges[a][b].kind == Kind.RUNTIME and not is_entry(a) and not is_entry(b)
    ]
    return [files for files in nx.strongly_connected_components(nx.DiGraph(edges)) if len(files) > 1]


@pytest.mark.parametrize("seed", range(100))
def test_a_change_fails_if_it_tangles_old_files_that_were_apart(seed):
    rng = random.Random(seed)
    old_files, added = FILES[:18], FILES[18:]
    codebase = codebase_of(random_edges(rng, old_files, rng.randint(15, 40)))
    reference, before = reference_to(codebase), tangles_of(codebase)
    for path in added:
        codebase.edges[path], codebase.roles[path] = {}, Role.SOURCE
    edit(codebase, dict.fromkeys(rng.sample(file_edges_of(codebase), 2)))
    edit(codebase, random_edges(rng, sorted(codebase.edges), rng.randint(1, 14)))
    checker = checker_of(codebase, reference, kinds=rng.choice((DEFAULT_KINDS, ())))
    found = [each for path in checker.flagged() for each in checker.violations(path) if not each.known]
    if not any(each.severity != "hint" for each in found):
        for files in tangles_of(codebase):
            assert any(files - set(added) <= tangle for tangle in before)
