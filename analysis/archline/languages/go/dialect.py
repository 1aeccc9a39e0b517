"""How Go looks names up. Every variant of a name is found, and the reader keeps those that a file can see."""

from collections.abc import Sequence

from archline.languages.go.expressions import GoResolver
from archline.languages.go.packages import imported_by
from archline.languages.go.summary import FAMILY
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.dialect import Declarers, Dialect
from archline.languages.protocol import View

_NOT_OURS = ("", "", 0)


def _imports(view: View, path: str) -> tuple[summary.ImportRow, ...]:
    """An import gives the name in its package's own clause, whatever the folder is called."""
    statements = summary.summary_of(view, path)[0][1]
    rows = []
    for (_, name, _), (_, package) in zip(statements, view.memo(imported_by, path), strict=True):
        if package is None:
            rows.append(_NOT_OURS)
        elif name == ".":
            rows.append((package.id, summary.WILDCARD, summary.STATIC))
        else:
            rows.append((package.id, name or package.name, summary.PACKAGE_ALIAS))
    return tuple(rows)


def _every_variant(view: View, place: str, package: str, name: str, paths: Sequence[str]) -> Declarers:
    return Declarers(tuple(paths))


DIALECT = Dialect(
    family=FAMILY,
    place_of=lambda view, path, package: "",
    choose=_every_variant,
    imports_of=_imports,
    resolver=GoResolver,
)
