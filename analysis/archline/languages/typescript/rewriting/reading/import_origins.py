"""Pairs the imports that are written in a file with the files to which they lead."""

from archline.graph.imports import Link
from archline.languages.protocol import View
from archline.languages.rewriting import Sources
from archline.languages.typescript import tsconfig
from archline.languages.typescript.barrels import definition
from archline.languages.typescript.resolution import importer_of
from archline.languages.typescript.rewriting.reading.clauses import Clause
from archline.languages.typescript.rewriting.reading.top_level import Module
from archline.languages.typescript.rewriting.specifiers.choosing import specifier_for
from archline.languages.typescript.rewriting.specifiers.targets import is_source, target_of
from archline.languages.typescript.summary import EVERYTHING, as_summary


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


def origin_of(view: View, path: str, name: str) -> tuple[str, str] | None:
    """The file that defines what `path` offers under this name, and its name there, if it offers one."""
    file, there = definition(view, path, name)
    return (file, there) if there == EVERYTHING or there in named_exports(view, file) else None


def named_exports(view: View, path: str) -> set[str]:
    """All that a file exports, other than by `export *`."""
    summary = as_summary(view.summary(path))
    return {*summary.declared, *(alias for alias, _, _ in summary.reexports)} - {EVERYTHING}


def passes_on_all(view: View, path: str, target: str) -> bool:
    """Does the file say `export * from` the target?"""
    stars = (
        specifier for alias, specifier, _ in as_summary(view.summary(path)).reexports if alias == EVERYTHING
    )
    return any(target_of(view, path, specifier) == target for specifier in stars)


def star_exporters(sources: Sources, path: str) -> list[str]:
    """The barrels that pass on all of the file's names, by one `export *` or by a chain of them."""
    files = [path]
    for file in files:
        importers = sorted(sources.codebase.importers.get(file, ()))
        files += [each for each in importers if each not in files and passes_on_all(sources.view, each, file)]
    return files[1:]


def config_of(view: View, path: str) -> tsconfig.TsConfig:
    configs = view.memo(importer_of, path).configs
    return view.memo(tsconfig.load, configs[0]) if configs else tsconfig.DEFAULTS


def has_decorator_metadata(view: View, module: Module) -> bool:
    """If so, the compiler turns some of its annotations into values, which must be imported as such."""
    return bool(config_of(view, module.path).decorator_metadata) and module.has_decorators


def specifier_in(sources: Sources, module: Module, target: str, like: str | None = None) -> str:
    """The one by which the file already imports the target, if it does."""
    for link in sources.codebase.links_between(module.path, target):
        if (
            any(clause.specifier == link.site.module for clause in module.clauses)
            and "?" not in link.site.module
        ):
            return link.site.module
    return specifier_for(sources, module.path, target, like)
