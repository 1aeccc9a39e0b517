"""Keeps the names that a file gets without any clause that spells them out.

A star import brings names, and a package gets each submodule as a name once that is loaded.
"""

import builtins
from collections.abc import Iterator

from archline.graph.paths import basename, parent
from archline.languages.python.rewriting.editing.export_lists import export_lists, names_listed, unlisting
from archline.languages.python.rewriting.editing.import_text import Clause
from archline.languages.python.rewriting.reading.module_locations import Referent, exported_names
from archline.languages.python.rewriting.reading.name_users import is_taken_from
from archline.languages.python.rewriting.reading.parsing import ImportStatement
from archline.languages.python.rewriting.reading.scopes import names_in
from archline.languages.python.rewriting.repointing.imports_in_force import FileImports
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit


def keep_unnamed(imports: FileImports) -> Iterator[Edit]:
    """Adds imports, and gives the edits of `__all__`."""
    locator, stars = imports.locator, imports.locator.stars_in(imports.file)
    for head in imports.relocation.heads:
        holder, name = head if head.name else (parent(head.location), basename(head.location))
        if holder != imports.location and all(source != holder for _, source in stars):
            continue
        if not head.name and locator.has(holder, name):
            continue  # The package gives the name a meaning, and goes on doing so.
        if not head.name and holder == imports.location:
            yield from _keep_submodule(imports, head.location)
        for statement, source in stars:
            if source == holder and locator.star_gives(source, name) and _needs(imports, head, name):
                _import_by_name(imports, statement, head, name)


def _needs(imports: FileImports, head: Referent, name: str) -> bool:
    locator, file, names = imports.locator, imports.file, names_in(imports.file)
    bindings = names.module.bindings.get(name, [])
    is_read = any(use.name == name and use.owner is names.module for use in names.uses)
    if not head.name:
        return is_read and not bindings and not hasattr(builtins, name)
    if imports.relocation.names[head] == imports.location or head in locator.bound(file.path, bindings):
        return False
    return is_read or (not bindings and is_taken_from(locator, file, name))


def _import_by_name(imports: FileImports, beside: ImportStatement, head: Referent, name: str) -> None:
    relocation, speller = imports.relocation, imports.speller
    if head.name:
        imports.add(beside, Clause(speller.fresh(relocation.names[head]), name))
    else:
        imports.add(beside, speller.module_clause(relocation.location_after(head.location), name))


def _keep_submodule(imports: FileImports, location: str) -> Iterator[Edit]:
    """For the `__init__` of the package that a module leaves, or in which it is renamed."""
    file, name, target = imports.file, basename(location), imports.relocation.location_after(location)
    listed = [each for each in exported_names(file) or () if each.value == name]
    is_read = not hasattr(builtins, name) and any(
        use.name == name and not use.bindings for use in names_in(file).uses
    )
    loading = imports.loading(location)
    if loading and (listed or is_read):
        _import_by_name(imports, loading[0], Referent(location), name)
    elif is_read:
        raise Refusal(f"{file.path} uses `{name}` without importing it. Import it there first.")
    elif parent(target) == imports.relocation.location_after(imports.location):
        for each in listed:
            yield Edit(file.start(each), file.end(each), file.source(each).replace(name, basename(target)))
    elif listed:
        if sum(names_listed(each).count(name) for each in export_lists(file)) < len(listed):
            raise Refusal(f"Take `{name}` out of `__all__` in {file.path} first.")
        yield from unlisting(file, [name])
