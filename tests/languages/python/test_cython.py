"""Cython's files, with their cimports and includes."""

from tests.rules.projects import check
from tests.support import edges, open_workspace, write

WAVES = """
    === waves/__init__.py
    from ._fast import *
    === waves/_fast.pyx
    cimport cython, waves.grid
    from libc.math cimport sin
    from . cimport types
    from waves.grid cimport (Grid,  # The cimport of a class.
        Cell)
    from vendored cimport thing
    include "parts/sums.pxi"
    cdef class Wave:
        import waves.early
    cpdef unsigned int scale(double x) except -1:
        import waves.late
    '''
    include "no.pxi"
    '''
    === waves/_fast.pyi
    === waves/grid.pyx
    === waves/grid.pxd
    from waves.types cimport real
    === waves/types.pxd
    from waves.grid cimport Grid
    === waves/parts/sums.pxi
    include "made_by_the_build.pxi"
    from waves.lost cimport x
    === waves/early.py
    === waves/late.py
    import waves.grid
    === include/vendored.pxd
    === run.py
    from waves import Wave, scale
"""


def test_an_import_leads_to_the_source_and_a_cimport_to_the_declarations(tmp_path):
    found = edges(write(tmp_path, WAVES))
    loaded = (
        "waves/grid.pxd",
        "waves/types.pxd",
        "include/vendored.pxd",
        "waves/parts/sums.pxi",
        "waves/early.py",
    )
    assert {edge[1:] for edge in found if edge[0] == "waves/_fast.pyx"} == {
        *((target, "runtime") for target in loaded),
        ("waves/late.py", "deferred"),
    }
    assert ("waves/late.py", "waves/grid.pyx", "runtime") in found


def test_only_what_is_the_project_s_own_is_a_gap(tmp_path):
    links = open_workspace(write(tmp_path, WAVES)).codebase.links
    gaps = [link.module for each in links.values() for link in each if link.unresolved]
    assert gaps == ["made_by_the_build.pxi", "waves.lost"]


def test_names_are_followed_to_the_source_which_its_declarations_go_with(tmp_path):
    followed = open_workspace(write(tmp_path, WAVES)).resolver.followed
    assert set(followed("run.py")[0]) == {"waves/_fast.pyx"}
    assert [followed(f"waves/{name}")[1] for name in ("grid.pxd", "_fast.pyi")] == [
        "waves/grid.pyx",
        "waves/_fast.pyx",
    ]


def test_declarations_may_cimport_each_other_and_a_compiled_module_may_bind_any_name(tmp_path):
    assert not check(tmp_path, WAVES)


def test_import_linter_takes_a_compiled_module_for_a_name_in_its_package(tmp_path):
    files = """
        === .importlinter
        [importlinter]
        root_package = shop
        [importlinter:contract:1]
        name = apart
        type = forbidden
        source_modules = shop.web
        forbidden_modules = shop.db
        === shop/__init__.py
        === shop/db/__init__.py
        === shop/db/fast.pyx
        === shop/db/rows.py
        === shop/web/__init__.py
        === shop/web/compiled.py
        from shop.db import fast  # expect: forbidden-import
        === shop/web/unread.pyx
        import shop.db.rows
        === shop/web/by_string.py
        from django.urls import include
        include("shop.db.rows")
        === shop/web/by_edit.py
        import sys
        sys.path.append("../db")
        import rows
    """
    check(tmp_path, files)


def test_plain_python_can_cimport(tmp_path):
    files = {"k/__init__.py": "", "k/b.pxd": "", "k/a.py": "from cython.cimports.k.b import f\n"}
    assert edges(write(tmp_path, files)) == {("k/a.py", "k/b.pxd", "runtime")}
