"""A failure in doubt is told and fails nothing, and one that is excused hides no other."""

import pytest

from archline import read_snapshot
from archline.languages.rewriting import Refusal
from archline.refactoring.verification import verify
from tests.refactoring.projects import sources_in
from tests.rules.load_programs import node_errors, python_errors
from tests.rules.projects import accept, found
from tests.support import archline, commit, write

# A cycle through a file's own package, which gets no `import-cycle`.
PACKAGE = {"p/__init__.py": "import p.a\nLATE = 1\nLAST = 2\n", "p/a.py": ""}
BARREL = {
    "package.json": '{"type": "module", "main": "index.js"}',
    "index.js": "export * from './a.js';\nexport const late = { x: 1 };\n",
    "a.js": "",
}


def verdicts(root, since="HEAD"):
    return [(each.code, each.severity) for each in read_snapshot(root, since).check()]


@pytest.mark.parametrize(
    "text",
    [
        "if len('a'):\n    from p import LATE",
        "import p\nfor each in 'a'.split():\n    p.LATE",
        "import p\nsize = len('a') and p.LATE",
        "import p\nsizes = [p.LATE for each in 'a'.split()]",
        "import p\nsize = sum(p.LATE for each in 'a')",
        "import p\nsizes = list(map(lambda _: p.LATE, 'a'))",
        "def load():\n    from p import LATE\nif len('a'):\n    load()",
        "import p\nclass A:\n  def __init__(self):\n    self.fill()\n  def fill(self):\n    p.LATE\nA()",
        "try:\n    import os\n    from p import LATE\nexcept KeyError:\n    pass",
    ],
)
def test_a_python_failure_in_doubt_is_a_hint(tmp_path, text):
    write(commit(write(tmp_path, PACKAGE)), {"p/a.py": f"{text}\n"})
    assert any(python_errors([(tmp_path, "p")]))
    assert verdicts(tmp_path) == verdicts(tmp_path, None) == [("import-may-fail", "hint")]
    assert verdicts(commit(tmp_path)) == []


@pytest.mark.parametrize(
    "text",
    [
        "if (Math) late.x;",
        "if (!Math) {} else { late.x; }",
        "switch (1) { case 1: late.x; }",
        "for (let i = 0; i < 1; i++) { late.x; }",
        "export const y = Math && late.x;",
        "[1].forEach(() => {\n  late.x;\n});",
        "function f() { if (!Math) return; late.x; }\nf();",
    ],
)
def test_so_is_one_of_an_es_module(tmp_path, text):
    write(commit(write(tmp_path, BARREL)), {"a.js": f"import {{ late }} from './index.js';\n{text}\n"})
    assert verdicts(tmp_path) == verdicts(tmp_path, None) == [("import-may-fail", "hint")]


def test_a_barrel_s_own_variable_is_not_taken_for_that_of_a_file_which_it_passes_on(tmp_path):
    write(tmp_path, BARREL | {"a.js": "import { late } from './index.js';\nlate.x;\n"})
    assert any(node_errors([tmp_path / "index.js"])) and found(tmp_path) == ["a.js:1 import-fails"]


@pytest.mark.parametrize(
    ("files", "path", "text"),
    [
        (PACKAGE, "p/a.py", "import p\nsize = property(lambda self: p.LATE)\n"),
        (PACKAGE, "p/a.py", "import p\nsizes = [p.LATE for p in []]\n"),
        (PACKAGE, "p/a.py", "import p\nclass A:\n    def fill(self):\n        p.LATE\nA()\n"),
        (BARREL, "a.js", "import { late } from './index.js';\nsetTimeout(() => late.x);\n"),
        (BARREL, "a.js", "import { late } from './index.js';\nfor (const late of Object.keys({})) late.x;\n"),
    ],
)
def test_code_that_runs_later_or_reads_its_own_variable_is_no_doubt(tmp_path, files, path, text):
    assert verdicts(write(commit(write(tmp_path, files)), {path: text})) == []


def test_a_pass_shows_the_hint_until_a_comment_excuses_it(tmp_path):
    text = "import p{}\nif input():\n    p.LATE\n"
    done = archline("check", write(tmp_path, PACKAGE | {"p/a.py": text.format("")}))
    assert done.returncode == 0 and "Loading p/__init__.py may fail: p/a.py may need p.LATE" in done.stdout
    assert found(write(tmp_path, {"p/a.py": text.format("  # archline: ignore[import-may-fail]")})) == []


@pytest.mark.parametrize(
    "files",
    [
        {"p/a.py": "import p\ndef read():\n    p.LATE\nvars()['read']()\n"},
        {
            "p/a.py": "from p.b import B\ngetattr(B(), 'fill')()\n",
            "p/b.py": "class B:\n    def fill(self):\n        from p import LATE\n",
        },
    ],
)
def test_a_pass_says_that_it_cannot_vouch_for_a_cycle(tmp_path, files):
    assert read_snapshot(commit(write(tmp_path, PACKAGE))).check_report().unproven == 0
    assert any(python_errors([(write(tmp_path, files), "p")]))
    for options, count in ((["--since", "HEAD"], len(files)), ([], len(files) + 1)):
        done = archline("check", tmp_path, *options)
        assert done.returncode == 0 and f"Not proven to load: {count} file" in done.stdout
    assert read_snapshot(commit(tmp_path), "HEAD").check_report().unproven == 0
    write(tmp_path, {"archline.toml": 'disable = ["import-fails"]\n'})
    assert read_snapshot(tmp_path).check_report().unproven == 0


@pytest.mark.parametrize(
    "files",
    [
        {"p/__init__.py": "", "p/a.py": "from p.a import X\nX = 1\n"},
        {"p/__init__.py": "from . import X\nX = 1\n"},
        {"p/a.py": "import p.b\ndef read():\n    p.LATE\nvars()['read']()\n", "p/b.py": ""},
    ],
)
def test_nor_for_a_file_that_imports_itself_or_holds_its_unfinished_package(tmp_path, files):
    write(commit(write(tmp_path, PACKAGE)), files)
    assert any(python_errors([(tmp_path, "p.a")]))
    assert "Not proven to load: 1 file in a cycle." in archline("check", tmp_path, "--since", "HEAD").stdout
    assert read_snapshot(tmp_path).check_report().unproven


def test_a_package_that_takes_names_from_its_files_is_no_cycle(tmp_path):
    files = {"p/__init__.py": "from . import a\n", "p/a.py": "from . import b\nfrom p.b import B\n"}
    assert read_snapshot(write(tmp_path, files | {"p/b.py": "B = 1\n"})).check_report().unproven == 0


@pytest.mark.parametrize(
    ("files", "fails"),
    [
        ({"main.py": "import b\n"}, True),
        ({"main.py": "import b, first\n"}, True),
        ({"first.py": ""}, True),
        ({"main.py": "import first, b, other\nX = 1\n"}, False),
    ],
)
def test_a_change_outside_a_cycle_leaves_it_unproven_if_it_may_be_entered_elsewhere(tmp_path, files, fails):
    cycle = {"a.py": "import b\nb.B\n", "b.py": "import a\nB = 1\n", "other.py": ""}
    commit(write(tmp_path, cycle | {"main.py": "import first, b\n", "first.py": "import a\n"}))
    assert any(python_errors([(write(tmp_path, files), "main")])) == fails
    assert bool(read_snapshot(tmp_path, "HEAD").check_report().unproven) == fails


def test_a_new_entry_in_a_manifest_may_enter_an_old_cycle_in_another_way(tmp_path):
    cycle = {
        "index.js": "import './a.js';\n",
        "a.js": "import { b } from './b.js';\nexport const a = b;\n",
        "b.js": "import './a.js';\nexport const b = 1;\n",
    }
    commit(write(tmp_path, BARREL | cycle))
    assert read_snapshot(tmp_path, "HEAD").check_report().unproven == 0
    write(tmp_path, {"package.json": BARREL["package.json"].replace("index", "b")})
    assert any(node_errors([tmp_path / "b.js"])) and not any(node_errors([tmp_path / "index.js"]))
    assert read_snapshot(tmp_path, "HEAD").check_report().unproven == 1


HOOKS = {"p/hooks.py": "def setup():\n    from p import LATE\n", "p/off.py": ""}
CALL = "from p import hooks, off\nhooks.setup()\n"


@pytest.mark.parametrize(
    "files",
    [
        {"p/a.py": "try:\n    import no\n    from p import LATE\nexcept ModuleNotFoundError: ...\n"},
        {"p/a.py": "import p\ntry:\n    import absent\nexcept ImportError:\n    pass\nelse:\n    p.LATE\n"},
        {"p/a.py": "import p, contextlib\nwith contextlib.suppress(KeyError):\n    {}[1]\n    p.LATE\n"},
        {"p/a.py": "import p\np.LATE = 0\nfrom p import LATE\n"},
        {"p/a.py": "import p as top\nfor name in ['LATE']:\n    setattr(top, name, 0)\ntop.LATE\n"},
        {"p/a.py": "import p\nfor each in [p]:\n    each.LATE = 0\nfrom p import LATE\n"},
        {"p/a.py": "import sys\nn = 'LATE'\nsetattr(sys.modules[__package__], n, 0)\nfrom p import LATE\n"},
        {"p/a.py": "n = 'LATE'\nm = __import__(__package__)\nsetattr(m, n, 0)\nfrom p import LATE\n"},
        {"p/a.py": "import sys\nsys.modules['p'].LATE = 0\nfrom p import LATE\n"},
        {
            "p/a.py": "import p\nfrom p.off import put\nput(p, 'LATE')\nfrom p import LATE\n",
            "p/off.py": "def put(module, name):\n    setattr(module, name, 0)\n",
        },
        {"p/a.py": CALL, "p/off.py": "from p import hooks\nhooks.setup = int\n"},
        {
            "p/a.py": CALL,
            "p/off.py": "import p.hooks as h\ndef off():\n    setattr(h, 'setup', int)\noff()\n",
        },
    ],
)
def test_a_caught_error_or_a_patch_makes_a_failure_unsure(tmp_path, files):
    write(commit(write(tmp_path, PACKAGE | HOOKS)), files)
    assert not any(python_errors([(tmp_path, "p")]))
    assert verdicts(tmp_path) == verdicts(tmp_path, None) == [("import-may-fail", "hint")]


def test_so_does_a_script_that_replaces_its_own_function(tmp_path):
    text = "import { late } from './index.js';\nfunction f() { late.x; }\nif (Math) f = () => 1;\nf();\n"
    write(commit(write(tmp_path, BARREL)), {"a.js": text})
    assert node_errors([tmp_path / "index.js"]) == [None]
    assert verdicts(tmp_path) == [("import-may-fail", "hint")]


def test_a_patch_that_the_entry_does_not_load_changes_nothing(tmp_path):
    commit(write(tmp_path, PACKAGE | HOOKS | {"tests/test_a.py": "import p.hooks\np.hooks.setup = int\n"}))
    assert verdicts(write(tmp_path, {"p/a.py": CALL})) == [("import-fails", "error")]


@pytest.mark.parametrize("is_old", [True, False])
@pytest.mark.parametrize(
    "first",
    ["from p import LATE  # archline: ignore[import-fails] Set by the host.", "import p; p.LATE = 0; p.LATE"],
)
def test_a_failure_that_is_excused_or_unsure_hides_no_other(tmp_path, first, is_old):
    commit(write(tmp_path, PACKAGE | {"p/a.py": f"{first}\n" * is_old}))
    write(tmp_path, {"p/a.py": f"{first}\nfrom p import LAST\n"})
    assert found(tmp_path, "HEAD") == found(tmp_path) == ["p/a.py:2 import-fails"]


def test_an_old_doubt_hides_no_new_one_and_stays_old_when_its_file_moves(tmp_path):
    text = "import p\nif input():\n    p.LATE\n" + "".join(f"def f{n}(): ...\n" for n in range(9))
    commit(write(tmp_path, PACKAGE | {"p/a.py": text}))
    assert found(write(tmp_path, {"p/a.py": f"{text}input() and p.LAST\n"}), "HEAD") == [
        "p/a.py:1 import-may-fail"
    ]
    write(
        tmp_path,
        {"p/a.py": None, "p/b.py": text, "p/__init__.py": PACKAGE["p/__init__.py"].replace("p.a", "p.b")},
    )
    assert found(tmp_path, "HEAD") == []


def test_a_change_that_may_fail_to_load_is_refused(tmp_path):
    before = sources_in(tmp_path, PACKAGE)
    after = sources_in(tmp_path, {"p/a.py": "import p\nif input():\n    p.LATE\n"})
    with pytest.raises(Refusal, match=r"might need p\.LATE"):
        verify(before, after)


def test_nor_does_one_that_the_baseline_accepts(tmp_path):
    init = "import p.a, p.b\nLATE = 1\n"
    accept(write(tmp_path, {"p/__init__.py": init, "p/a.py": "from p import LATE\n", "p/b.py": ""}))
    write(commit(tmp_path), {"p/b.py": "from p import LATE\n"})
    assert found(tmp_path, "HEAD") == found(tmp_path) == ["p/b.py:1 import-fails"]


def test_nor_one_outside_the_folder_that_is_checked(tmp_path):
    files = dict.fromkeys(("p/a.py", "p/q/b.py"), "from p import LATE\n")
    write(tmp_path, files | {"p/__init__.py": "import p.a, p.q.b\nLATE = 1\n", "archline.toml": ""})
    assert found(tmp_path / "p/q") == ["b.py:1 import-fails"]


def test_a_cycle_that_the_baseline_took_as_harmless_does_not_excuse_its_crash(tmp_path):
    files = {"p/__init__.py": "import p.a\n", "p/a.py": "import p.b\nLATE = 1\n", "p/b.py": "import p.a\n"}
    accept(write(tmp_path, files))
    write(commit(tmp_path), {"p/b.py": "from p.a import LATE\n"})
    assert found(tmp_path, "HEAD") == found(tmp_path) == ["p/b.py:1 import-fails"]
    accept(tmp_path)


TOOL = "import p\nclass Tool:\n    def go(self):\n        return p.LATE\n    def idle(self): ...\n"
TOOLS = {"p/__init__.py": "import p.tools, p.a\nLATE = 1\n", "p/tools.py": TOOL, "p/a.py": ""}


@pytest.mark.parametrize(
    "files",
    [
        {"p/a.py": "from p.tools import Tool\ntool = Tool()\ntool.go()\n"},
        {"p/__init__.py": "import p.tools\np.tools.Tool().go()\nLATE = 1\n"},
        {"p/a.py": "import functools, p\n@functools.cache\ndef f():\n    p.LATE\nf()\n"},
        {"p/a.py": "import p\ndef make():\n    return lambda: p.LATE\nf = make()\nf()\n"},
        {"p/a.py": "import p, re\nre.sub('a', lambda _: p.LATE, 'a')\n"},
        {
            "p/a.py": "from p.tools import Tool\nTool.go()\n",
            "p/tools.py": "class Tool:\n    def go():\n        from p import LATE\n",
        },
    ],
)
def test_a_new_python_failure_in_code_that_is_not_followed_is_a_hint(tmp_path, files):
    write(commit(write(tmp_path, TOOLS)), files)
    assert any(python_errors([(tmp_path, "p")]))
    assert verdicts(tmp_path) == [("import-may-fail", "hint")]
    assert verdicts(commit(tmp_path)) == []


def test_a_method_counts_once_it_is_called_and_uses_a_name_that_is_not_ready(tmp_path):
    commit(write(tmp_path, TOOLS))
    assert verdicts(write(tmp_path, {"p/a.py": "from p.tools import Tool\nTool().idle()\n"})) == []
    write(commit(tmp_path), {"p/tools.py": TOOL.replace("...", "p.tools")})
    assert verdicts(tmp_path) == []
    write(tmp_path, {"p/tools.py": TOOL.replace("...", "p.LATE").replace("return p.LATE", "...")})
    assert found(tmp_path, "HEAD") == ["p/a.py:1 import-may-fail"]


@pytest.mark.parametrize(
    "text",
    [
        "class A {\n  static go() {\n    late.x;\n  }\n}\nA.go();",
        "const tool = { go() { late.x; } };\ntool.go();",
        "class A {\n  go() {\n    late.x;\n  }\n}\nconst y = (new A()).go();",
        "const tool = { go() { late.x; } };\nconst y = (tool.go() + 1) * 2;",
        "const tool = { go() { return `http://${late.x}`; } };\ntool.go();",
        "const make = () => () => late.x;\nmake()();",
        "function run(f) { f(); }\nrun(() => late.x);",
    ],
)
def test_so_is_one_in_an_es_module(tmp_path, text):
    write(commit(write(tmp_path, BARREL)), {"a.js": f"import {{ late }} from './index.js';\n{text}\n"})
    assert any(node_errors([tmp_path / "index.js"]))
    assert verdicts(tmp_path) == [("import-may-fail", "hint")]


def test_a_new_cycle_through_require_gets_the_hint_or_its_warning(tmp_path):
    commit(write(tmp_path, {"index.js": "require('./a');\n", "a.js": "require('./b');\n", "b.js": ""}))
    assert found(write(tmp_path, {"b.js": "require('./a');\n"}), "HEAD") == ["b.js:1 import-cycle"]
    assert found(write(tmp_path, {"b.js": "require('./index');\n"}), "HEAD") == ["b.js:1 import-may-fail"]
    write(tmp_path, {"b.js": "require('./index'); // archline: ignore[import-may-fail]\n"})
    assert found(tmp_path, "HEAD") == found(commit(tmp_path)) == []


def test_a_new_import_in_a_cycle_that_is_too_large_to_enter_everywhere_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("archline.rules.load_order.state._MOST_LOADED_FILES", 1)
    monkeypatch.setattr("archline.rules.load_order.state._LEAST_DOORS", 1)
    write(commit(write(tmp_path, PACKAGE)), {"p/a.py": "import p\n"})
    (finding,) = read_snapshot(tmp_path, "HEAD").check()
    assert "only the nearest 1 of its 2 entries" in finding.message


@pytest.mark.parametrize(
    "text",
    [
        "const A = () => (\n  <a>{late.x}</a>\n);\nexport default memo(A);",
        "export class A {\n  x = memo(late.x);\n  y() {\n    late.x;\n  }\n}",
    ],
)
def test_a_component_or_a_field_does_not_run_at_load(tmp_path, text):
    imports = "import { memo } from 'react';\nimport { late } from './index.js';\n"
    assert verdicts(write(commit(write(tmp_path, BARREL)), {"a.js": f"{imports}{text}\n"})) == []


def test_an_import_that_makes_an_old_call_run_too_early_is_a_hint(tmp_path):
    init, call = "import p.tools\nLATE = 1\nimport p.a\n", "from p.tools import Tool\nTool().go()\n"
    commit(write(tmp_path, TOOLS | {"p/__init__.py": init, "p/a.py": call}))
    write(tmp_path, {"p/tools.py": f"{TOOL}import p.a\n"})
    assert any(python_errors([(tmp_path, "p")])) and ("import-may-fail", "hint") in verdicts(tmp_path)


def test_a_cycle_gets_no_guess_while_it_has_a_better_hint(tmp_path):
    guessed, doubtful = "from p.tools import Tool\nTool().go()\n", "import p{}\ninput() and p.LATE\n"
    commit(write(tmp_path, TOOLS | {"p/__init__.py": "import p.tools, p.a, p.b\nLATE = 1\n", "p/b.py": ""}))
    write(tmp_path, {"p/a.py": guessed, "p/b.py": doubtful.format("")})
    assert found(tmp_path, "HEAD") == ["p/b.py:1 import-may-fail"]
    write(tmp_path, {"p/b.py": doubtful.format("  # archline: ignore[import-may-fail]")})
    assert found(tmp_path, "HEAD") == ["p/a.py:1 import-may-fail"]


def tangle(size):
    """Each file makes a call at load that may reach all the others, and a name that is not ready by then."""
    text = "import p\nclass Step:\n  def go(self):\n    p.m{}.Step().go(), p.EARLY\ninput() and Step().go()\n"
    files = {f"p/m{n}.py": text.format((n + 1) % size) for n in range(size)}
    init = "".join(f"import p.m{n}\n" for n in range(size))
    return files | {"p/__init__.py": f"{init}EARLY = 1\nimport p.tools\nLATE = 1\nimport p.z\n"}


def test_in_a_large_tangle_the_guess_starts_with_what_a_new_import_loads(tmp_path):
    call = "from p.tools import Tool\nTool().go()\n"
    commit(write(tmp_path, tangle(150) | {"p/tools.py": TOOL, "p/z.py": call}))
    write(tmp_path, {"p/tools.py": f"{TOOL}import p.z\n"})
    hints = [each for each in read_snapshot(tmp_path, "HEAD").check() if each.code == "import-may-fail"]
    assert [each.path for each in hints] == ["p/z.py"] and "may need p.LATE" in hints[0].message


def test_past_an_excused_failure_a_file_that_its_package_does_not_load_is_still_an_entry(tmp_path):
    excused = "from p import LATE  # archline: ignore[import-fails]\ndef later():\n    import p.b\n"
    files = {"p/b.py": "import p.c\nB = 1\n", "p/c.py": "import p.b\n"}
    commit(write(tmp_path, files | {"p/__init__.py": "import p.a\nif input():\n    import p.b\nLATE = 1\n"}))
    write(tmp_path, {"p/a.py": excused, "p/c.py": "from p.b import B\n"})
    assert found(tmp_path, "HEAD") == ["p/c.py:1 import-fails"]
