"""Whether a folder's files can be named by dotted module names, as rules on Python projects are written."""

from collections.abc import Iterable, Mapping

from archline.languages.python.roles_and_suffixes import LANGUAGE

(_MARKER,) = LANGUAGE.package_markers
_STEM, _, _SUFFIX = _MARKER.partition(".")


def package_name(modules: Mapping[str, str], folder: str, files: Iterable[str]) -> str | None:
    """The folder's name as a package, if no other module has it, and these files' names continue it.

    They may not, as a package can hold scripts in other languages, and projects of their own.
    """
    package = modules.get(f"{folder}/{_MARKER}", "")
    namesakes = [path for path, name in modules.items() if name == package and path.endswith(f".{_SUFFIX}")]
    is_plain = all(modules[path] == package + _dotted(path[len(folder) :]) for path in files)
    return package if len(namesakes) == 1 and is_plain else None


def is_package_file(name: str) -> bool:
    """Is this the base name of a file that has its folder's module name?"""
    return name in LANGUAGE.entry_files


def _dotted(path: str) -> str:
    return path.rpartition(".")[0].removesuffix(f"/{_STEM}").replace("/", LANGUAGE.module_separator)
