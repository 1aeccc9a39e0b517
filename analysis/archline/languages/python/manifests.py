"""Reads the import roots that a project's manifests declare, and the folders that they rename."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from archline.graph.paths import join, normalised
from archline.languages.manifests import manifest_text
from archline.languages.protocol import View

# A folder, and the package as which it is installed. For a root, that is "".
Mapped = tuple[str, str]

_HATCH = (("hatch", "build"), ("hatch", "build", "targets", "wheel"))
# Where `pyproject.toml` names roots, below `tool`. A step into a list goes into each of its items.
_ROOTS = (
    ("setuptools", "package-dir", ""),
    ("setuptools", "packages", "find", "where"),
    ("poetry", "packages", "from"),
    ("pdm", "build", "package-dir"),
    ("maturin", "python-source"),
    ("uv", "build-backend", "module-root"),
    *((*table, key) for table in _HATCH for key in ("sources", "dev-mode-dirs")),
    ("pytest", "pythonpath"),
    ("pytest", "ini_options", "pythonpath"),
    ("tach", "source_roots"),
    ("pyright", "extraPaths"),
    ("mypy", "mypy_path"),
)
_PACKAGES = tuple((*table, "packages") for table in _HATCH)
# These can be tables on the way to a root, or can name a module or a script.
_MAY_BE_STRINGS = (("setuptools", "packages"), ("pdm", "build"))
_PACKAGE_DIR = re.compile(r"package_dir\s*+=\s*+\{([^{}]*+)\}")
_LITERAL_ITEM = re.compile(r"""["']([\w.]*+)["']\s*+:\s*+["']([\w./-]++)["']\s*+(?:[,#]|\Z)""")


class _BrokenManifest(Exception):
    """Its arguments are a message and a line."""


def declared_roots(view: View, folder: str) -> tuple[str, ...]:
    roots = (place for place, package in view.memo(declared_folders, folder) if not package)
    return tuple(dict.fromkeys(root for root in roots if root and root != folder))


def declared_folders(view: View, folder: str) -> tuple[Mapped, ...]:
    found: list[Mapped] = []
    for manifest, read in _PARSERS.items():
        if view.is_file(path := join(folder, manifest)):
            try:
                found += read(manifest_text(view, path))
            except _BrokenManifest as fault:
                view.complain(path, *fault.args)
    places = ((normalised(join(folder, name)), package) for name, package in found)
    return tuple(_simplified(place, package) for place, package in places if place is not None)


def _simplified(place: str, package: str) -> Mapped:
    """To install `lib/shop` as `shop` is to make `lib` a root."""
    ending = "/" + package.replace(".", "/")
    return (f"/{place}".removesuffix(ending)[1:], "") if f"/{place}".endswith(ending) else (place, package)


def _in_pyproject(text: str) -> list[Mapped]:
    import tomllib

    try:
        tool = tomllib.loads(text).get("tool")
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise _BrokenManifest(f"This file is not valid TOML: {error}", int(line[1]) if line else 1) from None
    for steps in (*_ROOTS, *_PACKAGES):
        _check_types(tool, steps)
    found = [(name, "") for steps in _ROOTS for name in strings_at(tool, steps)]
    found += ((f"{package}/..", "") for steps in _PACKAGES for package in strings_at(tool, steps))
    found += ((place, name) for name, place in _string_items(table_at(tool, "setuptools", "package-dir")))
    for steps in _HATCH:
        rewritten = _string_items(table_at(tool, *steps, "force-include") | table_at(tool, *steps, "sources"))
        found += ((place, new.strip("./").replace("/", ".")) for place, new in rewritten)
    return found


def table_at(value: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = table_at(value).get(key)
    return value if isinstance(value, dict) else {}


def _string_items(table: dict[str, Any]) -> Iterator[tuple[str, str]]:
    return ((key, value) for key, value in table.items() if isinstance(value, str))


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


def _in_ini(text: str) -> list[Mapped]:
    import configparser

    ini = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        ini.read_string(text)
    except configparser.ParsingError as error:
        line = getattr(error, "lineno", None) or error.errors[0][0]
        raise _BrokenManifest(
            "This file is not valid INI: this line is no setting of a section", line
        ) from None
    mapped = [line.partition("=") for line in ini.get("options", "package_dir", fallback="").splitlines()]
    paths = (ini.get(section, "pythonpath", fallback="") for section in ("pytest", "tool:pytest"))
    found = [(place.strip(), package.strip()) for package, equals, place in mapped if equals]
    return found + [(root, "") for root in " ".join(paths).split()]


def _in_setup_script(text: str) -> list[Mapped]:
    items = (item for table in _PACKAGE_DIR.findall(text) for item in _LITERAL_ITEM.findall(table))
    return [(place, package) for package, place in items]


_PARSERS: dict[str, Callable[[str], list[Mapped]]] = {
    "pyproject.toml": _in_pyproject,
    "setup.cfg": _in_ini,
    "pytest.ini": _in_ini,
    "setup.py": _in_setup_script,
}
