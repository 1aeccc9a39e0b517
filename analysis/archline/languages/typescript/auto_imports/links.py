"""Links a file to the components, composables and utilities that it uses unasked."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from archline.graph.imports import Import, Kind, Link
from archline.languages.protocol import COMPUTED, View
from archline.languages.typescript import barrels
from archline.languages.typescript.auto_imports import offered_names
from archline.languages.typescript.auto_imports.free_names import free_names
from archline.languages.typescript.suffix_lookup import is_declaration
from archline.languages.typescript.summary import AUTO_IMPORT

_LAZY = "Lazy"


def auto_links(view: View, app: str, path: str, imports: Sequence[Import]) -> Iterator[Link]:
    """Also for the names that the file asks of `#imports` and `#components`.

    A scan cannot tell who gets such names, so the text is read here, and no other project pays for that.
    """
    for_server = offered_names.is_for_server(view, app, path)
    exports = view.memo(offered_names.exports, app, for_server)
    components = {} if for_server else view.memo(_components, app)
    sites = [
        (replace(site, extra=AUTO_IMPORT), name, site.module == "#components")
        for site in imports
        if site.module in ("#imports", "#components")
        for name in site.names
    ]
    names = exports if view.memo(offered_names.layers, app)[0].imports_unasked else {}
    for each in free_names(path, view.text(path) or "", names, components):
        kind = Kind.TYPE if each.is_type or is_declaration(path) else Kind.RUNTIME
        place = each.line, each.column, each.line, each.column + each.length
        sites.append(
            (Import(each.name, (each.name,), kind, *place, extra=AUTO_IMPORT), each.name, each.is_tag)
        )
    for site, name, is_component in sites:
        if is_component and name in components:
            kind, files = components[name]
            yield from (
                Link(replace(site, kind=min(kind, site.kind)), file, file, ("default",)) for file in files
            )
        elif not is_component and name in exports:
            file, there = exports[name]
            is_type = view.memo(barrels.is_type, file, there)
            yield Link(replace(site, kind=Kind.TYPE) if is_type else site, file, file, (there,))


def computed_links(view: View, app: str, path: str) -> Iterator[Link]:
    """A settings file has a gap for each place that adds names which cannot be read."""
    for layer in view.memo(offered_names.layers, app):
        for where in (where for settings, where in layer.computed if settings == path):
            site = Import(COMPUTED, (), Kind.RUNTIME, 0, 0, 0, 0)
            yield Link(site, f"the auto-imports that {where} adds", None, unresolved=True)


def _components(view: View, app: str) -> dict[str, tuple[Kind, tuple[str, ...]]]:
    """Each can also be named with `Lazy` before it, and is then loaded when it is first shown."""
    found = offered_names.components(view, app).items()
    lazy = {_LAZY + name: (Kind.DEFERRED, files) for name, files in found}
    return lazy | {name: (Kind.RUNTIME, files) for name, files in found}
