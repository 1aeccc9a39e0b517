"""The usings in force in a file: its own, and the global ones of its project."""

from archline.languages.csharp.declaration_scanner import GLOBAL
from archline.languages.csharp.projects import compilers_of, load
from archline.languages.csharp.references import is_project, place_of
from archline.languages.csharp.scanner import FAMILY, GLOBAL_USINGS_KEY
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import has_package, providers_by_package
from archline.languages.name_lookup.summary import ImportRow
from archline.languages.protocol import View


def usings_of(view: View, path: str) -> tuple[ImportRow, ...]:
    return (*_own(view, path), *view.memo(_global_usings, _project_of(view, path)))


def homes_of(view: View, path: str) -> tuple[str, ...]:
    """The namespace in which each of them stands."""
    own = (written.partition(":")[0] for written, _, _ in view.memo(_written, path))
    return (*own, *[""] * len(view.memo(_global_usings, _project_of(view, path))))


def _written(view: View, path: str) -> tuple[ImportRow, ...]:
    return summary.summary_of(view, path)[0][1]


def _own(view: View, path: str) -> list[ImportRow]:
    return [(_full_name(view, written), alias, flags) for written, alias, flags in view.memo(_written, path)]


def _full_name(view: View, written: str) -> str:
    """Inside a namespace, a using may leave out that namespace or one around it."""
    home, _, name = written.partition(":")
    first = name.partition(".")[0]
    while home and first[:1] != "^":
        is_type = home in view.memo(providers_by_package, summary.type_key(FAMILY, first))
        if is_type or view.memo(has_package, FAMILY, f"{home}.{first}"):
            return f"{home}.{name}"
        home = home.rpartition(".")[0]
    return name.removeprefix("^")


def _project_of(view: View, path: str) -> str:
    """Empty for all the files that are in no project."""
    return place if is_project(place := place_of(view, path)) else ""


def _global_usings(view: View, project: str) -> tuple[ImportRow, ...]:
    rows = list(view.memo(load, project).usings) if project else []
    for path in view.providers(GLOBAL_USINGS_KEY):
        if project in view.memo(compilers_of, path) or not (project or _project_of(view, path)):
            rows += [row for row in _own(view, path) if row[2] & GLOBAL]
    return tuple(dict.fromkeys(rows))
