import subprocess
import sys
from textwrap import dedent

import pytest

from archline.languages.python.rewriting import move_declarations
from archline.languages.rewriting import Refusal
from tests.refactoring.projects import sources_in, write_rewrite

OLD, NEW = "shop/old.py", "shop/new.py"


def block(text):
    return dedent(text).lstrip("\n")


def move(root, old, new=None, others=None, names="f", keep=False, destination=NEW):
    """Both files must then load, whichever comes first."""
    files = {"shop/__init__.py": "", OLD: block(old), **(others or {})}
    sources = sources_in(root, files if new is None else {**files, destination: block(new)})
    rewrite = move_declarations(sources, OLD, names.split(), destination, keep)
    write_rewrite(root, sources, rewrite)
    for path in (OLD, destination):
        run(root, f"import {path.removesuffix('.py').replace('/', '.')}")
    return rewrite


def run(root, code):
    done = subprocess.run([sys.executable, "-Bc", code], cwd=root, capture_output=True, text=True)
    assert not done.stderr


def test_a_declaration_takes_its_comments_imports_and_heading_along(tmp_path):
    old = '''
        #!/usr/bin/env python
        # Copyright Shop Ltd.
        """Pages."""

        from __future__ import annotations

        import json
        import logging
        import os
        from typing import TYPE_CHECKING, overload

        from shop.rows import Row

        if TYPE_CHECKING:
            from decimal import Decimal

        try:
            import fast_json
        except ImportError:
            fast_json = None

        logger = logging.getLogger(__name__)

        # How many fit.
        MOST = 3
        """Per page."""


        # Clips rows.
        @overload
        def f(rows: Decimal): ...
        def f(rows):  # Quickly.
            logger.info(Row)
            return (fast_json or json).dumps(rows[:MOST])
            # Never more.


        def page():
            return f(os.sep)
    '''
    others = {"shop/rows.py": "Row = 1\n", "shop/user.py": "from shop.old import f, page\n"}
    texts = move(tmp_path, old, others=others, names="f MOST").texts
    assert texts[NEW] == block('''
        # Copyright Shop Ltd.

        from __future__ import annotations

        import json
        import logging
        from typing import TYPE_CHECKING, overload

        from shop.rows import Row

        if TYPE_CHECKING:
            from decimal import Decimal

        try:
            import fast_json
        except ImportError:
            fast_json = None

        logger = logging.getLogger(__name__)

        # How many fit.
        MOST = 3
        """Per page."""


        # Clips rows.
        @overload
        def f(rows: Decimal): ...
        def f(rows):  # Quickly.
            logger.info(Row)
            return (fast_json or json).dumps(rows[:MOST])
            # Never more.
    ''')
    assert texts[OLD] == block('''
        #!/usr/bin/env python
        # Copyright Shop Ltd.
        """Pages."""

        from __future__ import annotations

        import os

        from shop.new import f


        def page():
            return f(os.sep)
    ''')
    assert texts["shop/user.py"] == "from shop.new import f\nfrom shop.old import page\n"
    run(tmp_path, "import shop.user; shop.user.page()")


def test_relative_imports_are_respelled_at_every_depth(tmp_path):
    old = "from . import a\n\n\ndef f():\n    from .b import B\n\n    return a.A + B\n"
    others = {"shop/a.py": "A = 1\n", "shop/b.py": "B = 2\n"}
    texts = move(tmp_path, old, others=others, destination="shop/deep/new.py").texts
    assert texts["shop/deep/new.py"] == old.replace("from .", "from ..")
    assert texts["shop/deep/__init__.py"] == texts[OLD] == ""
    run(tmp_path, "from shop.deep.new import f; assert f() == 3")


def test_code_goes_before_its_first_use_and_stops_importing_its_new_home(tmp_path):
    old = """
        import os

        from shop import new
        from shop.new import BASE as B


        def f():
            from shop.new import g

            return g and B + new.BASE + len(os.sep)
    """
    new = """
        import sys

        BASE = 1


        def g():
            from shop.old import f

            return f()


        TOTAL = g()
    """
    texts = move(tmp_path, old, new).texts
    assert texts[NEW] == block("""
        import os
        import sys

        BASE = 1


        def g():
            return f()


        def f():
            return g and BASE + BASE + len(os.sep)


        TOTAL = g()
    """)


def test_code_goes_before_the_main_block_and_shares_the_logger(tmp_path):
    log = "import logging\n\nlog = logging.getLogger(__name__)\n"
    main = '\n\nif __name__ == "__main__":\n    pass\n'
    function = "\n\ndef f():\n    log.info(1)\n"
    assert move(tmp_path, log + function, log + main).texts[NEW] == log + function + main


def test_an_import_for_types_is_made_to_run_when_the_moved_code_needs_it(tmp_path):
    new = "from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    from decimal import Context, Decimal\n"
    texts = move(tmp_path, "from decimal import Decimal\n\nf = Decimal(1)\n", new).texts
    assert texts[NEW] == (
        "from decimal import Decimal\nfrom typing import TYPE_CHECKING\n\n"
        "if TYPE_CHECKING:\n    from decimal import Context\n\nf = Decimal(1)\n"
    )


def test_annotations_stay_postponed_where_the_future_import_has_another_name(tmp_path):
    old = "from __future__ import annotations as _annotations\n\ndef f(a: f): ...\n"
    assert move(tmp_path, old).texts[NEW].startswith("from __future__ import annotations\n")


def test_a_hook_marker_is_no_reason_to_go_on_loading_a_file(tmp_path):
    others = {"shop/hooks.py": "hookimpl = staticmethod\n", "user.py": "from shop.old import f\n"}
    old = "from shop.hooks import hookimpl\nf = 1\n@hookimpl\ndef g(): ...\n"
    assert move(tmp_path, old, others=others).texts["user.py"] == "from shop.new import f\n"


def test_a_pytest_hook_stays_in_any_module(tmp_path):
    with pytest.raises(Refusal, match="looked for in this file"):
        move(tmp_path, "def pytest_configure(): ...\n", names="pytest_configure")


def test_a_future_import_goes_before_all_other_code(tmp_path):
    old = "from __future__ import annotations\n\nf: int = 1\n"
    texts = move(tmp_path, old, "__version__ = '1'\n\nimport os\n").texts
    assert (
        texts[NEW] == "from __future__ import annotations\n\n__version__ = '1'\n\nimport os\n\nf: int = 1\n"
    )


def test_what_only_annotations_need_makes_no_cycle(tmp_path):
    old = "class Page:\n    def show(self):\n        f(self)\n\n\ndef f(page: Page | None): ...\n"
    assert move(tmp_path, old).texts[NEW] == (
        "from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    from shop.old import Page\n\n\n"
        'def f(page: "Page | None"): ...\n'
    )


def test_a_name_that_exists_only_for_types_is_imported_only_for_them(tmp_path):
    old = "import typing\n\nif typing.TYPE_CHECKING:\n    Id = int\nA = 1\n\nf: 'Id' = A\n"
    assert "import A\n\nif TYPE_CHECKING:\n    from shop.old import Id\n" in move(tmp_path, old).texts[NEW]


def test_names_from_a_star_import_are_imported_by_name(tmp_path):
    texts = move(tmp_path, "from .a import *\n\nf = A\n", others={"shop/a.py": "A = 1\n"}).texts
    assert texts[NEW] == "from .a import A\n\nf = A\n"


def test_a_new_file_keeps_one_name_to_a_line_where_the_old_one_did(tmp_path):
    old = "from os import linesep\nfrom os import sep\n\nf = sep + linesep\n"
    assert move(tmp_path, old).texts[NEW] == old


def test_the_comment_over_a_group_stays_with_the_group(tmp_path):
    texts = move(tmp_path, "import os\n\n# Sizes.\nf = 1\ng = 2\n").texts
    assert (texts[OLD], texts[NEW]) == ("import os\n\n# Sizes.\ng = 2\n", "f = 1\n")


@pytest.mark.parametrize(
    ("new", "listing"),
    [
        (None, "__all__ = ('f',)\n"),
        ('__all__ = [\n    "a",\n    "z",\n]\n\na = z = 1\n', '    "a",\n    "f",\n'),
    ],
)
def test_all_stays_true_on_both_sides(tmp_path, new, listing):
    texts = move(tmp_path, "__all__ = ('f', 'g')\n\nf = 1\ng = 2\n", new).texts
    assert texts[OLD] == "__all__ = ('g',)\n\ng = 2\n" and listing in texts[NEW]


def test_public_names_can_stay_importable(tmp_path):
    texts = move(tmp_path, "f = 1\n_g = 2\nh = 3\n", names="f _g", keep=True).texts
    assert texts[OLD] == "from shop.new import f as f\n\nh = 3\n"


@pytest.mark.parametrize(
    ("path", "user"),
    [
        ("shop/user.py", "from shop import old\n\n\ndef get(name):\n    return getattr(old, name)\n"),
        (
            "shop/__init__.py",
            "LAZY = {'f': 'shop.old'}\n\n\ndef __getattr__(name):\n    raise AttributeError\n",
        ),
        (
            "shop/user.py",
            "import importlib\n\n\ndef get(name):\n    return importlib.import_module(name).f\n",
        ),
        ("shop/user.py", "import shop.old\n\nNAMES = shop.old.__dict__\n"),
        ("shop/user.py", "def get(a):\n    return getattr(__import__('shop.' + a), a)\n"),
    ],
)
def test_a_name_that_may_be_looked_up_stays_importable_and_is_listed(tmp_path, path, user):
    rewrite = move(tmp_path, "f = 1\n", others={path: user})
    assert rewrite.texts[OLD] == "from shop.new import f as f\n"
    assert {each.path for each in rewrite.mentions} == {path}


@pytest.mark.parametrize(
    ("old", "user"),
    [
        ("from os import sep\n", "from shop.old import sep\n"),
        ("from os import sep\n", "import shop.old\nshop.old.sep\n"),
        ("from os import sep\n", "from shop.old import *\nsep\n"),
        ("from os import sep  # noqa: F401\n", ""),
        ('""">>> sep"""\n'.replace(">>>", "\n>>>") + "from os import sep\n", ""),
    ],
)
def test_an_import_that_others_may_need_stays(tmp_path, old, user):
    assert move(tmp_path, f"{old}\nf = sep\n", others={"shop/user.py": user}).texts[OLD] == old


def test_the_only_import_of_a_file_that_has_an_effect_stays(tmp_path):
    others = {"shop/hooks.py": "import atexit\n\nA = 1\natexit.register(int)\n"}
    assert (
        move(tmp_path, "from .hooks import A\n\nf = A\n", others=others).texts[OLD]
        == "from .hooks import A\n"
    )


def test_a_patch_follows_the_only_code_that_it_can_mean(tmp_path):
    check = "from unittest import mock\nfrom shop.old import f\n\n"
    check += "with mock.patch('shop.old.getcwd', return_value=1):\n    assert f() == 1\n"
    move(tmp_path, "from os import getcwd\n\n\ndef f():\n    return getcwd()\n", others={"check.py": check})
    run(tmp_path, "import check")


def test_a_pattern_for_the_printed_name_of_a_class_is_listed(tmp_path):
    check = "OTHER = 1\nPATTERN = r'(shop\\.old\\.)?f'\n"
    mentions = move(tmp_path, "class f: ...\n", others={"check.py": check}).mentions
    assert [(each.path, each.line) for each in mentions] == [("check.py", 1)]


LOGGING = "import logging\n\nlog = logging.getLogger(__name__)\n"


def test_a_logger_that_is_asked_for_by_name_keeps_it(tmp_path):
    move(tmp_path, f"{LOGGING}f = log\n", others={"test_old.py": "def test(t): t.assertLogs('shop.old')\n"})
    run(tmp_path, "from shop.new import f; assert f.name == 'shop.old'")


def test_users_of_a_package_go_on_taking_from_it_what_it_still_offers(tmp_path):
    taking = "from shop import f\n"
    files = {
        "shop/__init__.py": "def f(): ...\ndef _g(): ...\ndef h():\n    import shop.inner\n",
        "shop/inner.py": taking,
        "outer.py": taking,
        "private.py": "from shop import _g\n",
        "patchable.py": f"def later():\n    {taking}",
    }
    sources = sources_in(tmp_path, files)
    rewrite = move_declarations(sources, "shop/__init__.py", ["f", "_g"], NEW, True)
    assert files.keys() - rewrite.texts.keys() == {"outer.py"}
    write_rewrite(tmp_path, sources, rewrite)
    run(tmp_path, "import outer, private, patchable, shop.inner; patchable.later()")


def test_a_logger_stays_importable_with_the_other_public_names(tmp_path):
    assert "log = logging" in move(tmp_path, f"{LOGGING}f = log\n", keep=True).texts[OLD]


SHARED = "from os import sep\ndef f(): return sep\ndef g(): return sep\n"
POSTPONED = "from __future__ import annotations\n"


@pytest.mark.parametrize(
    ("old", "new", "user", "reason"),
    [
        ("g = 1", None, "", "declares no `f`"),
        ("f, g = 1, 2", None, "", "must move together"),
        ("f = 1; g = 2", None, "", "several statements"),
        ("f = __name__", None, "", "cannot leave"),
        ("from pytest import hookimpl\n@hookimpl(trylast=True)\ndef f(): ...", None, "", "is a hook"),
        ("f = 1", "f = 2", "", "already has a `f`"),
        ("from os import open\nf = open", "g = open", "", "already uses another `open`"),
        ("f = open", "from os import open", "", "the builtin `open`"),
        ("from os import sep\nf = sep", "sep = 1", "", "has another `sep`"),
        ("import re\nf = re", "import re\ndel re", "", "deletes or assigns `re`"),
        ("f = 1", "from os import *", "", "star import from outside"),
        ("f = 1", "import sys\nsys.modules[__name__] = 1", "", "in its own place"),
        ("f = 1", "g = 1", "f = 2\nfrom shop.new import *", "has another `f`"),
        ("f = 1\ndef g():\n    global f\n    f = 2", None, "", "assigns `f`"),
        ("n = 1\ndef f(): return n\ndef g():\n    global n\n    n = 2", None, "", "assigned by a function"),
        ("f = 1", None, "from shop import old\nold.f = 2", "replaces `f`"),
        ("n = 1\ndef f(): return n\ndef g(): f()", None, "", "import each other"),
        ("import os\nif os.name:\n    def n(): ...\ndef f(): n()", None, "", "does not always have"),
        (f"{LOGGING}f = log", LOGGING, "assertLogs(\n    'shop.old')", "may name the logger"),
        ("def f(): int()", None, "filterwarnings(\n    'ignore', module='shop.old')", "filters the warnings"),
        ("def f(): int()", None, r"filterwarnings('ignore', module=r'shop\.old$')", "filters the warnings"),
        ("def f(): int()", None, "mark.filterwarnings('ignore::Warning:shop.old')", "filters the warnings"),
        (SHARED, None, "patch('shop.old.sep')", "replaces `sep`"),
        (SHARED, None, "from shop import old\npatch('shop.user.old.sep')", "replaces `sep`"),
        (
            "f = 1\nimport atexit\n@atexit.register\ndef g(): ...",
            None,
            "from shop.old import f",
            "Nothing would load",
        ),
        ("class f: ...", None, "m = walk('shop.old')\nc.__module__ == m.__name__", "may look for"),
        (SHARED, None, "from shop import old\npatch.object(old, 'sep')", "replaces `sep`"),
        (SHARED, None, "OLD = 'shop.old'\npatch(f'{OLD}.sep')", "replaces `sep`"),
        ("def f(): f()", None, "from shop import old\npatch(f'{old.__name__}.f')", "some of its users"),
        (
            f"{POSTPONED}def f(x: int): ...",
            "from dataclasses import fields\nclass A:\n    x: int\ndef g(a): fields(a)[0].type",
            "",
            "may be read at run time",
        ),
        ("def f(): f()\ndef g(): f()", None, "patch('shop.old.f')", "some of its users"),
        (f"{POSTPONED}def f(x: int): ...", "import typer\ndef g(x: int): ...", "", "may be read at run time"),
        (
            "from shop.new import B\nclass f(B): ...",
            "from shop.old import f\nx = f\nB = int",
            "",
            "before line",
        ),
        ("# coding: latin-1\nf = 'é'", "g = 1", "", "different encodings"),
    ],
)
def test_a_move_that_code_could_notice_is_refused(tmp_path, old, new, user, reason):
    with pytest.raises(Refusal, match=reason):
        move(tmp_path, f"{old}\n", new and f"{new}\n", {"shop/user.py": f"{user}\n"})


@pytest.mark.parametrize("others", [{"shop/new.abi3.so": ""}, {NEW: "import cython\n"}])
def test_a_compiled_module_is_left_alone(tmp_path, others):
    with pytest.raises(Refusal, match="is compiled"):
        move(tmp_path, "f = 1\n", others=others)


def test_a_name_with_several_spellings_stays(tmp_path):
    with pytest.raises(Refusal, match="several ways"):
        move(tmp_path, "\N{MICRO SIGN} = 1\n", names="\N{GREEK SMALL LETTER MU}")


def test_a_file_whose_names_are_not_utf8_is_left_alone(tmp_path):
    sources = sources_in(tmp_path, {OLD: b"# coding: latin-1\n\xe9 = 1\ndef f(): return \xe9\n"})
    with pytest.raises(Refusal, match="names that are not in UTF-8"):
        move_declarations(sources, OLD, ["f"], NEW, False)


@pytest.mark.skipif(sys.version_info < (3, 12), reason="The syntax is newer.")
def test_a_type_statement_can_still_be_evaluated(tmp_path):
    move(tmp_path, "class A: ...\ntype f = list[A]\n")
    run(tmp_path, "from shop.new import f; f.__value__")


def test_a_new_file_spells_the_flag_for_types_as_its_imports_allow(tmp_path):
    old = "import typing as t\n\nif t.TYPE_CHECKING:\n    import re\n\n\ndef f(a: 're.Match') -> t.Any: ...\n"
    assert move(tmp_path, old).texts[NEW] == old


def test_an_import_that_replaces_a_late_one_keeps_its_excuse(tmp_path):
    user = "A = 1\nfrom shop import old  # noqa: E402\n\nold.f\n"
    rewrite = move(tmp_path, "f = 1\n", others={"user.py": user})
    assert rewrite.texts["user.py"] == user.replace("old", "new")
