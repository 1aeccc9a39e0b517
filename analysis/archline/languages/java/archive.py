"""The dependency graph of the compiled classes in an archive."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from archline.errors import ArchlineError
from archline.graph.imports import Kind
from archline.graph.indexed import Graph, from_rows
from archline.languages.java.classfile import CompiledClass, DamagedClass, read_class
from archline.languages.java.roles_and_suffixes import LANGUAGE

SUFFIXES = LANGUAGE.archive_suffixes
LARGEST_ARCHIVE = 2 << 30
LARGEST_CLASS = 16 << 20
LARGEST_TOTAL = 1 << 30
MOST_CLASSES = 250_000
_DEEPEST_NESTING = 100


def read_archive(path: Path) -> Graph:
    """A node is a top-level class with those nested in it, such as `shop/Cart.class`.

    A weight is the number of entries in the constant pools that refer to the target.
    """
    classes: dict[str, CompiledClass] = {}
    for compiled in _classes(path):
        classes.setdefault(compiled.name, compiled)
    nodes = {name: f"{_outermost(name, classes)}.class" for name in classes}
    rows = (
        (nodes[name], nodes[other], float(count), Kind.RUNTIME)
        for name, compiled in classes.items()
        for other, count in compiled.references.items()
        if other in nodes and nodes[other] != nodes[name]
    )
    return from_rows(rows, nodes.values())


def _outermost(name: str, classes: dict[str, CompiledClass]) -> str:
    for _ in range(_DEEPEST_NESTING):
        # Compilers before Java 5 did not record where an anonymous class was declared.
        prefix, _, last = name.rpartition("$")
        outer = classes[name].outer or (prefix if last[:1].isdigit() else None)
        if outer is None or outer not in classes:
            break
        name = outer
    return name


def _classes(path: Path) -> Iterator[CompiledClass]:
    try:
        if path.stat().st_size > LARGEST_ARCHIVE:
            raise ArchlineError(f"is larger than {LARGEST_ARCHIVE >> 30} GB", str(path))
        with ZipFile(path) as archive:
            for entry in _class_entries(archive, str(path)):
                # The declared size was checked, and no more than that is unpacked.
                with archive.open(entry) as stream:
                    data = stream.read(entry.file_size)
                try:
                    yield read_class(data)
                except DamagedClass:
                    raise ArchlineError(f"{entry.filename!r} is not a whole class file", str(path)) from None
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError) as error:
        raise ArchlineError(f"is damaged, or is not a zip archive ({error})", str(path)) from None
    except OSError as error:
        raise ArchlineError(f"cannot be read: {error.strerror}", str(path)) from None


def _class_entries(archive: ZipFile, path: str) -> list[ZipInfo]:
    entries = [entry for entry in archive.infolist() if _is_class(entry.filename)]
    if not entries:
        raise ArchlineError(f"holds no compiled classes{_advice(archive.namelist())}", path)
    if len(entries) > MOST_CLASSES:
        raise ArchlineError(f"holds over {MOST_CLASSES:,} classes", path)
    if sum(entry.file_size for entry in entries) > LARGEST_TOTAL:
        raise ArchlineError(f"its classes unpack to over {LARGEST_TOTAL >> 30} GB", path)
    for entry in entries:
        if entry.file_size > LARGEST_CLASS:
            raise ArchlineError(f"{entry.filename!r} unpacks to over {LARGEST_CLASS >> 20} MB", path)
        if entry.flag_bits & 1 or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ArchlineError(f"{entry.filename!r} is encrypted, or packed as Java cannot read", path)
    # A class for a later Java release gives way to the plain one.
    return sorted(entries, key=lambda entry: (entry.filename.startswith("META-INF/"), entry.filename))


def _is_class(name: str) -> bool:
    base = name.rpartition("/")[2]
    return base.endswith(".class") and not base.endswith("-info.class") and not base.startswith("._")


def _advice(names: list[str]) -> str:
    if any(name.endswith(".java") for name in names):
        return "; unpack it and map its sources"
    return "; unpack it and map an archive inside" if any(name.endswith(SUFFIXES) for name in names) else ""
