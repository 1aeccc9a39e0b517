"""What one file's imports do to the modules of the build."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from archline.graph.build_modules import BuildModule
from archline.graph.codebase import Codebase
from archline.graph.imports import Kind, Link, Role
from archline.graph.paths import is_within
from archline.rules.build.product import shipping_module


class Use(Struct, frozen=True):
    """An import by which the product of one module needs another module of the same build."""

    link: Link
    module: BuildModule
    other: BuildModule

    @property
    def target(self) -> str:
        """A subpath that is not exported may lead to no file."""
        return self.link.target or self.link.module

    @property
    def is_by_path(self) -> bool:
        return self.link.site.module.startswith((".", "/"))

    @property
    def is_by_name(self) -> bool:
        return is_within(self.link.site.module, self.other.name)


def uses_of(codebase: Codebase, path: str) -> Iterator[Use]:
    """Imports of types are left out. They are gone at run time, and are often how a cycle is avoided."""
    module = shipping_module(codebase, path) if codebase.build_modules else None
    if module is None:
        return
    links = codebase.links[path]
    for link in links:
        if link.site.kind <= Kind.TYPE or link.is_passed_on:
            continue
        if link.target is None:
            other = _named(codebase.build_modules.in_language_of(path), link) if link.unresolved else None
        elif codebase.roles[link.target] is Role.TEST or codebase.build_modules.of(link.target) == module:
            continue
        else:
            other = None if _may_be_a_library_s(link, links) else shipping_module(codebase, link.target)
        if other is not None and other != module and other.build == module.build:
            yield Use(link, module, other)


def _named(modules: Mapping[str, BuildModule], link: Link) -> BuildModule | None:
    """The module whose exports an import asks for in vain."""
    named = (each for each in modules.values() if each.exports and is_within(link.module, each.name))
    return next((each for each in named if each.exports and not each.exports.gives(link.module)), None)


def _may_be_a_library_s(link: Link, links: Sequence[Link]) -> bool:
    """A Java package can be spread over a module and a library, which may have its own copy of the type.

    The sign of that is another type of the package that the file uses, and that we cannot find.
    """
    package = link.module.rpartition(".")[0]
    return link.uses > 0 and any(e.unresolved and e.module.rpartition(".")[0] == package for e in links)


def goes_around_exports(use: Use) -> bool:
    exports, link = use.other.exports, use.link
    if exports is None or is_within(use.module.folder, use.other.folder):
        return False
    if use.is_by_name:
        return not exports.gives(link.site.module.partition("?")[0])
    return use.is_by_path or (exports.files is not None and link.target not in exports.files)


def is_unlisted(use: Use) -> bool:
    """Does the use pass only because the manifest is not where the module lists its dependencies?"""
    module, folder = use.module, use.other.folder
    return folder not in module.available and (folder in module.aliased or not module.is_understood)


def is_undeclared(use: Use, was_declared: bool) -> bool:
    """An alias does not make up for a dependency that has just been dropped."""
    module, folder = use.module, use.other.folder
    is_nested = is_within(folder, module.folder) or is_within(module.folder, folder)
    is_indented = use.link.site.column > 0
    return (
        module.is_understood
        and folder not in module.available
        and (folder not in module.aliased or was_declared)
        and not (module.has_optional_imports and is_indented)
        and not (use.is_by_path and is_nested)
    )
