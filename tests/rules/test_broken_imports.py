"""An import that has lost its file is an error, unless something rightly stands in for the file."""

import pytest

from archline import read_snapshot
from archline.api.baseline_update import add_to_baseline, updated_baseline
from archline.api.live_project import LiveProject
from tests.rules.projects import found
from tests.support import commit, write

PYTHON = {"pkg/__init__.py": "", "pkg/rows.py": "class Row: ...\n", "pkg/other.py": ""}
ALIASED = {
    "tsconfig.json": '{"compilerOptions": {"paths": {"dates": ["./src/dates.ts"]}}}',
    "src/dates.ts": "export const today = 1;\n",
    "a.ts": "import { today } from 'dates';\ntoday;\n",
}
WORKSPACE = {
    "package.json": '{"workspaces": ["libs/*"], "dependencies": {"dates": "workspace:*"}}',
    "libs/dates/package.json": '{"name": "dates"}',
    "libs/dates/index.ts": "export const today = 1;\n",
    "a.ts": ALIASED["a.ts"],
}
SIX = {"six.py": "PY2 = False\n", "a.py": "import six\n"}
ROW = "com/shop/db/Row.java"
JAVA = {
    ROW: "package com.shop.db; public class Row {}",
    "com/shop/db/Key.java": "package com.shop.db; class Key {}",
}
PLATFORMS = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": '#[cfg_attr(unix, path = "u.rs")]\n#[cfg_attr(windows, path = "w.rs")]\nmod os;\n',
    "src/u.rs": "",
    "src/w.rs": "",
}
SHARED_SOURCE = {
    "Directory.Packages.props": '<Project><ItemGroup><PackageVersion Include="Shop"/></ItemGroup></Project>',
    "Shop.Web/Shop.Web.csproj": '<Project><ItemGroup><Compile Include="../Lib/*.cs"/></ItemGroup></Project>',
    "Shop.Web/Page.cs": "namespace Shop.Web; class Page : Row {}",
    "Lib/Row.cs": "namespace Shop; class Row {}",
}
GO_MOD = "module x.test/app\nrequire x.test/db v1.0.0\n"
GO_DB = {"db/go.mod": "module x.test/db\n", "db/db.go": "package db\n"}
GO = GO_DB | {"app/go.mod": GO_MOD, "app/a.go": 'package app\nimport _ "x.test/db"\n'}
GO_REPLACED = GO | {"app/go.mod": GO_MOD + "replace x.test/db => ../db\n"}
GO_WORKSPACE = GO | {"go.work": "use (\n./app\n./db\n)\n"}
CRATE = {
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
    "src/lib.rs": "pub struct Row;\n",
    "src/main.rs": "use shop::Row;\n",
}
HEADER = {"inc/rows.h": "int rows;\n", "a.c": '#include "rows.h"\n'}


def pom(group, artifact, version="1.0"):
    coordinates = f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>"
    library = f"<dependency>{coordinates}</dependency>"
    return {
        "pom.xml": f"<project><groupId>com.shop</groupId><dependencies>{library}</dependencies></project>"
    }


def gradle(library):
    return {"build.gradle": f'dependencies {{ implementation "{library}:1.0" }}'}


def uses_row(header):
    return JAVA | {"A.java": f"{header} class A {{ Row row; }}"}


BROKEN = {
    "a deleted module": (PYTHON | {"a.py": "from pkg.rows import Row\n"}, {"pkg/rows.py": None}),
    "a submodule": (PYTHON | {"a.py": "from pkg import other, rows\n"}, {"pkg/rows.py": None}),
    "a submodule of a namespace": (
        {"ns/rows.py": "", "ns/other.py": "", "a.py": "from ns import other, rows\n"},
        {"ns/rows.py": None},
    ),
    "a submodule in its own package": (
        PYTHON | {"pkg/__init__.py": "from . import rows\n"},
        {"pkg/rows.py": None},
    ),
    "a whole package": (PYTHON | {"a.py": "from pkg import rows\n"}, dict.fromkeys(PYTHON)),
    "a name of a package": (PYTHON | {"a.py": "from pkg import VERSION\n"}, {"pkg/__init__.py": None}),
    "a name of a project that its own extras require": (
        PYTHON
        | {
            "a.py": "from pkg import VERSION\n",
            "pyproject.toml": '[project]\nname = "pkg"\noptional-dependencies.all = ["pkg[fast]"]\n',
        },
        {"pkg/__init__.py": None},
    ),
    "a member of a workspace": (
        SIX | {"pyproject.toml": 'project.dependencies = ["six"]\ntool.uv.sources.six.workspace = true\n'},
        {"six.py": None},
    ),
    "in a test": (PYTHON | {"tests/test_a.py": "import pkg.rows\n"}, {"pkg/rows.py": None}),
    "newly written": (PYTHON, {"pkg/rows.py": None, "a.py": "import pkg.rows\n"}),
    "a module that looks external": (SIX | {"pyproject.toml": '[project]\nname = "six"\n'}, {"six.py": None}),
    "a moved file": (ALIASED, {"src/dates.ts": None, "src/days.ts": ALIASED["src/dates.ts"]}),
    "a moved importer": (
        {"b.ts": "", "a.ts": "import './b';\nexport const a = 1;\n"},
        {"a.ts": None, "src/a.ts": "import './b';\nexport const a = 1;\n"},
    ),
    "a dropped alias": (ALIASED, {"tsconfig.json": "{}"}),
    "the same beside an old broken manifest": (
        ALIASED | {"old/pom.xml": "<", "old/A.java": "class A {}"},
        {"tsconfig.json": "{}"},
    ),
    "the same beside a test's broken manifest": (
        ALIASED,
        {"tsconfig.json": "{}", "tests/bad/A.csproj": "<", "tests/bad/A.cs": "class A {}"},
    ),
    "a package of the workspace": (WORKSPACE, {"libs/dates/package.json": None, "libs/dates/index.ts": None}),
    "an imported type": (uses_row("import com.shop.db.Row;"), {ROW: None}),
    "a type of a whole package": (
        uses_row("import com.shop.db.Row;") | pom("com.shop", "mail"),
        dict.fromkeys(JAVA),
    ),
    "a type of a build that declares no group": (
        uses_row("package com.shop.web; import com.shop.db.Row;") | gradle("com.shop.post:mail"),
        {ROW: None},
    ),
    "a type whose package stays": (
        uses_row("import com.shop.db.Row;") | pom("com.shop", "shop-db"),
        {ROW: None},
    ),
    "a package that shares a word with a library": (
        uses_row("import com.shop.db.Row;") | pom("com.shop", "mail-db"),
        dict.fromkeys(JAVA),
    ),
    "a package that is named like another module": (
        uses_row("import com.shop.db.Row;") | pom("com.shop", "shop-db", "${project.version}"),
        dict.fromkeys(JAVA),
    ),
    "a module's file for the first platform": (PLATFORMS, {"src/u.rs": None}),
    "a module's file for the last platform": (PLATFORMS, {"src/w.rs": None}),
    "a crate's manifest": (CRATE, {"Cargo.toml": None}),
    "a Go module that a folder replaces": (GO_REPLACED, dict.fromkeys(GO_DB)),
    "the sources of that module": (GO_REPLACED, {"db/db.go": None}),
    "the manifest of that module": (GO_REPLACED, {"db/go.mod": None}),
    "a Go module that the workspace uses": (GO_WORKSPACE, dict.fromkeys(GO_DB)),
    "the sources of the workspace's module": (GO_WORKSPACE, {"db/db.go": None}),
    "a source that projects share": (SHARED_SOURCE, {"Lib/Row.cs": None}),
    "a type by wildcard": (uses_row("import com.shop.db.*;"), {ROW: None}),
    "a type of the same package": (uses_row("package com.shop.db;"), {ROW: None}),
    "a type in another package": (
        uses_row("package com.shop.db;"),
        {ROW: "package web; public class Row {}"},
    ),
    "a header": (HEADER, {"inc/rows.h": None}),
    "a header in angle brackets": (HEADER | {"a.c": "#include <rows.h>\n"}, {"inc/rows.h": None}),
}
SOUND = {
    "mended too": (PYTHON | {"a.py": "import pkg.rows\n"}, {"pkg/rows.py": None, "a.py": ""}),
    "never resolved": (PYTHON | {"a.py": "import pkg.nothing\n"}, {"a.py": "\nimport pkg.nothing\n"}),
    "now a package": (
        PYTHON | {"a.py": "from pkg import rows\n"},
        {"pkg/rows.py": None, "pkg/rows/__init__.py": ""},
    ),
    "now a namespace": (PYTHON | {"a.py": "import pkg\n"}, {"pkg/__init__.py": None}),
    "now compiled": (PYTHON | {"a.py": "import pkg.rows\n"}, {"pkg/rows.py": None, "pkg/rows.pyx": ""}),
    "now skipped": (PYTHON | {"a.py": "from pkg import rows\n"}, {"pkg/rows.py": b"\0"}),
    "now excluded": (PYTHON | {"a.py": "import pkg.rows\n"}, {"archline.toml": 'exclude = ["rows.py"]'}),
    **{
        f"now bound by {text!r}": (
            PYTHON | {"a.py": "from pkg import rows\n"},
            {"pkg/rows.py": None, "pkg/__init__.py": text},
        )
        for text in (
            "def rows(): ...",
            "from . import other as rows",
            "from .other import rows",
            "import rows",
        )
    },
    "now standard": ({"enum.py": "", "a.py": "import enum\n"}, {"enum.py": None}),
    **{
        f"now listed in {name}": (SIX, {"six.py": None, name: text})
        for name, text in {
            "pyproject.toml": '[project]\ndependencies = ["Six>=1"]\n',
            "Pipfile": '[packages]\nsix = "*"\n',
            "requirements.txt": "attrs\nsix==1.16\n",
            "setup.cfg": "[options]\ninstall_requires =\n  attrs\n  six\n",
            "setup.py": 'setup(\n  install_requires=["attrs[x]", "six"],\n)\n',
        }.items()
    },
    "now from a registry": (
        ALIASED,
        {"tsconfig.json": "{}", "package.json": '{"dependencies": {"dates": "^1"}}'},
    ),
    "now from a library": (
        uses_row("import com.shop.db.Row;"),
        dict.fromkeys(JAVA) | pom("com.shop", "shop-db"),
    ),
    "now from another organisation's library": (
        uses_row("package org.post; import com.shop.db.Row;"),
        dict.fromkeys(JAVA) | gradle("com.shop.code:tables"),
    ),
    "now a nested type": (
        uses_row("package com.shop.db;"),
        {ROW: None, "A.java": "package com.shop.db; class A { Row row; class Row {} }"},
    ),
    "now only in a comment": (
        uses_row("package com.shop.db;"),
        {ROW: None, "A.java": "package com.shop.db; class A { /* Row */ }"},
    ),
    "now behind a broken manifest": (ALIASED, {"tsconfig.json": "{ ]"}),
    "now a published Go module": (GO_REPLACED, dict.fromkeys(GO_DB) | {"app/go.mod": GO_MOD}),
    "now out of the Go workspace": (GO_WORKSPACE, dict.fromkeys(GO_DB) | {"go.work": "use ./app\n"}),
    "now in a checkout beside this one": (
        GO_REPLACED,
        dict.fromkeys(GO_DB) | {"app/go.mod": GO_MOD + "replace x.test/db => ../../db\n"},
    ),
    "now ambiguous": (HEADER, {"other/rows.h": "long others;\n"}),
}


def broken_in(findings):
    return [finding for finding in findings if finding.code == "broken-import"]


@pytest.mark.parametrize("case", [*BROKEN, *SOUND])
def test_check_and_the_editor_agree_on_what_is_broken(tmp_path, case):
    before, change = (BROKEN | SOUND)[case]
    live = LiveProject(commit(write(tmp_path, before | {"main.py": ""})), {})
    assert not broken_in(live.findings())
    for name, text in change.items():
        live.refresh([write(tmp_path, {name: text}) / name])
        live.findings()
    broken = broken_in(read_snapshot(tmp_path, "HEAD").check())
    assert [each.severity for each in broken] == ["error"] * (case in BROKEN)
    assert broken_in(live.findings()) == broken


def test_the_message_says_where_the_file_went(tmp_path):
    before, change = BROKEN["a moved file"]
    (finding,) = read_snapshot(write(commit(write(tmp_path, before)), change), "HEAD").check()
    assert finding.message == "src/dates.ts has moved to src/days.ts, so this import leads nowhere."


def test_a_comment_excuses_it_and_is_not_unused_later(tmp_path):
    commit(write(tmp_path, SIX))
    write(tmp_path, {"six.py": None, "a.py": "import six  # archline: ignore[broken-import]\n"})
    assert found(tmp_path, "HEAD") == found(tmp_path) == []


def test_the_baseline_excuses_it_and_keeps_its_entry(tmp_path):
    live = LiveProject(write(commit(write(tmp_path, SIX)), {"six.py": None}), {})
    add_to_baseline(live, *live.findings())
    assert not broken_in(read_snapshot(tmp_path, "HEAD").check())
    assert [each.code for each in updated_baseline(read_snapshot(tmp_path).state).entries] == [
        "broken-import"
    ]


def test_diff_calls_it_neither_removed_nor_the_end_of_a_cycle(tmp_path):
    commit(write(tmp_path, {"a.py": "import b\n", "b.py": "import a\n"}))
    difference = read_snapshot(write(tmp_path, {"b.py": None}), "HEAD").diff()
    assert (difference.broken_imports, difference.removed_imports, difference.broken_cycles.edges) == (
        1,
        1,
        0,
    )
