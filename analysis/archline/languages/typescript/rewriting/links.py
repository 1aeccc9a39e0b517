"""Pairs the imports that are written in a file with the files to which they lead."""

from archline.graph.imports import Link
from archline.languages.rewriting import Sources
from archline.languages.typescript.rewriting.clauses import Clause
from archline.languages.typescript.rewriting.modules import Module
from archline.languages.typescript.rewriting.targets import is_source, target_of


def source_of(sources: Sources, path: str, clause: Clause) -> str | None:
    """The source file that a clause names. None for an asset or another project's file, or with no `from`."""
    target = target_of(sources.view, path, clause.specifier) if clause.specifier else None
    return sources.view.real(target) if target and is_source(target) else None


def calls_in(sources: Sources, module: Module) -> list[tuple[int, int, Link]]:
    """The imports that are no clauses, such as `import("./a")` and `require("./a")`, with their extents."""
    starts, of_clauses = module.code.line_starts, {clause.start for clause in module.clauses}
    return [
        (start, starts[link.site.end_line] + link.site.end_column, link)
        for link in sources.codebase.links.get(module.path, ())
        if (start := starts[link.site.line] + link.site.column) not in of_clauses
    ]
