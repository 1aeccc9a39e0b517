"""The reader of C#. A file depends on the files that declare what it names."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from msgspec.structs import replace

from archline.graph.imports import Import, Link, Role
from archline.graph.paths import basename, join, parent
from archline.languages.comment_places import c_like_comments
from archline.languages.csharp import scanner
from archline.languages.csharp.ambiguous_names import settled
from archline.languages.csharp.base_library import PLATFORM_ROOTS
from archline.languages.csharp.projects import compilers_of, is_output, load
from archline.languages.csharp.references import is_a_library_s
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import file_scope_of, package_of
from archline.languages.name_lookup.expressions import AccessResolver
from archline.languages.name_lookup.links import in_order, links_of_uses, public_site, qualified_name
from archline.languages.name_lookup.type_names import TypeNames
from archline.languages.protocol import Facts, Insertion, View

_ARITY = re.compile(r"`\d+")


def scan(path: str, text: str) -> Facts:
    return scanner.scan(path, text)


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    if is_output(view, path):
        return ()
    resolver, count = AccessResolver(view, path), len(cast(summary.Summary, facts.summary)[0][1])
    usings, uses = facts.imports[:count], settled(resolver, facts.imports[count:])
    links, outside = links_of_uses(resolver, replace(facts, imports=(*usings, *uses)), _type_name)
    outer = _outside_usings(resolver.names, usings, {link.site for link in links})
    return in_order([*links, *outer, *_outside_names(resolver.names, outside, usings)])


def _type_name(view: View, path: str, inner_name: str) -> str:
    return qualified_name(view, path, inner_name).partition("`")[0]


def _outside_usings(names: TypeNames, usings: Sequence[Import], used: set[Import]) -> Iterator[Link]:
    """The links of usings that lead outside the workspace. They count even if unused, as we cannot tell."""
    for site, (name, _, flags) in zip(usings, names.file_scope.imports, strict=False):
        is_type = flags & (summary.STATIC | summary.PACKAGE_ALIAS) and names.canonical(name)
        if name and site not in used and not is_type and not _is_own_namespace(names, name):
            yield _outside_link(names, site, name)


def _outside_names(names: TypeNames, outside: dict[str, Import], usings: Sequence[Import]) -> Iterator[Link]:
    """The links of full names that are written in the code, such as `System.IO.File`."""
    longest = outside.keys() - {name.rpartition(".")[0] for name in outside}
    imported = {row[0] for row in names.file_scope.imports[: len(usings)]}
    roots = PLATFORM_ROOTS | {name.partition(".")[0] for name in imported}
    for name, site in outside.items():
        if name in longest and name not in imported and not names.has_package(name):
            root = name.partition(".")[0]
            # In an expression, any other root is mostly a library's type, or a member of one.
            if root in roots or names.has_package(root) or site.module[0] == ":":
                yield _outside_link(names, public_site(site, name), name)


def _is_own_namespace(names: TypeNames, name: str) -> bool:
    return names.has_package(name) and not names.view.memo(is_a_library_s, names.file_scope.place, name)


def _outside_link(names: TypeNames, site: Import, name: str) -> Link:
    """It is unresolved if the name starts with a namespace of the workspace, and no library explains it."""
    is_ours = names.has_package(name.partition(".")[0])
    is_unresolved = is_ours and not names.view.memo(is_a_library_s, names.file_scope.place, name)
    return Link(site, _ARITY.sub("", name), None, unresolved=is_unresolved)


def module_name(view: View, path: str) -> str:
    """The namespace of its first type, and its own name."""
    first = next((row[0] for row in summary.summary_of(view, path)[0][2]), "")
    return summary.qualified(package_of(view, path, first), basename(path).removesuffix(".cs"))


def role(view: View, path: str) -> Role | None:
    """A file is a test if every project that compiles it is one of tests."""
    if is_output(view, path):
        return Role.AUXILIARY
    projects = view.memo(compilers_of, path)
    return Role.TEST if projects and all(view.memo(load, each).is_test for each in projects) else None


def unit(view: View, path: str) -> str:
    """`Form.Designer.cs` belongs with `Form.cs`, if it continues a type of that file."""
    main = join(parent(path), f"{basename(path).partition('.')[0]}.cs")
    if main == path or not view.is_file(main):
        return path
    own, other = (view.memo(file_scope_of, each).types.keys() for each in (path, main))
    return path if own.isdisjoint(other) else main


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    return None


def comment_places(path: str, lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    return c_like_comments(lines, site, words)
