import os

import pytest

from archline.workspace.file_scan import LARGEST_MANIFEST
from tests.support import edges, open_workspace, write

SCRIPT = {"a.ts": "import 'k'", "k/package.json": '{"name": "k"}', "k/index.ts": ""}
MODULE = {"a.py": "import k", "elsewhere/k.py": ""}
TWINS = {
    "src/main/java/A.java": "class A { B b; }",
    "x/src/main/java/B.java": "class B {}",
    "y/src/main/java/B.java": "class B {}",
    "x/pom.xml": "<project><artifactId>x</artifactId></project>",
}
PATHS = '{"compilerOptions": {"paths": {"k": ["k"]}}}'
# For each manifest: a text that works, one with a value of the wrong type, and the rest of the project.
MANIFESTS = {
    "package.json": ('{"workspaces": ["k"]}', '{"workspaces": 5}', SCRIPT),
    "tsconfig.json": (PATHS, '{"compilerOptions": {"paths": {"k": [5]}}}', SCRIPT),
    "base.json": (PATHS, '{"compilerOptions": 5}', SCRIPT | {"tsconfig.json": '{"extends": "./base"}'}),
    "app.json": (PATHS, '{"files": 5}', SCRIPT | {"tsconfig.json": '{"references": [{"path": "app.json"}]}'}),
    "pnpm-workspace.yaml": ("packages: [k]", "packages: {k: 1}", SCRIPT),
    "lerna.json": ('{"packages": ["k"]}', '{"packages": 5}', SCRIPT),
    "pyproject.toml": ('tool.mypy.mypy_path = "elsewhere"', 'tool.setuptools.package-dir = "x"', MODULE),
    "setup.cfg": ("[options]\npackage_dir =\n  =elsewhere", "[options]\npackage_dir", MODULE),
    "compile_commands.json": (
        '[{"directory": ".", "file": "a.c", "command": "cc -Ix"}]',
        '[{"file": 5}]',
        {"a.c": "#include <k.h>", "x/k.h": "", "y/k.h": ""},
    ),
    "pom.xml": (
        "<project><dependencies><dependency><artifactId>x</artifactId></dependency></dependencies></project>",
        "<project>",
        TWINS,
    ),
}


@pytest.mark.parametrize("name", MANIFESTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_manifest_is_read_however_it_is_saved(tmp_path, name, encoding):
    text, _, rest = MANIFESTS[name]
    workspace = open_workspace(write(tmp_path, rest | {name: text.encode(encoding)}))
    assert len(edges(workspace)) == 1 and not workspace.complaints()


@pytest.mark.parametrize("name", MANIFESTS)
@pytest.mark.parametrize("fault", ["syntax", "type", "UTF-16", "too large to open"])
def test_no_broken_manifest_reads_as_empty(tmp_path, name, fault):
    text, mistyped, rest = MANIFESTS[name]
    broken = {"syntax": "{[" + text, "type": mistyped}.get(fault, text.encode("utf-16"))
    write(tmp_path, rest | {name: broken})
    if fault == "too large to open":
        os.truncate(tmp_path / name, LARGEST_MANIFEST + 1)
    [complaint] = open_workspace(tmp_path).complaints()
    assert complaint.may_hide_imports
    assert complaint.path == name or name.removesuffix(".json") in complaint.message
