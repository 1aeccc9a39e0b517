"""Random projects, in which every module calls earlier ones in random ways, give the same sum after moves."""

import random
import subprocess
import sys

import pytest

from archline.languages.python.rewriting.reading.module_locations import relative_name
from archline.refactoring.moving_files import moved_paths
from tests.refactoring.projects import sources_in
from tests.support import write

PACKAGES = ["top", "top/a", "top/a/b", "top/c", "side", "side/d"]
FORMS = [
    ("import {module}", "{module}.value()"),
    ("import {module} as m{n}", "m{n}.value()"),
    ("from {module} import value as v{n}", "v{n}()"),
    ("from {package} import {leaf}", "{leaf}.value()"),
    ("from {near} import {leaf}", "{leaf}.value()"),
    ("from {near} import {leaf} as m{n}", "int(f'{{m{n}.value()}}')"),
    ("import {module}; import {package} as p{n}", "p{n}.{leaf}.value() + p{n}.BASE"),
    ("import {module}", "{package}.BASE"),
    ("import importlib", "importlib.import_module('{module}').value()"),
    ("import pkgutil", "pkgutil.resolve_name('{module}:value')()"),
]


def random_project(rng):
    files = {f"{package}/__init__.py": f"BASE = {n}\n" for n, package in enumerate(PACKAGES)}
    locations = [f"{rng.choice(PACKAGES)}/leaf{n}" for n in range(8)]
    for index, location in enumerate(locations):
        imports, terms = {"": [], "    ": []}, [str(index)]
        for n, target in enumerate(rng.sample(locations[:index], min(index, 3))):
            folder, _, leaf = target.rpartition("/")
            names = {"module": target.replace("/", "."), "package": folder.replace("/", "."), "leaf": leaf}
            is_near = target.partition("/")[0] == location.partition("/")[0]
            near = relative_name(f"{location}.py", folder) if is_near else names["package"]
            statement, term = (part.format(n=n, near=near, **names) for part in rng.choice(FORMS))
            indent = rng.choice(["", "    "]) if statement.startswith("from") else ""
            imports[indent].append(indent + statement)
            terms.append(term)
        lines = [*imports[""], "def value():", *imports["    "], f"    return {' + '.join(terms)}", ""]
        files[f"{location}.py"] = "\n".join(lines)
    names = [location.replace("/", ".") for location in locations]
    return files | {"main.py": "".join(f"import {name}\nprint({name}.value())\n" for name in names)}


def output(root):
    done = subprocess.run([sys.executable, "-BS", "main.py"], cwd=root, capture_output=True, text=True)
    return done.stdout, done.stderr


@pytest.mark.parametrize("seed", range(8))
def test_moves_keep_what_a_project_computes(tmp_path, seed):
    rng = random.Random(seed)
    expected = output(write(tmp_path, random_project(rng)))
    assert not expected[1]
    for step in range(3):
        sources = sources_in(tmp_path)
        paths = sorted(path.removesuffix("/__init__.py") for path in sources.files() if path != "main.py")
        source = rng.choice(paths)
        folders = [p + "/" for p in paths if not p.endswith(".py") and not f"{p}/".startswith(f"{source}/")]
        name = rng.choice([f"moved{step}", f"new{step}/{source.rpartition('/')[2].removesuffix('.py')}"])
        destination = rng.choice(["", *folders]) + name + ".py" * source.endswith(".py")
        write(tmp_path, moved_paths(sources, source, destination).changed)
        assert output(tmp_path) == expected, (source, destination)
