"""Layouts as people have them. `# -> path` marks every edge that Python would follow."""

import re

import pytest

from tests.support import edges, write

LAYOUTS = {
    "Hatch's sources and dev-mode-dirs": """
        === pyproject.toml
        [tool.hatch.build]
        dev-mode-dirs = ["tooling"]
        [tool.hatch.build.targets.wheel.sources]
        "code" = ""
        "more/till" = "till"
        "impl" = "acme/core"
        === code/shop.py
        === tooling/saw.py
        === more/till/drawer.py
        === impl/__init__.py
        === impl/gears.py
        === tests/test_a.py
        import shop, saw  # -> code/shop.py # -> tooling/saw.py
        import till.drawer  # -> more/till/drawer.py
        from acme.core import gears, NAME  # -> impl/gears.py # -> impl/__init__.py
    """,
    "setuptools renames a folder": """
        === a/setup.py
        setup(package_dir={"shop": "code", "other": here + "/x"})
        === a/code/cart.py
        === b/setup.cfg
        [options]
        package_dir =
            till = impl
        === b/impl/__init__.py
        import shop.cart  # -> a/code/cart.py
        === run.py
        import till  # -> b/impl/__init__.py
    """,
    "members of workspaces are no fixtures": """
        === pyproject.toml
        [tool.uv.workspace]
        members = ["packages/**"]
        [tool.hatch.envs.default]
        workspace.members = [{path = "examples/kit"}]
        === packages/app/pyproject.toml
        === packages/app/src/acme_app/__init__.py
        import acme_testing  # -> packages/dev/testing/src/acme_testing/__init__.py
        import acme_kit  # -> examples/kit/acme_kit.py
        import unlisted
        === packages/dev/testing/pyproject.toml
        === packages/dev/testing/src/acme_testing/__init__.py
        === examples/kit/pyproject.toml
        project.name = "acme-kit"
        === examples/kit/acme_kit.py
        === examples/other/pyproject.toml
        === examples/other/src/unlisted/__init__.py
    """,
    "an edit of sys.path holds from its line on, in its order": """
        === run/early.py
        import sys, gauges
        sys.path.append("../a")
        === run/late.py
        import sys
        sys.path.append("../a")
        sys.path.insert(0, "../b")
        sys.path.append("../c")
        import gauges  # -> b/gauges.py
        === a/gauges.py
        === b/gauges.py
        === c/gauges.py
    """,
    "conftest.py edits sys.path for the tests below it": """
        === tests/conftest.py
        import sys, pathlib
        sys.path.insert(0, str(pathlib.Path(__file__).parent.parent / "tools"))
        === tests/unit/test_a.py
        import saw  # -> tools/saw.py
        === other/run.py
        import saw
        === tools/saw.py
    """,
    "setup.cfg names the root": """
        === setup.cfg
        [options]
        package_dir =
            = code
        === code/shop/__init__.py
        === tests/test_a.py
        import shop  # -> code/shop/__init__.py
    """,
    "setup.py names the root": """
        === setup.py
        setup(package_dir={"": "source"})
        === source/shop.py
        === tests/test_a.py
        import shop  # -> source/shop.py
    """,
    "pytest.ini names the root": """
        === pytest.ini
        [pytest]
        pythonpath = . server
        === server/shop.py
        === tests/test_a.py
        import shop  # -> server/shop.py
    """,
    "src with no manifest": """
        === src/shop/cart.py
        import shop.tax  # -> src/shop/tax.py
        === src/shop/tax.py
        === tests/test_a.py
        from shop import cart  # -> src/shop/cart.py
        from src.shop import tax  # -> src/shop/tax.py
    """,
    "a backend beside its tests": """
        === backend/app/__init__.py
        def create(): ...
        === backend/app/models.py
        === plugins/redis/__init__.py
        === tests/test_a.py
        import app.models  # -> backend/app/models.py
        from app import create  # -> backend/app/__init__.py
        from redis import Redis
        import redis
    """,
    "Django with its apps on the path": """
        === site/manage.py
        === site/config/__init__.py
        === site/config/celery.py
        from celery import Celery
        === site/config/urls.py
        from users import views  # -> site/apps/users/views.py
        import apps.users.models  # -> site/apps/users/models.py
        === site/apps/__init__.py
        === site/apps/users/__init__.py
        === site/apps/users/models.py
        === site/apps/users/views.py
        from users.models import User  # -> site/apps/users/models.py
    """,
    "a stray __init__ at the top": """
        === __init__.py
        === shop/__init__.py
        === shop/tax.py
        === shop/cart.py
        from shop import tax  # -> shop/tax.py
    """,
    "a stray __init__ beside a manifest": """
        === libs/shop/__init__.py
        === libs/shop/pyproject.toml
        === libs/shop/shop/__init__.py
        === libs/shop/shop/tax.py
        === libs/shop/shop/cart.py
        import shop.tax  # -> libs/shop/shop/tax.py
    """,
    "a workspace of libraries and services": """
        === pyproject.toml
        === packages/core/pyproject.toml
        === packages/core/src/core/__init__.py
        === packages/one-file/pyproject.toml
        === packages/one-file/one_file.py
        === services/worker/pyproject.toml
        === services/worker/celery.py
        === examples/demo/setup.py
        === examples/demo/redis/__init__.py
        === services/api/pyproject.toml
        === services/api/main.py
        import core  # -> packages/core/src/core/__init__.py
        import one_file  # -> packages/one-file/one_file.py
        import celery, redis
    """,
    "a service lacks what its namesake has": """
        === a/requirements.txt
        === a/app/__init__.py
        import app.extra
        === b/requirements.txt
        === b/app/__init__.py
        === b/app/extra.py
    """,
    "a library of test helpers": """
        === tests/acme-testing/pyproject.toml
        === tests/acme-testing/src/acme/testing/__init__.py
        === api/pyproject.toml
        === api/tests/test_a.py
        import acme.testing  # -> tests/acme-testing/src/acme/testing/__init__.py
    """,
    "a namespace in the style of pkgutil": """
        === a/setup.py
        === a/acme/__init__.py
        __path__ = __import__("pkgutil").extend_path(__path__, __name__)
        === a/acme/pay.py
        import acme.mail  # -> b/acme/mail.py
        === b/setup.py
        === b/acme/__init__.py
        __path__ = __import__("pkgutil").extend_path(__path__, __name__)
        === b/acme/mail.py
    """,
    "a folder that imports itself is a package": """
        === app/main.py
        from app import rows  # -> app/rows.py
        import redis
        === app/rows.py
        import json, redis
        === app/redis.py
        === app/json.py
    """,
    "a folder that is imported from the top is a package": """
        === main.py
        from garden import plan  # -> garden/plan.py
        === garden/plan.py
        import calendar
        === garden/calendar.py
    """,
    "a folder with relative imports is a package": """
        === app/main.py
        from .rows import Row  # -> app/rows.py
        import redis
        === app/rows.py
        === app/redis.py
    """,
    "an example named after a library": """
        === examples/flask/run.py
        from flask import Flask
        import views  # -> examples/flask/views.py
        === examples/flask/views.py
    """,
    "scripts and tests keep their neighbours": """
        === tests/helpers.py
        === tests/data.py
        === tests/test_a.py
        import tests.data  # -> tests/data.py
        import helpers  # -> tests/helpers.py
        === run.py
        import tools.sync  # -> tools/sync.py
        === util.py
        === tools/util.py
        === tools/sync.py
        import util  # -> tools/util.py
        if __name__ == "__main__": ...
    """,
    "tests that mirror the package": """
        === src/shop/__init__.py
        === src/shop/cart.py
        === tests/shop/__init__.py
        === tests/shop/test_cart.py
        from shop import cart  # -> src/shop/cart.py
    """,
    "packages with the names of tools' folders": """
        === build/__init__.py
        import env.paths  # -> env/paths.py
        === env/__init__.py
        === env/paths.py
        import build  # -> build/__init__.py
    """,
    "what is found before any file": """
        === __main__.py
        === errno.py
        === run.py
        import __main__, errno
    """,
    "a relative import cannot leave its top package": """
        === util.py
        === shop/__init__.py
        === shop/cart.py
        from .. import util
    """,
    "the workspace is a namespace package": """
        === util.py
        === main.py
        from .shop import cart  # -> shop/cart.py
        === shop/cart.py
        from .. import util  # -> util.py
    """,
    "a backend with no __init__ at all": """
        === backend/requirements.txt
        === backend/app/rows.py
        === backend/app/main.py
        from app.rows import Row  # -> backend/app/rows.py
        === tests/test_a.py
        from app import main  # -> backend/app/main.py
    """,
    "stubs for other people's packages": """
        === typings/yaml/__init__.pyi
        def load(): ...
        === run.py
        from yaml import load
    """,
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_gives_exactly_the_marked_edges(tmp_path, name):
    root = write(tmp_path, LAYOUTS[name])
    marked = {
        (file.relative_to(root).as_posix(), target)
        for file in root.rglob("*.py")
        for target in re.findall(r"# -> (\S+)", file.read_text())
    }
    assert {(source, target) for source, target, _ in edges(root)} == marked
