"""Which new imports are blamed, and in what words."""

import pytest

from archline.graph.imports import Kind, Role
from tests.rules.graphs import DEFAULT_KINDS, checker_of, codebase_of, edit, reference_to

SHOP = "web/a.py>cart/a.py web/b.py>cart/a.py cart/a.py>db/a.py cart/b.py>db/b.py"


def parsed(text):
    """`a>b` is a runtime edge, `a~b` a deferred one, `a:b` one for types, and `a!b` one removed."""
    kinds = {">": Kind.RUNTIME, "~": Kind.DEFERRED, ":": Kind.TYPE, "!": None}
    return {tuple(w.split(sign)): kind for w in text.split() for sign, kind in kinds.items() if sign in w}


def violations(before, change, roles=None, known=False, kinds=DEFAULT_KINDS):
    files = {path: Role.SOURCE for file_edge in parsed(change) for path in file_edge}
    codebase = codebase_of(parsed(before), files | (roles or {}))
    checker = checker_of(codebase, reference_to(codebase), kinds=kinds)
    checker.prepare()
    checker.update(edit(codebase, parsed(change)))
    return [b for path in sorted(codebase.edges) for b in checker.violations(path) if b.known == known]


def test_an_upward_import_gives_its_evidence_and_a_joined_chain():
    (found,) = violations(SHOP, "db/a.py>web/b.py")
    assert found.code == "upward-import"
    assert found.message == "db/ is below web/: 2 imports go the other way, through cart/."
    assert found.chain == (("web/b.py", "cart/a.py"), ("cart/a.py", "db/a.py"))


def test_the_chain_starts_at_the_imported_file_among_many():
    (found,) = violations(" ".join(f"web/{n}.py>db/a.py" for n in range(200)), "db/a.py>web/77.py")
    assert found.chain == (("web/77.py", "db/a.py"),)


@pytest.mark.parametrize(
    ("before", "change"),
    [
        pytest.param(SHOP, "web/a.py>db/a.py", id="downward"),
        pytest.param(SHOP, "db/a.py:web/a.py", id="for types"),
        pytest.param(SHOP, "db/a.py>fresh/a.py web/a.py>fresh/a.py", id="a new folder"),
        pytest.param("a/x.py>b/x.py", "a/x.py!b/x.py b/x.py>a/x.py", id="turned round"),
        pytest.param("a/x.py~b/x.py", "b/x.py>a/x.py", id="against a deferred import"),
        pytest.param("p/a.py>p/b.py", "p/b.py~p/a.py", id="a cycle of files, deferred"),
        pytest.param("p/plugins/a.py>p/hub.py", "p/hub.py~p/plugins/a.py", id="a registry, deferred"),
        pytest.param(f"{SHOP} web/a.py>ids/a.py", "db/a.py>ids/a.py", id="a folder that imports nothing"),
        pytest.param(f"{SHOP} x/a.py>db/a.py web/a.py>clock.py", "db/a.py>clock.py", id="a utility"),
        pytest.param("p/__init__.py>p/a.py", "p/a.py>p/__init__.py", id="from its package"),
        pytest.param("p/q/a.ts>p/index.ts", "p/index.ts>p/q/a.ts", id="a re-export"),
        pytest.param("p/A.java>p/B.java", "p/B.java>p/A.java", id="a harmless cycle"),
        pytest.param("a/1>b/1 a/2>b/1 a/3>b/1 b/2>a/4 b/3>a/5", "b/4>a/6", id="a near tie"),
    ],
)
def test_good_imports_pass(before, change):
    assert violations(before, change) == []


@pytest.mark.parametrize("role", [Role.TEST, Role.GENERATED, Role.VENDORED])
def test_only_sources_are_blamed(role):
    assert violations(SHOP, "db/c.py>web/a.py", {"db/c.py": role}) == []


def test_a_cycle_of_files_is_blamed_on_the_import_that_closes_it():
    (found,) = violations("a.py>b.py b.py>c.py", "c.py>a.py")
    assert (found.code, found.source) == ("import-cycle", "c.py")
    assert found.message == "This import closes a cycle: a.py imports this file, through b.py."


def test_cycles_are_found_when_nothing_can_be_upward():
    assert [found.code for found in violations(SHOP, "db/a.py>web/a.py", kinds=())] == ["import-cycle"]


def test_a_cycle_with_a_new_folder_is_cut_on_its_weaker_side():
    (found,) = violations(SHOP, "new/a.py>db/a.py new/b.py>db/b.py db/c.py>new/c.py")
    assert found.source == "db/c.py"


def test_a_folder_that_many_build_on_is_below_an_unrelated_one_that_none_does():
    (found,) = violations(f"{SHOP} jobs/a.py>mail/a.py", "db/a.py>jobs/a.py")
    assert found.message.endswith("2 nearby files and folders build on the first and none on the second.")


def test_old_violations_are_known_and_a_settled_exception_may_be_repeated():
    before = " ".join([*(f"a/{n}>b/{n}" for n in range(20)), *(f"b/u{n}>a/errors" for n in range(3))])
    assert [found.source for found in violations(before, "", known=True)] == ["b/u0", "b/u1", "b/u2"]
    other, repeated = violations(before, "b/v>a/errors b/v>a/0")
    assert other.severity != "hint" == repeated.severity
    assert repeated.message == "a/errors may belong lower: 3 files of b/ already import it."


def test_a_near_tie_is_not_worded_as_settled():
    found = violations("a/1>b/1 a/2>b/2 a/3>b/3 b/4>a/4 b/5>a/5", "", known=True)
    assert {violation.message for violation in found} == {
        "b/ and a/ depend on each other: 2 imports go this way, and 3 the other."
    }


def test_more_new_imports_do_not_make_a_settled_order_a_tie():
    found = violations(SHOP, "db/a.py>cart/a.py db/b.py>cart/b.py")
    assert {violation.message for violation in found} == {"db/ is below cart/: 2 imports go the other way."}
    (found,) = violations(f"{SHOP} db/c.py~cart/c.py", "db/a.py>cart/a.py")
    assert found.message.endswith("against 1 this way until now (all deferred).")


def test_a_deferred_import_between_folders_can_point_up():
    assert [found.code for found in violations(SHOP, "db/a.py~web/a.py")] == ["upward-import"]


def test_hooks_in_a_vendored_library_do_not_put_it_above_the_project():
    hooks = "deps/a.c>src/a.h deps/b.c>src/b.h"
    assert violations(hooks, "src/c.c>deps/a.h")
    assert not violations(hooks, "src/c.c>deps/a.h", dict.fromkeys(("deps/a.c", "deps/b.c"), Role.VENDORED))
