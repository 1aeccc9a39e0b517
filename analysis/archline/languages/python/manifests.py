"""Reads the import roots that a project's manifests declare."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from archline.graph.paths import join, normalised
from archline.languages.manifests import manifest_text
from archline.languages.protocol import View

# Where `pyproject.toml` names roots, below `tool`. A step into a list goes into each of its items.
_ROOTS = (
    ("setuptools", "package-dir", ""),
    ("setuptools", "packages", "find", "where"),
    ("poetry", "packages", "from"),
    ("pdm", "build", "package-dir"),
    ("maturin", "python-source"),
    ("uv", "build-backend", "module-root"),
    ("hatch", "build", "sources"),
    ("hatch", "build", "targets", "wheel", "sources"),
    ("pytest", "pythonpath"),
    ("pytest", "ini_options", "pythonpath"),
    ("tach", "source_roots"),
    ("pyright", "extraPaths"),
    ("mypy", "mypy_path"),
)
_PACKAGES = ("hatch", "build", "targets", "wheel", "packages")
# These can be tables on the way to a root, or can name a module or a script.
_MAY_BE_STRINGS = (("setuptools", "packages"), ("pdm", "build"))
_PACKAGE_DIR = re.compile(r"""package_dir\s*+=\s*+\{\s*+(?:""|'')\s*+:\s*+["']([\w./-]++)["']""")


class _BrokenManifest(Exception):
    """Its arguments are a message and a line."""


def declared_roots(view: View, folder: str) -> tuple[str, ...]:
    names: list[str] = []
    for manifest, read in _PARSERS.items():
        if view.is_file(path := join(folder, manifest)):
            try:
                names += read(manifest_text(view, path))
            except _BrokenManifest as fault:
                view.complain(path, *fault.args)
    roots = (normalised(join(folder, name)) for name in names)
    return tuple(dict.fromkeys(root for root in roots if root and root != folder))


def _in_pyproject(text: str) -> list[str]:
    import tomllib

    try:
        tool = tomllib.loads(text).get("tool")
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise _BrokenManifest(f"This file is not valid TOML: {error}", int(line[1]) if line else 1) from None
    for steps in (*_ROOTS, _PACKAGES):
        _check_types(tool, steps)
    named = [name for steps in _ROOTS for name in strings_at(tool, steps)]
    return named + [f"{package}/.." for package in strings_at(tool, _PACKAGES)]


def strings_at(value: Any, steps: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from strings_at(item, steps)
    elif steps and isinstance(value, dict):
        yield from strings_at(value.get(steps[0]), steps[1:])
    elif not steps and isinstance(value, str):
        yield value


def _check_types(value: Any, steps: tuple[str, ...], taken: int = 0) -> None:
    """The steps must lead through tables to paths. The first `taken` of them have led to `value`."""
    if isinstance(value, list):
        for item in value:
            _check_types(item, steps, taken)
    elif isinstance(value, dict):
        if taken < len(steps):
            _check_types(value.get(steps[taken]), steps, taken + 1)
    elif value and not (isinstance(value, str) and (taken == len(steps) or steps[:taken] in _MAY_BE_STRINGS)):
        key = ".".join(("tool", *filter(None, steps[:taken])))
        raise _BrokenManifest(f"{key} should be {'a table' if taken < len(steps) else 'a path'}", 1)


def _in_ini(text: str) -> list[str]:
    import configparser

    ini = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        ini.read_string(text)
    except configparser.ParsingError as error:
        line = getattr(error, "lineno", None) or error.errors[0][0]
        raise _BrokenManifest(
            "This file is not valid INI: this line is no setting of a section", line
        ) from None
    mapped = [line.strip() for line in ini.get("options", "package_dir", fallback="").splitlines()]
    paths = (ini.get(section, "pythonpath", fallback="") for section in ("pytest", "tool:pytest"))
    return [*(line[1:].strip() for line in mapped if line.startswith("=")), *" ".join(paths).split()]


_PARSERS: dict[str, Callable[[str], list[str]]] = {
    "pyproject.toml": _in_pyproject,
    "setup.cfg": _in_ini,
    "pytest.ini": _in_ini,
    "setup.py": _PACKAGE_DIR.findall,
}
