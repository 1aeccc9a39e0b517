import subprocess
import sys

import pytest

from archline.languages.python.rewriting.file_moves import move_files
from archline.languages.python.rewriting.repointing.in_project import repoint
from archline.languages.rewriting import Refusal
from tests.refactoring.projects import sources_in, write_rewrite

BANK = {
    "bank/__init__.py": "",
    "bank/core/__init__.py": "BASE = 2\n",
    "bank/core/rates.py": "def rate():\n    return 1\n\n\nclass Rate:\n    pass\n",
    "bank/core/money.py": "ONE = 1\n",
    "bank/tools/__init__.py": "",
}
RATES, EXCHANGE = "bank/core/rates.py", "bank/tools/exchange.py"


def run(root, code):
    done = subprocess.run([sys.executable, "-Bc", code], cwd=root, capture_output=True, text=True)
    assert not done.stderr


def move(root, files, old=RATES, new=EXCHANGE):
    sources = sources_in(root, files)
    inside = {path: new + path[len(old) :] for path in files if path.startswith(f"{old}/")}
    rewrite = move_files(sources, inside or {old: new}, {old: new} if inside else {})
    write_rewrite(root, sources, rewrite)
    return rewrite


def lines(text):
    return text.replace(" | ", "\n").replace(" |", "\n") + "\n"


USERS = {
    "name": ("from bank.core.rates import rate as r", "from bank.tools.exchange import rate as r"),
    "star": ("from bank.core.rates import * | rate()", "from bank.tools.exchange import * | rate()"),
    "relative": ("from .core.rates import rate", "from .tools.exchange import rate"),
    "module": (
        "from bank.core import rates | rates.rate()",
        "from bank.tools import exchange | exchange.rate()",
    ),
    "alias": ("import bank.core.rates as r | r.rate()", "import bank.tools.exchange as r | r.rate()"),
    "one of two": (
        "from .core import money, rates as r",
        "from .core import money | from .tools import exchange as r",
    ),
    "name in use": (
        "from bank.core import rates | def f(exchange): rates.rate()",
        "from bank.tools import exchange as rates | def f(exchange): rates.rate()",
    ),
    "shadowed": (
        "from bank.core import rates | def f(rates): rates.x | [rates for rates in rates.Rate.mro()]",
        "from bank.tools import exchange | def f(rates): rates.x | [rates for rates in exchange.Rate.mro()]",
    ),
    "class body": (
        "from bank.core import rates | class A: rates = rates.rate()",
        "from bank.tools import exchange | class A: rates = exchange.rate()",
    ),
    "exported": (
        "from bank.core import rates | __all__ = ['rates']",
        "from bank.tools import exchange as rates | __all__ = ['rates']",
    ),
    "optional": (
        "try: from bank.core import rates | except ImportError: rates = None",
        "try: from bank.tools import exchange as rates | except ImportError: rates = None",
    ),
    "f-string": (
        "from bank.core import rates | f'''é rates | {rates.rate()} {rates.rate()}'''",
        "from bank.tools import exchange | f'''é rates | {exchange.rate()} {exchange.rate()}'''",
    ),
    "text in an f-string": (
        "import bank.core.rates | '{bank.core.rates}' f'{bank.core.rates if bank else 0}'",
        "import bank.tools.exchange | '{bank.core.rates}' f'{bank.tools.exchange if bank else 0}'",
    ),
    "keyword in an f-string": (
        "from bank.core import rates | f'{dict(rates=rates)}'",
        "from bank.tools import exchange | f'{dict(rates=exchange)}'",
    ),
    "annotation": (
        "from .core import rates | a: 'list[rates.Rate]' | def f(b: 'Literal[\"rates\"]'): ...",
        "from .tools import exchange | a: 'list[exchange.Rate]' | def f(b: 'Literal[\"rates\"]'): ...",
    ),
    "whole name": (
        "import bank.core.rates | a: 'bank.core.rates.Rate' = bank.core.rates.Rate()",
        "import bank.tools.exchange | a: 'bank.tools.exchange.Rate' = bank.tools.exchange.Rate()",
    ),
    "old package still used": (
        "import bank.core.rates | bank.core.BASE",
        "import bank.core | import bank.tools.exchange | bank.core.BASE",
    ),
    "through its package": (
        "import bank.core.rates | from bank import core | core.rates.rate()",
        "import bank.tools.exchange | from bank.tools import exchange | exchange.rate()",
    ),
    "calls": (
        "import importlib, sys | importlib.import_module('bank.core.rates') | sys.modules['bank.core.rates']",
        "import importlib, sys | importlib.import_module('bank.tools.exchange')"
        " | sys.modules['bank.tools.exchange']",
    ),
    "relative call": (
        "from importlib import import_module | import_module('.rates', 'bank.core')",
        "from importlib import import_module | import_module('..tools.exchange', 'bank.core')",
    ),
    "settings": (
        "A = ['bank.core.rates.Rate', 'bank.core.rates:rate', 'bank.core.rates.json']",
        "A = ['bank.tools.exchange.Rate', 'bank.tools.exchange:rate', 'bank.core.rates.json']",
    ),
    "string in pieces": ("A = ('bank.core.rates.' | 'Rate')", "A = ('bank.tools.exchange.' | 'Rate')"),
    "generated code": (
        "exec('from bank.core.rates import ' + 'rate')",
        "exec('from bank.tools.exchange import ' + 'rate')",
    ),
    "kept apart": (
        "from .core.rates import rate | from .core.rates import Rate",
        "from .tools.exchange import rate | from .tools.exchange import Rate",
    ),
    "printed name": (
        "from .core import rates | f'{rates.rate()=}'",
        "from .tools import exchange as rates | f'{rates.rate()=}'",
    ),
    "doctest": (
        "''' | >>> from bank.core import money, rates | >>> import bank.core.rates"
        " | >>> bank.core.rates | '''",
        "''' | >>> from bank.core import money | >>> from bank.tools import exchange as rates"
        " | >>> import bank.tools.exchange | >>> bank.tools.exchange | '''",
    ),
}


@pytest.mark.parametrize(("before", "after"), USERS.values(), ids=USERS)
def test_each_form_of_reference_follows_a_module(tmp_path, before, after):
    move(tmp_path, BANK | {"bank/app.py": lines(before)})
    assert (tmp_path / "bank/app.py").read_text() == lines(after)
    run(tmp_path, "import bank.app")


def test_a_module_that_other_code_loaded_is_not_loaded_sooner(tmp_path):
    user = "from bank import core\n\n\ndef f():\n    return core.rates.rate()\n"
    rewrite = move(tmp_path, BANK | {"bank/app.py": user})
    assert rewrite.texts["bank/app.py"] == user.replace("core", "tools").replace("rates", "exchange")


def test_a_package_that_is_still_loading_is_not_reached_as_an_attribute(tmp_path):
    user = "import bank.core.rates\n\nA = bank.core.rates.rate()\n"
    rewrite = move(tmp_path, BANK | {"bank/tools/__init__.py": user})
    assert (
        rewrite.texts["bank/tools/__init__.py"] == "from bank.tools import exchange\n\nA = exchange.rate()\n"
    )
    run(tmp_path, "import bank.tools")


def test_a_name_that_others_take_from_a_file_is_kept(tmp_path):
    files = {"bank/app.py": "from bank.core import rates\n", "test.py": "patch('bank.app.rates.rate')\n"}
    assert move(tmp_path, BANK | files).texts == {"bank/app.py": "from bank.tools import exchange as rates\n"}


@pytest.mark.parametrize(
    ("new", "after"),
    [
        (EXCHANGE, "from ..core import BASE, money | from ..core._built import x"),
        ("bank/core/rates/__init__.py", "from .. import BASE, money | from .._built import x"),
        ("exchange.py", "from bank.core import BASE, money | from bank.core._built import x"),
    ],
)
def test_a_moved_file_s_own_imports_lead_where_they_did(tmp_path, new, after):
    files = BANK | {RATES: lines("from . import BASE, money | from ._built import x")}
    assert move(tmp_path, files, new=new).texts == {new: lines(after)}


def test_a_module_moves_up_beside_its_user(tmp_path):
    rewrite = move(tmp_path, BANK | {"bank/app.py": "from .core import rates\n"}, new="bank/rates.py")
    assert rewrite.texts == {"bank/app.py": "from . import rates\n"}


def test_imports_do_not_start_to_climb_in_a_file_that_avoids_it(tmp_path):
    files = BANK | {RATES: "from bank import tools\n\nfrom .money import ONE\n"}
    assert (
        move(tmp_path, files).texts[EXCHANGE] == "from bank import tools\nfrom bank.core.money import ONE\n"
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("from . import rates", "from ..tools import exchange as rates"),
        (
            "from .rates import * | A = rates.Rate",
            "from ..tools.exchange import * | from ..tools import exchange as rates | A = rates.Rate",
        ),
        ("__all__ = ['money', 'rates']", "__all__ = ['money']"),
        ("__all__ = ('rates', 'money')", "__all__ = ('money',)"),
    ],
)
def test_the_old_package_goes_on_working(tmp_path, before, after):
    files = {"bank/core/__init__.py": lines(before), "app.py": "from bank.core import *\n\nrates.rate()\n"}
    assert move(tmp_path, BANK | files).texts["bank/core/__init__.py"] == lines(after)
    run(tmp_path, "import app")


@pytest.mark.parametrize("name", ["rates", "*"])
def test_a_function_that_hides_its_module_is_still_taken_from_the_package(tmp_path, name):
    files = {
        "bank/core/__init__.py": f"from .rates import {name}\n",
        RATES: "def rates(): ...\n",
        "app.py": "from bank.core import rates\n\nrates()\nA = 'bank.core.rates'\n",
        "names.py": "import_module('bank.core.rates'), 'bank.core.rates:rates', 'bank.core.rates.rates'\n",
    }
    texts = move(tmp_path, BANK | files).texts
    assert list(texts) == ["bank/core/__init__.py", "names.py"]
    assert texts["names.py"] == files["names.py"].replace("core.rates", "tools.exchange")
    run(tmp_path, "import app")


def test_a_module_that_takes_over_a_name_of_its_package_is_followed(tmp_path):
    files = {
        "bank/core/__init__.py": "rates = 0\n",
        "app.py": "import bank.core.rates\nbank.core.rates.rate()\n",
    }
    move(tmp_path, BANK | files)
    run(tmp_path, "import app")


def test_a_module_that_a_star_import_passed_on_is_followed(tmp_path):
    files = {
        "bank/__init__.py": "from .core import *\n",
        "bank/core/__init__.py": "from .rates import rate\n",
        "app.py": "import bank, other\nbank.rates.rate()\n",
        "other.py": "from bank import rates\nrates.rate()\n",
    }
    move(tmp_path, BANK | files)
    run(tmp_path, "import app")


def test_an_alias_goes_when_a_module_gets_that_name(tmp_path):
    rewrite = move(tmp_path, BANK | {"app.py": "from bank.core import rates as exchange\n"})
    assert rewrite.texts == {"app.py": "from bank.tools import exchange\n"}


def test_a_project_that_is_itself_a_package(tmp_path):
    files = {path.removeprefix("bank/"): text for path, text in BANK.items()}
    files["app.py"] = "import bank.core.rates\nfrom .core import rates\nbank.core.rates.rate(), rates\n"
    rewrite = move(tmp_path / "bank", files, "core/rates.py", "rates.py")
    assert rewrite.texts == {"app.py": "import bank.rates\nfrom . import rates\nbank.rates.rate(), rates\n"}


def test_a_namespace_package_gets_no_init(tmp_path):
    files = {
        "src/ns/a/one.py": "from . import two\n",
        "src/ns/a/two.py": "",
        "app.py": "from ns.a import two\n",
    }
    assert move(tmp_path, files, "src/ns/a/two.py", "src/ns/b/two.py").texts == {
        "src/ns/a/one.py": "from ..b import two\n",
        "app.py": "from ns.b import two\n",
    }


def test_a_module_becomes_part_of_a_package_of_its_old_name(tmp_path):
    files = BANK | {
        "app.py": "import bank.core.rates\nfrom bank.core import rates\nbank.core.rates.rate(), rates.Rate\n"
    }
    move(tmp_path, files, new="bank/core/rates/base.py")
    run(tmp_path, "import app")


def test_a_list_of_packages_that_lacks_a_new_one_is_listed(tmp_path):
    files = BANK | {"setup.py": "setup(\n    packages=['bank', 'bank.core'],\n)\n"}
    rewrite = move(tmp_path, files, new="bank/new/rates.py")
    assert [(mention.path, mention.line) for mention in rewrite.mentions] == [("setup.py", 1)]


def test_a_folder_moves_into_a_new_package(tmp_path):
    files = {
        RATES: "from .. import tools\nfrom . import money\n",
        "app.py": "import importlib\n\nfrom bank import core\n\ncore.BASE\n"
        "importlib.import_module(f'bank.core.{\"rates\"}')\n",
    }
    assert move(tmp_path, BANK | files, "bank/core", "bank/new/base").texts == {
        "bank/new/__init__.py": "",
        "bank/new/base/rates.py": "from ... import tools\nfrom . import money\n",
        "app.py": "import importlib\n\nfrom bank.new import base\n\nbase.BASE\n"
        "importlib.import_module(f'bank.new.base.{\"rates\"}')\n",
    }
    run(tmp_path, "import app")


def test_a_compiled_module_goes_along_with_its_folder(tmp_path):
    rewrite = move(tmp_path, BANK | {"bank/app.py": "from .core._built import x\n"}, "bank/core", "bank/base")
    assert rewrite.texts == {"bank/app.py": "from .base._built import x\n"}


def test_a_file_that_cannot_be_parsed_goes_along_if_it_needs_no_edit(tmp_path):
    files = BANK | {RATES: "from . import money\nprint money\n"}
    assert not move(tmp_path, files, "bank/core", "bank/base").texts


def test_a_relative_import_that_leaves_its_folder_and_comes_back_is_rewritten(tmp_path):
    rewrite = move(tmp_path, BANK | {RATES: "from ..core.money import ONE\n"}, "bank/core", "bank/base")
    assert rewrite.texts == {"bank/base/rates.py": "from .money import ONE\n"}


@pytest.mark.skipif(sys.version_info < (3, 12), reason="The syntax is newer.")
def test_type_parameters_have_a_scope_of_their_own(tmp_path):
    user = lines(
        "from bank.{0} import {1} | def f[T: {1}.Rate](a: T): ... | class A[rates](list[rates]): b: rates"
        " | type B[T] = dict[T, '{1}.Rate']"
    )
    rewrite = move(tmp_path, BANK | {"app.py": user.format("core", "rates")})
    assert rewrite.texts == {"app.py": user.format("tools", "exchange")}


@pytest.mark.skipif(sys.version_info < (3, 12), reason="The syntax is newer.")
def test_an_f_string_can_hold_strings_with_braces(tmp_path):
    user = 'import NAME\nf"{"}"} {"bank.core.rates"} {NAME.rate()}"\n'
    rewrite = move(tmp_path, BANK | {"app.py": user.replace("NAME", "bank.core.rates")})
    assert rewrite.texts["app.py"].endswith(' {bank.tools.exchange.rate()}"\n')
    run(tmp_path, "import app")


def test_the_data_of_a_renamed_package_is_still_found(tmp_path):
    user = "from importlib import resources\n\nresources.files('bank')\nprint('bank')\n"
    rewrite = move(tmp_path, BANK | {"app.py": user}, "bank", "fund")
    assert rewrite.texts == {"app.py": user.replace("files('bank')", "files('fund')")}


def test_a_top_level_package_is_renamed(tmp_path):
    user = "import bank.core.rates\nimport bank.tools\n\nbank.core.rates.rate(), bank.tools\n"
    assert move(tmp_path, BANK | {"app.py": user}, "bank", "shop").texts == {
        "app.py": user.replace("bank", "shop")
    }


@pytest.mark.parametrize(
    ("old", "new"), [("bank", "src/bank"), ("bank/core/money.py", "bank/core/money/__init__.py")]
)
def test_a_move_that_changes_no_name_edits_nothing(tmp_path, old, new):
    assert not move(tmp_path, BANK | {"app.py": "import bank.core.money\n"}, old, new).texts


def test_a_package_of_one_file_becomes_a_module(tmp_path):
    files = BANK | {"bank/tools/__init__.py": "from ..core import money\n"}
    rewrite = move(tmp_path, files, "bank/tools/__init__.py", "bank/tools.py")
    assert rewrite.texts == {"bank/tools.py": "from .core import money\n"}


@pytest.mark.parametrize(
    ("new", "after"),
    [
        ("bank/util.py", "import bank.util | bank.util.A"),
        ("fresh/util.py", "import fresh.util | fresh.util.A"),
        ("helpers.py", "import helpers | helpers.A"),
    ],
)
def test_a_top_level_module_moves(tmp_path, new, after):
    files = BANK | {"util.py": "A = 1\n", "app.py": lines("import util | util.A")}
    assert move(tmp_path, files, "util.py", new).texts["app.py"] == lines(after)
    run(tmp_path, "import app")


def test_an_import_in_a_function_does_not_hide_a_package(tmp_path):
    user = "import bank\ndef f():\n    bank\n    import util\n    util.A\nf()\n"
    rewrite = move(tmp_path, BANK | {"util.py": "A = 1\n", "app.py": user}, "util.py", "bank/util.py")
    assert rewrite.texts["app.py"] == user.replace("import util", "import bank.util as util")
    run(tmp_path, "import app")


def test_a_moved_file_still_loads_the_package_that_it_was_in(tmp_path):
    rewrite = move(tmp_path, BANK | {RATES: "import bank\n\nbank.core.BASE\n"})
    assert rewrite.texts[EXCHANGE] == "import bank\nimport bank.core\n\nbank.core.BASE\n"
    run(tmp_path, "import bank.tools.exchange")


def test_a_script_without_a_suffix_is_rewritten(tmp_path):
    script = "#!/usr/bin/env python3\nfrom bank.core.rates import rate\n"
    rewrite = move(tmp_path, BANK | {"bin/run": script})
    assert rewrite.texts == {"bin/run": script.replace("core.rates", "tools.exchange")}


def test_a_script_that_leaves_its_neighbour_is_listed(tmp_path):
    files = {"scripts/run.py": "import helper\n", "scripts/helper.py": ""}
    rewrite = move(tmp_path, files, "scripts/run.py", "scripts/more/run.py")
    assert [mention.text for mention in rewrite.mentions] == ["import helper"]


def test_a_lazy_export_that_would_be_lost_is_refused(tmp_path):
    lazy = "def __getattr__(name):\n    return getattr(import_module(MODULES[name]), name)\n"
    with pytest.raises(Refusal, match="takes `Rate`"):
        move(tmp_path, BANK | {"bank/core/__init__.py": lazy, "app.py": "from bank.core import Rate\n"})


def test_a_namesake_under_another_root_is_left_alone(tmp_path):
    project = {"pyproject.toml": "", "src/p/__init__.py": "", "src/p/a.py": "", "test.py": "import p.a\n"}
    files = {f"{folder}/{path}": text for folder in ("one", "two") for path, text in project.items()}
    assert move(tmp_path, files, "one/src/p/a.py", "one/src/p/b.py").texts == {"one/test.py": "import p.b\n"}


def test_a_stub_goes_with_its_source(tmp_path):
    rewrite = move(tmp_path, BANK | {f"{RATES}i": "from .money import ONE\n"})
    assert rewrite.moves[f"{RATES}i"] == f"{EXCHANGE}i"
    assert rewrite.texts == {f"{EXCHANGE}i": "from ..core.money import ONE\n"}


def test_entry_points_follow(tmp_path):
    files = {
        "pyproject.toml": '[project.scripts]\na = "bank.core.rates:rate"\n'
        '[project.entry-points.pytest11]\nb = "bank.core.rates"\n',
        "setup.cfg": "[options.entry_points]\nconsole_scripts =\n    a = bank.core.rates:rate [extra]\n",
        "setup.py": "setup(entry_points={'a': ['a=bank.core.rates:rate']},"
        " b='''\n  c = bank.core.rates\n''')\n",
    }
    expected = {path: text.replace("core.rates", "tools.exchange") for path, text in files.items()}
    assert move(tmp_path, BANK | files).texts == expected


def test_the_packages_that_a_manifest_names_follow(tmp_path):
    manifest = (
        '[project]\nname = "bank"\n'
        '[tool.setuptools]\npackages = ["OLD", "OLD.core", "bank.other"]\n'
        '[tool.setuptools.package-data]\nOLD = ["*.txt"]\n'
        '[tool.setuptools.package-dir]\nother = "bank"\n'
        '[[tool.mypy.overrides]]\nmodule = "OLD.core.*"\n'
    )
    rewrite = move(tmp_path, BANK | {"pyproject.toml": manifest.replace("OLD", "bank")}, "bank", "fund")
    assert rewrite.texts == {"pyproject.toml": manifest.replace("OLD", "fund")}


def test_what_is_unsure_is_listed(tmp_path):
    files = {
        RATES: "HERE = __file__\nlog = getLogger(__name__)\n",
        "docs/a.rst": "Interest rates.\n\n.. automodule:: bank.core.rates\n",
        "app.py": "# See core.rates.\nload('bank.core.' + name)\n"
        "from bank import core\ngetattr(core, name)\n",
    }
    rewrite = move(tmp_path, BANK | files)
    assert not rewrite.texts
    places = [(mention.path, mention.line) for mention in rewrite.mentions]
    assert places == [("app.py", 0), ("app.py", 1), ("app.py", 3), (RATES, 0), ("docs/a.rst", 2)]


def test_a_pattern_for_a_printed_name_is_listed(tmp_path):
    files = {"test.py": r"match = r'bank\.core\.rates\.Rate'"}
    assert {mention.path for mention in move(tmp_path, BANK | files).mentions} == files.keys()


def test_what_plainly_means_something_else_is_not_listed(tmp_path):
    files = {
        RATES: "WORD = '__file__'  # And __name__.\n",
        "bank/tools/core/__init__.py": "",
        "bank/tools/core/rates.py": "",
        "bank/tools/core/a.pyx": "from .rates import rate\n",
        "app.py": "from bank.tools.core import rates\nfrom bank.tools.core.rates import *\n",
        "README.md": "See bank.tools.core.rates.\n",
    }
    assert move(tmp_path, BANK | files).mentions == ()


@pytest.mark.parametrize(
    ("new", "files", "reason"),
    [
        ("bank/my-rates.py", {}, "not a Python identifier"),
        ("bank/class/rates.py", {}, "not a Python identifier"),
        ("bank/café.py", {"app.py": "# coding: latin-1\nimport bank.core.rates\n"}, "not in UTF-8"),
        ("json.py", {}, "standard library"),
        ("yaml.py", {"app.py": "import yaml\n"}, "installed `yaml`"),
        ("bank/tools.py", {}, "already has the module name"),
        ("bank/core/money/rates.py", {}, "already has the module name"),
        ("bank/core/BASE.py", {}, "already uses the name"),
        ("bank/tools/filter.py", {"bank/tools/__init__.py": "def f(): filter\n"}, "already uses the name"),
        ("shop/rates.py", {"app.py": "import bank.core.rates\nshop = 1\n"}, "already uses that name"),
        (
            EXCHANGE,
            {"app.py": lines("def f(): global core; from bank import core | def g(): core.rates")},
            "outer scope",
        ),
        (EXCHANGE, {"app.py": "from bank import core\nprint core.rates\n"}, "syntax error"),
        (EXCHANGE, {"app.py": "import bank.core.rates\nprint 1\n"}, "syntax error"),
    ],
)
def test_a_move_that_could_break_code_is_refused(tmp_path, new, files, reason):
    with pytest.raises(Refusal, match=reason):
        move(tmp_path, BANK | files, new=new)


DJANGO_APP = BANK | {
    "bank/core/management/commands/pay.py": "class Command: ...\n",
    "bank/core/management/commands/_shared.py": "",
    "bank/core/templatetags/euro.py": "register = Library()\n",
    "bank/core/migrations/first.py": "class Migration: ...\n",
    "bank/core/models.py": "class Loan(models.Model): ...\n",
    "bank/core/admin.py": "admin.site.register(1)\n",
    "bank/tools/admin.py": "import django\n",
}


@pytest.mark.parametrize(
    "old", ["management/commands/pay.py", "templatetags", "migrations/first.py", "models.py", "admin.py"]
)
def test_a_file_cannot_go_where_django_would_not_find_it(tmp_path, old):
    with pytest.raises(Refusal, match="by its place"):
        move(tmp_path, DJANGO_APP, f"bank/core/{old}", "bank/tools/other" + ".py" * old.endswith(".py"))


@pytest.mark.parametrize(
    ("old", "new", "listed"),
    [
        ("core/management/commands/pay.py", "tools/management/commands/pay.py", ["this command"]),
        ("core/management/commands/_shared.py", "tools/shared.py", []),
        ("core/models.py", "core/models/__init__.py", []),
        ("tools/admin.py", "tools/staff.py", []),
        ("core", "tools/core", []),
    ],
)
def test_a_file_can_go_where_django_still_finds_it(tmp_path, old, new, listed):
    mentions = move(tmp_path, DJANGO_APP, f"bank/{old}", f"bank/{new}").mentions
    assert [each.text for each in mentions] == [f"Django finds {each} by its place." for each in listed]


def test_a_package_cannot_lose_its_init(tmp_path):
    with pytest.raises(Refusal, match="whole folder"):
        move(tmp_path, BANK, "bank/core/__init__.py", "bank/base.py")


NAME_USERS = {
    "name": (
        "from bank.core.rates import Rate, rate as r",
        "from bank.core.money import rate as r | from bank.core.rates import Rate",
    ),
    "attribute": ("from .core import rates | rates.rate()", "from .core import money | money.rate()"),
    "both": (
        "from .core import rates | rates.rate(), rates.Rate",
        "from .core import money, rates | money.rate(), rates.Rate",
    ),
    "already imported": (
        "from .core import money as m, rates | rates.rate()",
        "from .core import money as m | m.rate()",
    ),
    "name in use": (
        "from .core import rates | money = rates.rate()",
        "from .core import money as core_money | money = core_money.rate()",
    ),
    "whole name": (
        "import bank.core.rates | bank.core.rates.rate()",
        "import bank.core.money | bank.core.money.rate()",
    ),
    "star": (
        "from bank.core.rates import * | rate()",
        "from bank.core.rates import * | from bank.core.money import rate | rate()",
    ),
    "by name": (
        "from .core import rates | getattr(rates, 'rate') | A = 'bank.core.rates.rate'",
        "from .core import money | getattr(money, 'rate') | A = 'bank.core.money.rate'",
    ),
}


@pytest.mark.parametrize(("before", "after"), NAME_USERS.values(), ids=NAME_USERS)
def test_each_form_of_reference_follows_a_name(tmp_path, before, after):
    sources = sources_in(tmp_path, BANK | {"bank/app.py": lines(before)})
    assert repoint(sources, RATES, ["rate"], "bank/core/money.py").texts == {"bank/app.py": lines(after)}


def test_the_destination_uses_its_new_name_directly(tmp_path):
    user = "from . import rates\nfrom .rates import rate\n\nA = rate(), rates.rate()\n"
    sources = sources_in(tmp_path, BANK | {"bank/core/money.py": user})
    rewrite = repoint(sources, RATES, ["rate"], "bank/core/money.py")
    assert rewrite.texts == {"bank/core/money.py": "A = rate(), rate()\n"}


def test_a_patch_of_a_name_with_two_copies_is_listed(tmp_path):
    user = "from bank.core import rates\npatch('bank.core.rates.rate')\npatch.object(rates, 'rate')\n"
    sources = sources_in(tmp_path, BANK | {"test.py": user})
    rewrite = repoint(sources, RATES, ["rate"], "bank/core/money.py", still_bound=["rate"])
    assert not rewrite.texts and [mention.line for mention in rewrite.mentions] == [1, 2]
