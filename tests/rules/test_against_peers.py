"""Random projects and settings get the verdicts that import-linter and tach give them."""

import json
import random

import pytest

from archline import read_snapshot
from tests.rules.peers import import_linter_verdicts, our_tach_errors, our_verdicts, run_peer, tach_errors
from tests.support import write

PACKAGES = [f"app.{top}{inner}" for top in "abcd" for inner in ("", ".x", ".y")]
LEAVES = [f"{package}.{leaf}" for package in ("app", *PACKAGES) for leaf in ("one", "_two")]
MODULES = [*PACKAGES, *LEAVES]


def statement(rng, externals):
    module = rng.choice(MODULES)
    package, _, leaf = module.rpartition(".")
    name = rng.choice(["Public", "hidden", "Public, hidden"])
    forms = [f"import {module}", f"from {package} import {leaf}", f"from {module} import {name}"]
    return rng.choice([*forms, *forms, *(f"import {each}" for each in externals)])


def random_code(rng, density, externals=(), comments=("",)):
    files = {}
    for module in ("app", *MODULES):
        lines = ["from typing import TYPE_CHECKING"]
        while rng.random() < density:
            guard = rng.choice(["", "", "", "if TYPE_CHECKING:\n    ", "def later():\n    "])
            lines.append(guard + statement(rng, externals) + rng.choice(comments))
        files[module.replace(".", "/") + (".py" if module in LEAVES else "/__init__.py")] = (
            "\n".join(lines) + "\n"
        )
    return files


def random_contract(rng):
    tops = rng.sample(["app.a", "app.b", "app.c", "app.d", "app.one"], 4)
    a, b, c, d = (top + rng.choice(["", "", ".x", ".y.one"]) if top != "app.one" else top for top in tops)

    def some():
        return rng.sample([*MODULES, "app", "app.*", "app.*.x", "app.**.one", "app.a.**"], rng.randint(1, 2))

    flags = {"as_packages": rng.random() < 0.7}
    contract = rng.choice(
        [
            {"type": "layers", "layers": [a, f"{b} {rng.choice('|:')} {c}", d][rng.randint(0, 1) :]},
            {
                "type": "layers",
                "containers": [rng.choice(["app.*", "app.b"])],
                "layers": ["(x)", "(z)", "(y)"],
            },
            {
                "type": "layers",
                "containers": [rng.choice(PACKAGES)],
                "layers": ["one", "(x) : (y)"],
                "exhaustive": True,
                "exhaustive_ignores": rng.choice([[], ["_two"]]),
            },
            {"type": "forbidden", "source_modules": some(), "forbidden_modules": some(), **flags},
            {"type": "forbidden", "source_modules": some(), "forbidden_modules": some(), **flags},
            {
                "type": "forbidden",
                "source_modules": some(),
                "forbidden_modules": some(),
                "allow_indirect_imports": True,
                **flags,
            },
            {"type": "forbidden", "source_modules": some(), "forbidden_modules": ["requests", "absent"]},
            {"type": "independence", "modules": rng.choice([[a, b], [a, b, c], ["app.*.x"]])},
            {"type": "protected", "protected_modules": some(), "allowed_importers": some(), **flags},
            {"type": "private_modules", "packages_with_private_modules": [rng.choice(PACKAGES)]},
            {
                "type": "acyclic_siblings",
                "ancestors": [rng.choice(["app", *PACKAGES])],
                "depth": rng.randint(0, 2),
            },
            {"type": "acyclic_siblings", "ancestors": ["app.*"], "skip_descendants": ["app.*.x"]},
        ]
    )
    if rng.random() < 0.4:
        arrows = [f"{some()[0]} -> {rng.choice([*some(), 'requests', 'app.**'])}" for _ in range(3)]
        contract |= {"ignored_imports": arrows, "unmatched_ignored_imports_alerting": "none"}
    return contract


def toml(table):
    def value(item):
        if isinstance(item, dict):
            return "{" + ", ".join(f"{key} = {value(each)}" for key, each in item.items()) + "}"
        return f"[{', '.join(map(value, item))}]" if isinstance(item, list) else json.dumps(item)

    return "".join(f"{key} = {value(item)}\n" for key, item in table.items())


@pytest.mark.parametrize("seed", range(5))
def test_contracts_get_the_verdicts_of_import_linter(tmp_path, seed):
    rng = random.Random(seed)
    session = {
        "root_package": "app",
        "include_external_packages": True,
        "exclude_type_checking_imports": rng.random() < 0.5,
    }
    text = "[tool.importlinter]\n" + toml(session)
    for number in range(150):
        text += "[[tool.importlinter.contracts]]\n" + toml({"name": f"c{number}", **random_contract(rng)})
    code = random_code(rng, rng.uniform(0.45, 0.65), ["requests.adapters", "os"])
    write(tmp_path, {**code, "pyproject.toml": text})
    theirs = import_linter_verdicts(tmp_path)
    assert our_verdicts(tmp_path) == theirs
    assert 15 < sum(theirs.values()) < 135


def random_tach(rng):
    layers = ["top", {"name": "middle", "closed": rng.random() < 0.5}, "low", "base"]
    names = rng.sample([*PACKAGES, "app.one", "app.a.one"], 7)
    root = rng.choice(["ignore", "ignore", "allow", "forbid", "dependenciesonly"])
    targets = [*names, "app.*.x", "app.b.**", "app.{a,c}", *(["<root>"] if root == "allow" else [])]
    modules = [{"path": rng.choice(["app.d.*", "app.c.**"]), "depends_on": []}] if rng.random() < 0.4 else []
    for name in [
        *names,
        *(["<root>"] if root in ("allow", "dependenciesonly") and rng.random() < 0.6 else []),
    ]:
        options = {
            "depends_on": [*rng.sample(targets, 3), {"path": rng.choice(names), "deprecated": True}],
            "cannot_depend_on": rng.sample(targets, 1),
            "layer": rng.choice(["top", "middle", "low", "base"]),
            "utility": rng.random() < 0.3,
            "unchecked": rng.random() < 0.2,
        }
        modules.append({"path": name, **{key: each for key, each in options.items() if rng.random() < 0.65}})
    interfaces = [
        {
            "expose": rng.sample(["Public", "one.*", r".*\.Public", "x|y"], 2),
            "from": [rng.choice([*names, r"app\.[ab].*"])],
            **rng.choice([{}, {"exclusive": True}, {"visibility": rng.sample(names, 3)}]),
        }
        for _ in range(4)
    ]
    return {
        "layers": layers,
        "modules": modules,
        "interfaces": interfaces,
        "root_module": root,
        "ignore_type_checking_imports": rng.random() < 0.5,
        "layers_explicit_depends_on": rng.random() < 0.3,
    }


@pytest.mark.parametrize("seed", range(10))
def test_imports_get_the_verdicts_of_tach(tmp_path, seed):
    rng = random.Random(seed)
    comments = [*[""] * 8, "  # tach-ignore", "  # tach-ignore(why) hidden", "  # tach-ignore one Public"]
    write(tmp_path, {**random_code(rng, 0.85, comments=comments), "tach.toml": toml(random_tach(rng))})
    theirs = tach_errors(tmp_path)
    assert our_tach_errors(tmp_path) == theirs
    assert theirs


def test_domains_and_source_roots_get_the_verdict_of_tach(tmp_path):
    write(
        tmp_path,
        """
        === tach.toml
        source_roots = ["services/*"]
        exclude = ["**/old"]
        [[modules]]
        paths = ["core", "web"]
        depends_on = []
        === services/api/billing/tach.domain.toml
        [root]
        depends_on = ["//core", "tax"]
        [[modules]]
        path = "tax"
        depends_on = []
        [[interfaces]]
        expose = ["rate"]
        from = ["tax"]
        === services/api/billing/__init__.py
        import core
        import web
        from billing.tax import rate
        from .tax import (
            table,
        )
        === services/api/billing/tax.py
        # tach-ignore
        import core
        import web
        === services/api/web/__init__.py
        === services/api/web/old/page.py
        import core
        === services/shared/core/__init__.py
        """,
    )
    billing = "services/api/billing"
    expected = {(f"{billing}/__init__.py", 2), (f"{billing}/__init__.py", 4), (f"{billing}/tax.py", 3)}
    assert our_tach_errors(tmp_path) == tach_errors(tmp_path) == expected


@pytest.mark.parametrize(
    ("importer", "imported", "passes"),
    [
        ({"path": "p.g.*", "depends_on": ["p.c"]}, {}, True),
        ({"paths": ["p.g.x", "p.g.y"], "depends_on": ["p.c"]}, {}, False),
        ({"path": "p.g.x", "depends_on": ["p.**"]}, {}, True),
        ({"path": "p.g.y", "depends_on": ["p.*"]}, {}, False),
        ({"path": "p.ignoring", "depends_on": ["p.c"]}, {}, False),
        ({"path": "p.g.x", "depends_on": ["p.c"]}, {"utility": True}, False),
        ({"path": "p.g.x", "depends_on": ["p.c"], "layer": "top"}, {"layer": "low"}, False),
        ({"path": "p.g.x", "depends_on": ["p.c"]}, {"visibility": ["p.*"]}, True),
        ({"path": "p.g.x", "depends_on": ["p.c"]}, {"visibility": ["p.g"]}, False),
    ],
)
def test_exact_lists_and_visibility_get_the_verdict_of_tach(tmp_path, importer, imported, passes):
    settings = {"exact": True, "layers": ["top", "low"], "modules": [importer, {"path": "p.c", **imported}]}
    code = {
        "p/c.py": "",
        "p/g/x.py": "import p.c",
        "p/g/y.py": "",
        "p/ignoring.py": "import p.c  # tach-ignore",
    }
    write(tmp_path, {**code, "p/__init__.py": "", "p/g/__init__.py": "", "tach.toml": toml(settings)})
    ours = all(each.severity == "hint" for each in read_snapshot(tmp_path).check())
    assert ours == (run_peer(tmp_path, "tach", "check").returncode == 0) == passes
