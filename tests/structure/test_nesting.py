"""A build's modules, and the children of folders that only group, are ordered outside their folders."""

import pytest

from archline import open_project
from archline.api.live_project import LiveProject
from archline.graph.build_modules import BuildModule
from archline.graph.imports import Kind
from archline.structure.order.module_order import module_order
from archline.structure.order.policy import Policy
from archline.structure.order.project_order import ProjectOrder
from tests.rules.graphs import checker_of, codebase_of, edit, reference_to
from tests.support import archline, commit, write


def imports(sources, targets, count):
    return {(sources.format(n), targets.format(n)): Kind.RUNTIME for n in range(count)}


def grouping(commands=8):
    """`core/` has both what `db/` builds on and the commands that build on `db/`."""
    return imports("db/m{}.py", "core/low/m{}.py", 20) | imports("core/jobs/m{}.py", "db/m{}.py", commands)


def order_of(edges, **policy):
    codebase = codebase_of(edges)
    return ProjectOrder.of_edges(codebase.edges, codebase.roles, Policy(**policy))


def test_a_child_leaves_its_folder_only_where_that_spares_many_imports():
    order = order_of(grouping())
    assert (order.nesting.lifted, list(order.upward_file_edges())) == ({"core/jobs/": ""}, [])
    assert order_of(grouping(commands=7)).nesting.lifted == {}


def test_a_child_stays_where_the_rest_of_its_folder_needs_it():
    assert order_of(grouping() | imports("core/low/m{}.py", "core/jobs/m{}.py", 3)).nesting.lifted == {}


def test_a_folder_stays_whole_where_the_blame_is_spread_over_many_children():
    edges = imports("db/m{}.py", "core/low/m{}.py", 80)
    for child in range(6):
        edges |= imports(f"core/jobs{child}/m{{}}.py", "db/m{}.py", 8)
    assert order_of(edges).nesting.lifted == {}


@pytest.mark.parametrize(("count", "lifted"), [(30, {}), (40, {"s/jobs/": ""})])
def test_a_child_stays_where_its_leaving_would_turn_two_others_round(count, lifted):
    edges = imports("a/m{}.py", "b/m{}.py", count) | imports("b/n{}.py", "a/n{}.py", 32)
    edges |= imports("a/m{}.py", "s/low/m{}.py", 30) | imports("s/jobs/m{}.py", "b/m{}.py", 12)
    assert order_of(edges | imports("s/jobs/m{}.py", "a/m{}.py", 8)).nesting.lifted == lifted


def test_accepting_imports_leaves_the_parting_alone():
    excused = frozenset({("core/jobs/m0.py", "db/m0.py")})
    assert order_of(grouping(), excused=excused).nesting.lifted == {"core/jobs/": ""}


def test_one_file_that_plugs_into_a_sibling_does_not_put_its_folder_above():
    plug_in = imports("auth/glue.py", "panel/m{}.py", 3)
    edges = plug_in | imports("panel/m{}.py", "auth/a.py", 3) | imports("panel/m{}.py", "auth/b.py", 2)
    assert set(order_of(edges).upward_file_edges()) == set(plug_in)


def test_warnings_keep_the_parting_of_the_reference():
    codebase = codebase_of(grouping())
    checker = checker_of(codebase, reference_to(codebase))
    checker.update(edit(codebase, {("core/jobs/m0.py", "db/m0.py"): None}))
    checker.update(edit(codebase, {("core/jobs/m1.py", "db/m9.py"): Kind.RUNTIME}))
    assert not checker.flagged()
    checker.update(edit(codebase, {("core/low/m15.py", "core/jobs/m2.py"): Kind.RUNTIME}))
    (violation,) = checker.violations("core/low/m15.py")
    assert violation.message.startswith("The rest of core/ is below core/jobs/: 7 imports go the other way")


def test_init_names_a_lifted_child_as_a_layer_and_the_code_keeps_the_rule(tmp_path):
    files = {path: "" for edge in grouping() for path in edge}
    files |= {source: f"import {target[:-3].replace('/', '.')}\n" for source, target in grouping()}
    write(tmp_path, files)
    assert open_project(tmp_path).snapshot().propose_rules()[0].layers == ("core/jobs", "db", "core")
    archline("init", tmp_path)
    assert not open_project(tmp_path).snapshot().check()


def module(folder, *needs, dev=()):
    return BuildModule(
        folder, folder, "", "", frozenset(needs), dev_dependencies=frozenset(dev), product_folder=folder
    )


def test_a_declared_dependency_outweighs_any_number_of_imports():
    modules = module_order([module("x/a", "y/b"), module("y/b", "x/c"), module("x/c")])
    back = imports("x/c/m{}.py", "x/a/m{}.py", 30)
    order = order_of(back | imports("x/a/m{}.py", "x/c/n.py", 1), modules=modules)
    assert set(order.upward_file_edges()) == set(back)


def test_modules_that_import_nothing_are_ordered_by_their_manifests():
    modules = module_order([module("x/a", "y/empty"), module("y/empty", "z/c"), module("z/c", dev=["x/a"])])
    order = order_of(imports("x/a/m.py", "x/a/n.py", 1) | imports("z/c/m.py", "z/c/n.py", 1), modules=modules)
    assert order.goes_up("", ("z/c/", "x/a/"))


def test_where_manifests_go_round_in_a_circle_the_imports_decide():
    modules = module_order([module("a", "b"), module("b", "a")])
    back = imports("a/m{}.py", "b/n.py", 1)
    order = order_of(back | imports("b/m{}.py", "a/m{}.py", 3), modules=modules)
    assert set(order.upward_file_edges()) == set(back)


def pom(name, *needs):
    needed = "".join(
        f"<dependency><groupId>g</groupId><artifactId>{n}</artifactId></dependency>" for n in needs
    )
    own = f"<groupId>g</groupId><artifactId>{name}</artifactId>"
    return f"<project>{own}<dependencies>{needed}</dependencies></project>"


MAVEN = {
    "build/pom.xml": "<project><modules><module>old/cli</module><module>new/core</module>"
    "<module>old/model</module></modules></project>",
    "build/old/cli/pom.xml": pom("cli", "core"),
    "build/old/cli/src/main/java/cli/Main.java": "package cli;\npublic class Main { core.Engine e; }\n",
    "build/new/core/pom.xml": pom("core", "model"),
    "build/new/core/src/main/java/core/Engine.java": "package core;\npublic class Engine { model.Item i; }\n",
    "build/old/model/pom.xml": pom("model"),
    "build/old/model/src/main/java/model/Item.java": "package model;\npublic class Item {}\n",
}


@pytest.mark.parametrize("opened", ["", "build"])
def test_folders_that_group_modules_do_not_tie_them_together(tmp_path, opened):
    commit(write(tmp_path, MAVEN))
    snapshot = open_project(tmp_path / opened).snapshot()
    levels = {file.path.rpartition("/")[2]: file.level for file in snapshot.layers().files}
    assert levels == {"Item.java": 1, "Engine.java": 2, "Main.java": 3}
    assert not snapshot.check()


def test_the_lens_is_told_of_a_change_to_a_manifest(tmp_path):
    commit(write(tmp_path, MAVEN))
    project = LiveProject(tmp_path, {})
    project.take_changes()
    write(tmp_path, {"build/old/cli/pom.xml": pom("cli")})
    project.refresh([tmp_path / "build/old/cli/pom.xml"])
    assert project.take_changes()[1].policy.modules.edges == (("build/new/core/", "build/old/model/"),)
