import random

import pytest

from archline.settings.keys import FileRoles
from tests.support import open_workspace, state, write


def roles(root, files, **declared):
    workspace = open_workspace(write(root, files), roles=FileRoles(**declared))
    return {path: role.name.lower() for path, role in workspace.codebase.roles.items()}


def test_settings_set_any_role_and_have_the_last_word(tmp_path):
    files = {
        "app.ts": "import './checks/deep/a'",
        "checks/deep/a.ts": "",
        "checks/real.ts": "// @generated",
        "vendor/ours.ts": "",
        "lib/copy/a.ts": "",
        "lib/copy/patch/a.ts": "",
        "tests/a.api.ts": "",
    }
    found = roles(
        tmp_path,
        files,
        vendored=("/lib/copy", "!patch/"),
        generated=("*.api.ts",),
        test=("checks/",),
        source=("real.ts", "vendor"),
    )
    assert [found[path] for path in files] == [
        "source",
        "test",
        "source",
        "source",
        "vendored",
        "source",
        "generated",
    ]


def test_a_declared_test_does_not_make_what_it_imports_product(tmp_path):
    files = {"checks/a.ts": "import '../test/help'", "test/help.ts": ""}
    assert set(roles(tmp_path, files, test=("checks",)).values()) == {"test"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"src/spec/parse.ts": ""}, "source"),
        (
            {"src/spec/parse.ts": "", "src/spec/parse.test.ts": "", "src/a.ts": "import './spec/parse'"},
            "source",
        ),
        (
            {"src/spec/parse.test.ts": "", "src/spec/parse.ts": "", "src/a.ts": "import './spec/parse'"},
            "test",
        ),
        ({"spec/help.js": "", "spec/CartSpec.js": ""}, "test"),
        ({"tests/spec/help.js": ""}, "test"),
        ({"shop/testing/help.py": ""}, "test"),
        ({"tests/sample.go": "package a"}, "source"),
        ({"tests/sample.go": "package a", "tests/sample.py": ""}, "test"),
        ({"tests/sample.py": "", "tests/sample.go": "package a"}, "test"),
        ({"shop/vendor/ui/a.ts": "", "shop/vendor/ui/b.ts": "import '../../db'", "shop/db.ts": ""}, "source"),
        ({"vendor/models.py": "import db", "db.py": ""}, "source"),
        ({"shop/vendor/a.ts": "import './b'", "shop/vendor/b.ts": ""}, "vendored"),
        ({"deps/lua/a.c": '#include "../../src/fix.h"', "src/fix.h": ""}, "vendored"),
        ({"src/third_party/a.c": '#include "../fix.h"', "src/fix.h": ""}, "vendored"),
    ],
)
def test_an_ambiguous_name_needs_more_evidence(tmp_path, files, expected):
    assert roles(tmp_path, files)[next(iter(files))] == expected


def test_a_live_workspace_has_the_roles_of_a_new_one(tmp_path):
    rng = random.Random(1)
    folders = ("src", "src/spec", "src/vendor", "src/vendor/x", "test", "checks", "test/ours")
    paths = [f"{folder}/{name}.ts" for folder in folders for name in ("a", "a.test")]
    paths.append("test/a.go")
    declared = FileRoles(test=("checks",), source=("ours",))
    live = open_workspace(tmp_path, live=True, roles=declared)
    for _ in range(200):
        path = rng.choice(paths)
        lines = [f"import '{'../' * path.count('/')}{each}'" for each in rng.sample(paths, rng.randrange(2))]
        text = "\n".join(rng.choice(([], [], ["// @generated"])) + lines)
        write(tmp_path, {path: None if (tmp_path / path).exists() and rng.random() < 0.5 else text})
        live.refresh([path])
        assert state(live) == state(open_workspace(tmp_path, roles=declared))
