"""Which language a file is in. A reader is imported when its first file is met."""

from functools import cache
from importlib import import_module
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, cast

from archline.languages.c.roles_and_suffixes import LANGUAGE as C
from archline.languages.csharp.roles_and_suffixes import LANGUAGE as CSHARP
from archline.languages.go.roles_and_suffixes import LANGUAGE as GO
from archline.languages.java.roles_and_suffixes import LANGUAGE as JAVA
from archline.languages.kotlin.roles_and_suffixes import LANGUAGE as KOTLIN
from archline.languages.protocol import Language, Reader
from archline.languages.python.roles_and_suffixes import LANGUAGE as PYTHON
from archline.languages.rust.roles_and_suffixes import LANGUAGE as RUST
from archline.languages.typescript.roles_and_suffixes import LANGUAGE as TYPESCRIPT

if TYPE_CHECKING:
    from archline.graph.indexed import Graph
    from archline.languages.load_events import Loader
    from archline.languages.rewriting import Rewriter

LANGUAGES = (PYTHON, TYPESCRIPT, JAVA, KOTLIN, C, RUST, GO, CSHARP)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_BY_ARCHIVE_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.archive_suffixes}
SUFFIXES = tuple(_BY_SUFFIX)
REEXPORTING_FILES = tuple(end for language in LANGUAGES for end in language.reexporting_files)
MANIFESTS = frozenset(name for language in LANGUAGES for name in language.manifests)
MANIFEST_SUFFIXES = tuple(suffix for language in LANGUAGES for suffix in language.manifest_suffixes)


def language_of(path: str) -> Language | None:
    """The language of a source file. None for any other file, a manifest too."""
    return _BY_SUFFIX.get(path[path.rfind(".") :])


def listed_name(path: str) -> str:
    """The base name, or for a manifest that can have any name, the form that `MANIFESTS` has: `*.csproj`."""
    name = path.rpartition("/")[2]
    pattern = "*" + name[name.rfind(".") :]
    return pattern if pattern in MANIFESTS else name


def has_manifest(folder: Path) -> bool:
    """Is there a manifest of any language in this folder on disk?"""
    return any(any(folder.glob(name)) if "*" in name else isfile(folder / name) for name in MANIFESTS)


def reader_of(source: str) -> Reader:
    return _reader(source[source.rfind(".") :])


@cache
def _reader(suffix: str) -> Reader:
    return cast(Reader, import_module(f"{_BY_SUFFIX[suffix].package}.reader"))


def loader_of(source: str) -> "Loader | None":
    """None for a language in which the order of loading makes no cycle fail."""
    return _loader(source[source.rfind(".") :])


@cache
def _loader(suffix: str) -> "Loader | None":
    language = _BY_SUFFIX[suffix]
    return (
        cast("Loader", import_module(f"{language.package}.load_semantics")) if language.has_loader else None
    )


def rewriter_of(language: Language) -> "Rewriter | None":
    """None for a language whose code is never changed."""
    return cast("Rewriter", import_module(f"{language.package}.rewriting")) if language.has_rewriter else None


def is_archive(path: Path) -> bool:
    """Does the name end like that of an archive of compiled code, such as `.jar`?"""
    return path.suffix.lower() in _BY_ARCHIVE_SUFFIX


def read_archive(path: Path) -> "Graph":
    """The dependency graph of the code in a file for which `is_archive` holds."""
    module = import_module(f"{_BY_ARCHIVE_SUFFIX[path.suffix.lower()].package}.archive")
    return cast("Graph", module.read_archive(path))


def imports_packages(path: str) -> bool:
    """Does an import in this file name a whole package? See `package_imports`."""
    language = language_of(path)
    return language is not None and language.forbids_package_cycles
