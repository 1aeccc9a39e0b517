"""Declarations that are written down, and not read from code."""

from archline.graph.declaration_graph import DeclarationGraph
from archline.graph.declarations import Declaration, FileDeclarations, Use
from archline.graph.imports import Kind


def declared(path, name, *uses, word="function", lines=3):
    """A use is a name of the same file, or `path:name`."""
    found = [(*use.split(":"), Kind.RUNTIME) if ":" in use else (path, use, None) for use in uses]
    made = tuple(Use(file, used, Kind.DEFERRED, 0, import_kind) for file, used, import_kind in found)
    return Declaration((name,), word, 0, lines, made, is_public=not name.startswith("_"))


def graph_of(files):
    return DeclarationGraph(lambda path: FileDeclarations(tuple(files.get(path, ()))))
