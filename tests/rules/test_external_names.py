"""A name in `external` either can match an import, or is a problem in the settings."""

import json

import pytest

from archline import read_snapshot
from archline.api.live_project import LiveProject
from tests.rules.projects import found
from tests.support import archline, write

PYTHON, SCRIPT, JAVA = "app/a.py", "app/a.ts", "app/A.java"


def project(root, name, path, text):
    rule = f'[[rules]]\ntype = "forbidden"\nname = "Out"\nfrom = ["app/"]\nexternal = [{json.dumps(name)}]\n'
    return write(root, {"archline.toml": rule, path: text})


@pytest.mark.parametrize(
    ("name", "path", "text", "severity", "words"),
    [
        ("PyYAML", PYTHON, "import yaml", "error", "Write 'yaml'"),
        ("Pillow", PYTHON, "", "error", "Write 'PIL'"),
        ("Django", PYTHON, "from django.db import models", "error", "Write 'django'"),
        ("python-dateutil", PYTHON, "import dateutil.tz", "error", "Write 'dateutil'"),
        ("google-cloud-storage", PYTHON, "import google.cloud.storage", "error", "'google.cloud.storage'"),
        ("some-library", PYTHON, "", "error", "no name that an import can have"),
        ("requests>=2", PYTHON, "import requests", "error", "no name that an import can have"),
        ("com.google.guava:guava", JAVA, "class A {}", "error", "no name that an import can have"),
        ("lodash@4", SCRIPT, "import 'lodash';", "error", "no name that an import can have"),
        ("<stdio.h>", "app/a.c", "#include <stdio.h>", "error", "no name that an import can have"),
        ("React", SCRIPT, "import 'react/jsx-runtime';", "error", "Write 'react'"),
        ("reqeusts", PYTHON, "import requests", "hint", "unlike 'requests'"),
        ("pyenchant", PYTHON, "import enchant", "hint", "unlike 'enchant'"),
        ("slf4j", JAVA, "import org.slf4j.Logger; class A { Logger l; }", "hint", "unlike 'org.slf4j'"),
    ],
)
def test_a_name_that_no_import_has_is_a_problem(tmp_path, name, path, text, severity, words):
    (problem,) = read_snapshot(project(tmp_path, name, path, text)).check_report().findings
    assert (problem.code, problem.severity, problem.line) == ("invalid-config", severity, 5)
    assert words in problem.message


@pytest.mark.parametrize(
    ("name", "path", "text"),
    [
        ("httpx", PYTHON, "import http"),
        ("ujson", PYTHON, "import json"),
        ("boto*", PYTHON, ""),
        ("(pyarrow)", PYTHON, "import arrow"),
        ("react-dom", SCRIPT, "import 'react';"),
        ("pillow", SCRIPT, ""),
        ("npm:lodash@4", SCRIPT, ""),
        ("java.util.Set", JAVA, "import java.util.Map; class A { Map m; }"),
    ],
)
def test_a_package_that_is_only_absent_is_no_problem(tmp_path, name, path, text):
    assert found(project(tmp_path, name, path, text)) == []


POM = "<project><dependencies><dependency><groupId>org.slf4j</groupId><artifactId>a</artifactId></dependency>"


@pytest.mark.parametrize(
    ("name", "path", "others"),
    [
        ("requests", PYTHON, {"tool.py": "import requests"}),
        ("subprocess", PYTHON, {}),
        ("urllib.request", PYTHON, {}),
        ("yaml", PYTHON, {"pyproject.toml": '[project]\ndependencies = ["PyYAML>=6"]'}),
        ("idna", PYTHON, {"uv.lock": '[[package]]\nname = "idna"\n'}),
        ("node:fs", SCRIPT, {}),
        ("lodash", SCRIPT, {"package.json": '{"devDependencies": {"lodash": "4"}}'}),
        ("@a/b", SCRIPT, {"package-lock.json": '{"packages": {"node_modules/@a/b": {}}}'}),
        ("@a/b", SCRIPT, {"yarn.lock": '"@a/b@^1":\n'}),
        ("ms", SCRIPT, {"pnpm-lock.yaml": "packages:\n  ms@2.1.3:\n"}),
        ("java.sql", JAVA, {}),
        ("org.slf4j", "app/a.kt", {"pom.xml": f"{POM}</dependencies></project>"}),
        ("os/exec", "app/a.go", {}),
        ("a.io/b", "app/a.go", {"go.mod": "module m\nrequire a.io/b v1.0.0\n"}),
        ("std::fs", "app/lib.rs", {}),
        ("serde_json", "app/lib.rs", {"Cargo.lock": '[[package]]\nname = "serde-json"\n'}),
        ("Dapper", "app/A.cs", {"app/app.csproj": '<Project><PackageReference Include="Dapper"/></Project>'}),
        ("stdio.h", "app/a.c", {}),
    ],
)
def test_a_name_is_verified_only_if_something_has_it(tmp_path, name, path, others):
    write(tmp_path, others)
    assert read_snapshot(project(tmp_path, name, path, "")).check_report().unverified == {}
    assert list(read_snapshot(project(tmp_path, f"{name}zz", path, "")).check_report().unverified) == ["Out"]


@pytest.mark.parametrize(
    ("name", "verdict"), [("reqests", "unverified"), ("(never_had)", "kept"), ("*", "kept")]
)
def test_a_rule_with_an_unknown_name_passes_but_is_not_called_kept(tmp_path, name, verdict):
    done = archline("check", project(tmp_path, name, PYTHON, ""))
    assert done.returncode == 0 and f"1 rule {verdict}." in done.stdout
    assert (f"Not verified: {name!r} in the rule 'Out'" in done.stdout) == (verdict == "unverified")


def test_the_problem_follows_edits(tmp_path):
    live = LiveProject(project(tmp_path, "Flask", PYTHON, "").resolve(), {})
    for text, count in (("", 0), ("import flask", 1), ("import flask, os", 1), ("import os", 0)):
        live.edit(live.root / PYTHON, text)
        assert len(live.problems()) == count


def test_another_tool_s_verdict_stays(tmp_path):
    contract = "name = Out\ntype = forbidden\nsource_modules = app\nforbidden_modules = PyYAML\n"
    settings = "[importlinter]\nroot_package = app\ninclude_external_packages = True\n"
    files = {
        ".importlinter": f"{settings}[importlinter:contract:a]\n{contract}",
        "app/__init__.py": "import yaml",
    }
    done = archline("check", write(tmp_path, files))
    assert done.returncode == 0 and "Write 'yaml'" in done.stdout


def test_a_namesake_in_the_project_does_not_lift_a_ban(tmp_path):
    write(tmp_path, {"tools/stubs/redis.py": ""})
    assert found(project(tmp_path, "redis", PYTHON, "import redis")) == ["app/a.py:1 forbidden-import"]
    assert found(project(tmp_path, "*", PYTHON, "from . import gone")) == []
