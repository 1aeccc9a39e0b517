"""What may rightly stand in for a declaration whose file has gone, and where one is still used."""

from collections.abc import Sequence
from typing import cast

from archline.graph.imports import Link
from archline.languages.java.stand_ins import is_replaced, knows_package
from archline.languages.kotlin import scanner
from archline.languages.kotlin.dialect import DIALECT
from archline.languages.name_lookup.links import public_site
from archline.languages.name_lookup.summary import Summary

__all__ = ["is_replaced", "knows_package", "unknown_use"]


def unknown_use(path: str, text: str, earlier: Link, links: Sequence[Link]) -> Link | None:
    """The first use of a type by its simple name, if that name now means nothing.

    A function is not blamed, as a library's receiver may have one of its name.
    """
    name = earlier.module
    simple = name.rpartition(".")[2]
    if not simple[:1].isupper() or simple in DIALECT.built_in_names:
        return None
    if any(simple in each.split(".") for link in links for each in (link.module, *link.names)):
        return None
    facts = scanner.scan(path, text)
    (_, imports, types), members = cast(Summary, facts.summary)
    declared = {row[0].rpartition("/")[2] for row in types} | {row[1].removesuffix("(") for row in members}
    if simple in declared or any(alias == simple for _, alias, _ in imports):
        return None
    uses = facts.imports[len(imports) :]
    named = (site for site in uses if site.module.partition(".")[0].partition("(")[0].lstrip(":?") == simple)
    return next((Link(public_site(site, name), name, None, unresolved=True) for site in named), None)
