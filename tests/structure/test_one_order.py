"""The layers, the findings, the map, `diff`, `init` and `cuts` agree on which way is up."""

import random
from functools import partial
from itertools import permutations

import pytest

from archline import open_project
from archline.api.analysis.analyser import Analyser
from archline.api.analysis.graphs import AnalysisGraphs
from archline.api.analysis.options import AnalysisOptions
from archline.api.live_project import LiveProject
from archline.api.queries.init import propose
from archline.graph.build_modules import BuildModule
from archline.graph.codebase import Reference
from archline.graph.imports import Kind, Role
from archline.graph.indexed import from_edges, from_rows
from archline.graph.paths import ancestors
from archline.report.map.marked_imports import against_order
from archline.rules.inferred.checker import InferredChecker
from archline.structure.cuts import untangle
from archline.structure.difference import DiffSide, difference
from archline.structure.layers.nested import structure_layers
from archline.structure.order import parting
from archline.structure.order.live_order import LiveOrder
from archline.structure.order.module_order import module_order
from archline.structure.order.policy import Policy
from archline.structure.order.project_order import ProjectOrder
from archline.structure.order.sibling_graph import edges_by_folder, has_entry_file
from tests.rules.graphs import codebase_of, codes_on_adding, edit, reference_to
from tests.support import archline, commit, write

FOLDERS = ("", "web/", "b/", "b/c/", "b/utils/", "e/", "f/", "g/", "include/")
NAMES = (
    ("x.py", "y.py", "z.py", "__init__.py"),
    ("x.ts", "main.ts", "z.ts", "index.ts"),
    ("X.java", "Y.java", "Z.java"),
    ("x.c", "x.h", "y.c", "y.h"),
)
KINDS = (Kind.RUNTIME,) * 3 + (Kind.DEFERRED, Kind.TYPE)
ROLES = (Role.SOURCE,) * 15 + (Role.TEST, Role.GENERATED, Role.VENDORED)
BINDING_KINDS = (Policy().kinds,) * 3 + (frozenset({Kind.RUNTIME}), frozenset(Kind))
seeds = pytest.mark.parametrize("seed", range(60))


@pytest.fixture(autouse=True)
def part_readily(request, monkeypatch):
    """The random projects are too small to reach the real threshold."""
    if "seed" in request.fixturenames:
        monkeypatch.setattr(parting, "_LEAST_SPARED", 2)


def random_modules(rng):
    folders = rng.sample(["web", "b", "b/c", "b/utils", "e", "f", "nothing"], 4)
    return [
        BuildModule(
            folder, folder, "", "", frozenset(rng.sample(folders, rng.randint(0, 2))), product_folder=folder
        )
        for folder in folders
    ]


class Case:
    """A random project in one language, with a random policy."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        files = [folder + name for folder in FOLDERS for name in NAMES[seed % len(NAMES)]]
        self.files = files = sorted(rng.sample(files, rng.randint(8, len(files))))
        self.edges = {tuple(rng.sample(files, 2)): rng.choice(KINDS) for _ in range(rng.randint(10, 110))}
        self.codebase = codebase_of(self.edges, {path: rng.choice(ROLES) for path in files})
        self.codebase.modules = {path: path for path in files}
        excused = frozenset(edge for edge in self.edges if seed % 3 == 0 and rng.random() < 0.15)
        modules = random_modules(rng) if seed % 5 == 0 else ()
        self.policy = Policy(rng.choice(BINDING_KINDS), excused, module_order(modules))
        sources = [path for path in files if path.endswith(".c")]
        self.companions = {path: rng.choice(sources) for path in files if sources and path.endswith(".h")}
        self.graph = from_edges(self.codebase.edges, self.codebase.roles)
        self.order = ProjectOrder.of_graph(self.graph, self.policy, self.companions)
        self.layering = structure_layers(self.order)
        self.height = dict(zip(self.graph.nodes, self.layering.height, strict=True))

    def blamed(self, reference=None):
        """By `check`, whether as new or as known, less the excused edges."""
        checker = InferredChecker(self.codebase, reference, self.policy)
        roles = self.codebase.roles
        # A cycle through a generated or vendored file is found apart from the order.
        found = {
            (path, each.target)
            for path in self.files
            for each in checker.violations(path)
            if each.code == "upward-import"
            or all(roles[file] == Role.SOURCE for step in each.chain for file in step)
        }
        return found - self.policy.excused


@seeds
def test_check_blames_the_upward_edges_of_the_order_and_they_go_up_the_heights(seed):
    case = Case(seed)
    upward = set(case.order.upward_file_edges())
    assert case.blamed() == case.blamed(reference_to(case.codebase)) == upward
    assert all(case.height[source] < case.height[target] for source, target in upward)
    assert set(case.layering.level) - {None} == set(range(1, case.layering.levels + 1))


@seeds
def test_a_new_import_that_is_called_upward_goes_up_the_order_of_the_reference(seed):
    case = Case(seed)
    order = ProjectOrder.of_graph(case.graph, case.policy)
    checker = InferredChecker(case.codebase, reference_to(case.codebase), case.policy)
    for edge in case.rng.sample(list(permutations(case.files, 2)), 50):
        if edge not in case.edges and "upward-import" in codes_on_adding(checker, case.codebase, edge):
            assert order.goes_up(*order.nesting.fork(*edge))


@seeds
def test_the_map_marks_what_check_blames(seed):
    case = Case(seed)
    graph = case.graph
    architecture = Analyser().analyse(
        AnalysisGraphs(graph, case.companions), AnalysisOptions(policy=case.policy)
    )
    assert architecture.layering == case.layering
    marked = against_order(architecture, zip(graph.sources, graph.targets, graph.kinds, strict=True))
    assert {(graph.nodes[source], graph.nodes[target]) for source, target in marked} == case.blamed()


def test_the_map_marks_nothing_where_the_finding_is_disabled():
    graph = from_rows([("a.py", "b.py", 1, Kind.RUNTIME), ("b.py", "a.py", 1, Kind.RUNTIME)])
    edges = list(zip(graph.sources, graph.targets, graph.kinds, strict=True))
    for blames_upward in (True, False):
        architecture = Analyser().analyse(
            AnalysisGraphs(graph, {}), AnalysisOptions(blames_upward=blames_upward)
        )
        assert bool(against_order(architecture, edges)) == blames_upward


@seeds
def test_an_order_that_follows_changes_is_the_same_as_a_fresh_one(seed):
    case, live = Case(seed), LiveOrder()
    for step in range(8):
        graph = from_edges(case.codebase.edges, case.codebase.roles)
        arguments = graph, case.policy if step < 6 else Policy(frozenset()), case.companions
        order, fresh = live.update(*arguments), ProjectOrder.of_graph(*arguments)
        assert all(order.graph(folder) == fresh.graph(folder) for folder in FOLDERS)
        assert structure_layers(order) == structure_layers(fresh)
        edges = [case.rng.choice(sorted(case.edges)), tuple(case.rng.sample(case.files, 2))]
        edit(case.codebase, {edge: case.rng.choice((*KINDS, None, None)) for edge in edges})


@pytest.mark.parametrize("seed", [seed for seed in range(80) if "x.c" not in NAMES[seed % len(NAMES)]])
def test_the_exceptions_of_init_go_up_the_order_and_no_blamed_import_goes_down_its_layers(seed):
    case = Case(seed)
    for rule in propose(case.codebase, case.order):
        folder = rule.containers[0].removeprefix("./")
        depth = {part: at for at, row in enumerate(rule.layers) for part in row.split(" : ")}
        scores = case.order.folder(folder).scores

        def part(path, folder=folder, depth=depth):
            name = path.removeprefix("./").removeprefix(folder).partition(".")[0].removesuffix("/")
            return next((each for each in (name, *ancestors(name)) if each in depth), name)

        part_scores = {
            name.removeprefix(folder).partition(".")[0].rstrip("/"): scores[name] for name in scores
        }
        for line in rule.ignore:
            source, target = (part(end.lstrip("=")) for end in line.split(" -> "))
            assert part_scores.get(source, -2) <= part_scores.get(target, -2)
        for source, target in case.blamed():
            if (
                case.order.nesting.fork(source, target)[0] == folder
                and case.edges[source, target].label in rule.kinds
            ):
                assert depth[part(source)] >= depth[part(target)]


@seeds
def test_diff_lists_no_cycle_that_check_calls_harmless(seed):
    case = Case(seed)
    roles = {path: role for path, role in case.codebase.roles.items() if role != Role.TEST}
    later = {edge: kind for edge, kind in case.edges.items() if roles.keys() >= set(edge)}
    for new in case.rng.sample(sorted(later), min(len(later), 8)):
        earlier = {edge: kind for edge, kind in later.items() if edge != new}
        sides = (DiffSide(edges, dict.fromkeys(roles, "all"), {}, roles) for edges in (earlier, later))
        listed = difference(*sides, {}, case.graph).new_cycles.edges
        before = codebase_of(earlier, roles)
        checker = InferredChecker(codebase_of(later, roles), Reference(before, {}, before.edges), Policy())
        only_cycles = InferredChecker(codebase_of(later, roles), reference_to(before), Policy(frozenset()))
        assert listed == len(only_cycles.flagged()) <= len(checker.flagged())


@seeds
def test_of_equally_few_cuts_those_that_go_up_the_order_are_taken(seed):
    case = Case(seed)
    graph = edges_by_folder(case.edges).get("b/", {})
    graph = {edge: behind for edge, behind in graph.items() if not has_entry_file(edge)}
    goes_up = partial(case.order.goes_up, "b/")

    def cost(cut):
        return sum(len(graph[edge]) for edge in cut), sum(len(graph[e]) for e in cut if not goes_up(e))

    rankings = permutations({sibling for edge in graph for sibling in edge})
    best = min(
        cost([(a, b) for a, b in graph if ranking.index(a) > ranking.index(b)]) for ranking in rankings
    )
    assert cost(untangle(graph, case.edges, goes_up).cuts) == best


def test_cuts_follows_the_order_in_a_tangle_too_large_to_try_every_subset():
    ring = [(f"{n}.py", f"{(n + 1) % 12}.py") for n in range(12)]
    for upward in ring:
        found = untangle({edge: [edge] for edge in ring}, dict.fromkeys(ring, Kind.RUNTIME), upward.__eq__)
        assert (list(found.cuts), found.exact) == ([upward], True)


def heights(folder):
    return {file.path: file.height for file in open_project(folder).snapshot().layers().files}


def test_many_type_only_imports_do_not_outweigh_a_few_at_runtime(tmp_path):
    typed = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import bb.m{}\n"
    files = {f"aa/m{n}.py": typed.format(n) for n in range(16)}
    files |= {f"bb/m{n}.py": f"import aa.m{n}\n" * (n < 2) for n in range(16)}
    commit(write(tmp_path, files))
    found = heights(tmp_path)
    assert found["aa/m5.py"] < found["bb/m5.py"]
    (finding,) = open_project(tmp_path, "HEAD").with_overlay({"aa/m5.py": "import bb.m9\n"}).check()
    assert finding.message.startswith("aa/ is below bb/")

    write(tmp_path, {"archline.toml": '[inference]\nkinds = ["runtime", "deferred", "type"]\n'})
    found = heights(tmp_path)
    assert found["aa/m5.py"] > found["bb/m5.py"]


def test_type_only_imports_order_what_nothing_else_does():
    edges = {("a/x.py", "b/x.py"): Kind.TYPE, ("b/x.py", "c/x.py"): Kind.RUNTIME}
    codebase = codebase_of(edges)
    assert structure_layers(ProjectOrder.of_edges(codebase.edges, codebase.roles, Policy())).level == (
        3,
        2,
        1,
    )


CLOSE_CALL = {
    "a/x.py": "import b.x\n",
    "a/y.py": "import b.y\n",
    "b/x.py": "",
    "b/y.py": "",
    "b/z.py": "import a.x\n",
}
EXCUSE = "  # archline: ignore[upward-import] for now\n"


def test_an_excused_import_is_out_of_the_layers_as_it_is_out_of_the_warnings(tmp_path):
    assert heights(write(tmp_path, CLOSE_CALL))["a/x.py"] > heights(tmp_path)["b/x.py"]
    write(tmp_path, {"a/x.py": f"import b.x{EXCUSE}", "a/y.py": f"import b.y{EXCUSE}"})
    assert heights(tmp_path)["a/x.py"] < heights(tmp_path)["b/x.py"]


def test_the_lens_is_told_of_a_new_ignore_comment(tmp_path):
    commit(write(tmp_path, CLOSE_CALL))
    project = LiveProject(tmp_path, {})
    project.take_changes()
    project.edit(tmp_path / "a/x.py", "import b.x\n\n")
    assert project.take_changes()[1] is None
    project.edit(tmp_path / "a/x.py", f"import b.x{EXCUSE}")
    assert project.take_changes()[1].policy.excused == {("a/x.py", "b/x.py")}


def test_cuts_says_so_where_the_fewest_imports_are_not_the_ones_that_check_blames(tmp_path):
    files = {f"common/m{n}.py": "import maths.basics\n" for n in range(3)}
    write(tmp_path, files | {"maths/basics.py": "", "maths/ranges.py": "import common.m0\n"})
    snapshot = open_project(tmp_path).snapshot()
    assert {finding.path for finding in snapshot.check()} == set(files)
    assert snapshot.propose_rules()[0].layers == ("maths", "common")
    assert "The inferred order has maths/ above common/" in archline("cuts", tmp_path).stdout
