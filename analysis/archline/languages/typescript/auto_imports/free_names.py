"""Finds the names that a file uses and does not declare, in its scripts and in a Vue template."""

import re
from collections.abc import Container, Iterator
from itertools import islice

from msgspec import Struct
from tree_sitter import Node

from archline.languages.syntax import Source
from archline.languages.typescript.auto_imports.offered_names import pascal_case
from archline.languages.typescript.components import ComponentScripts, vue_template
from archline.languages.typescript.grammars import grammar_of
from archline.languages.typescript.name_uses import has_value, places_of, tokens_at
from archline.languages.typescript.roles_and_suffixes import COMPONENTS
from archline.languages.typescript.suffix_lookup import suffix_of

_NAME = re.compile(r"[A-Za-z_$][\w$]*+")
_BINDINGS = r"""\{\{(?P<shown>.{0,2000}?)\}\}
    | (?<=[\s(,])(?P<directive>(?:v-|[:@\#])[^\s="'<>]*+)=(?P<value>"[^"]*+"|'[^']*+')"""
_IN_HTML = re.compile(rf"<!--(?:.*?-->|.*)|<(?P<tag>[A-Za-z][\w-]*+)|{_BINDINGS}", re.DOTALL | re.VERBOSE)
_IN_PUG = re.compile(
    rf"\n[ \t]*+(?://[^\n]*+|(?!v-[\w:.-]*+=)(?P<tag>[A-Za-z][\w-]*+)(?!=))|{_BINDINGS}",
    re.DOTALL | re.VERBOSE,
)
_OPENS_PUG = re.compile(r"""<template[^>]*\blang=["']pug""")
# Strings, members and keys are matched only to be passed over.
_IN_EXPRESSION = re.compile(
    r"""'[^']*+'|"[^"]*+"|(?<!\.)\.[\w$]++|[{,]\s*+[\w$]++\s*+:|\d\w*+|(?P<name>[A-Za-z_$][\w$]*+)"""
)
_TEMPLATE_LITERAL = re.compile(r"`[^`]*+`")
_SUBSTITUTION_OR_TEXT = re.compile(r"\$(\{[^}]*+\})|.", re.DOTALL)
_LOOP_VARIABLES = re.compile(r".*?\s(?:in|of)\s", re.DOTALL)
_PARAMETERS = re.compile(r"(?:\([^()]*+\)|(?<![\w$])[\w$]++)\s*+=>")
_RESOLVED = re.compile(r"""\bresolveComponent\(\s*+["'](?P<tag>[\w-]++)""")
_PROP_LIST = re.compile(r"(?:\bdefineProps\(|\bprops:)\s*+\[[^\]]*+|\bdefineModel\b[^()]*+\(\s*+['\"]\w++")
# Vue takes these for elements, even if a component has the name.
_ELEMENT = re.compile(
    """a|address|article|aside|audio|body|button|canvas|caption|circle|code|col|data|details|dialog|div|embed
    |fieldset|figure|filter|footer|form|head|header|html|iframe|image|img|input|label|legend|line|link|main
    |map|mark|marker|mask|menu|meta|meter|nav|object|option|output|p|path|pattern|picture|polygon|pre|progress
    |rect|search|section|select|slot|source|span|stop|summary|svg|switch|symbol|table|template|text|textarea
    |time|title|track|video|view""",
    re.VERBOSE,
)
_MOST_TOKENS = 300  # Of one name. Each takes as long to judge as the tree is deep there.
_USES = ("identifier", "type_identifier", "shorthand_property_identifier")
_DECLARING_FIELDS = ("name", "parameter", "pattern", "alias")
_DECLARING_PARENTS = (
    "formal_parameters",
    "import_clause",
    "namespace_import",
    "array_pattern",
    "rest_pattern",
)
_NAMING_A_USE = ("generic_type", "jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element")


class FreeName(Struct, frozen=True):
    """Its first use. Positions count from 0, in code points."""

    name: str
    line: int
    column: int
    length: int
    is_tag: bool = False
    is_type: bool = False  # All its uses are in types.


def free_names(path: str, text: str, names: Container[str], tags: Container[str]) -> list[FreeName]:
    """Those among `names` and `tags`. As for Nuxt, a name that is declared anywhere is not free."""
    suffix = suffix_of(path)
    component = ComponentScripts(text, suffix) if suffix in COMPONENTS else None
    code = component.code if component else text
    source = Source(grammar_of(component.suffix if component else suffix), path, code)
    words = set(_NAME.findall(code))
    found = {name: _first_use(source, name) for name in sorted(words) if name in names}
    in_markup = [(each["tag"], each.start("tag"), True) for each in _RESOLVED.finditer(text)]
    in_markup += _in_template(text) if suffix == ".vue" else ()
    props = _NAME.findall(" ".join(_PROP_LIST.findall(code)))
    for written, start, is_tag in in_markup:
        name = pascal_case(written) if is_tag else written
        is_new = (known := found.get(name)) is None or known.is_type
        is_wanted = is_new and name in (tags if is_tag else names) and name not in props
        if is_wanted and not (name in words and _is_given_to_template(source, name, is_tag)):
            line, column = text.count("\n", 0, start), start - text.rfind("\n", 0, start) - 1
            found[name] = FreeName(name, line, column, len(written), is_tag)
    return sorted(filter(None, found.values()), key=lambda each: (each.line, each.column))


def _first_use(source: Source, name: str) -> FreeName | None:
    tokens = _tokens(source, name)
    uses = [token for token in tokens if token.type in _USES and not _is_foreign(token)]
    if not uses or any(map(_declares, tokens)):
        return None
    is_type = not has_value(source, places_of(source.data, [name]))
    return FreeName(name, *source.position(uses[0].start_byte), len(name), is_type=is_type)


def _tokens(source: Source, name: str) -> list[Node]:
    return list(islice(tokens_at(source, places_of(source.data, [name])), _MOST_TOKENS))


def _is_foreign(token: Node) -> bool:
    """Is it another module's name, as in `import { name as other }`, `export { name } from` or `a.Name`?"""
    return token.parent is not None and (
        token.parent.type in ("import_specifier", "export_specifier")
        or (token.parent.type == "nested_type_identifier" and token.prev_sibling is not None)
    )


def _declares(token: Node) -> bool:
    holder = token.parent
    if token.type == "shorthand_property_identifier_pattern":
        return True
    if holder is None or token.type not in _USES or holder.type in _NAMING_A_USE:
        return False
    if holder.type == "import_specifier":
        return holder.named_children[-1] == token
    if holder.type in ("pair_pattern", "assignment_pattern", "for_in_statement"):
        return holder.child_by_field_name("value" if holder.type == "pair_pattern" else "left") == token
    return holder.type in _DECLARING_PARENTS or (
        not _is_foreign(token) and token in map(holder.child_by_field_name, _DECLARING_FIELDS)
    )


def _is_given_to_template(source: Source, name: str, is_tag: bool) -> bool:
    """Do the scripts declare it, or have it as a key, as they do a prop, a method or a local component?"""
    keyed = ("pair", "method_definition", *["property_signature"] * (not is_tag))
    return any(
        _declares(token)
        or (token.type == "property_identifier" and token.parent and token.parent.type in keyed)
        for token in _tokens(source, name)
    )


def _in_template(text: str) -> Iterator[tuple[str, int, bool]]:
    """Each tag and each name that the template does not bind itself, its offset, and whether it is a tag."""
    names: list[tuple[str, int]] = []
    bound: set[str] = set()
    for part in (_IN_PUG if _OPENS_PUG.search(text) else _IN_HTML).finditer(text, *vue_template(text)):
        if part["tag"] and not _ELEMENT.fullmatch(part["tag"]):
            yield part["tag"], part.start("tag"), True
        elif part["shown"] or part["value"]:
            start, end = part.span("shown") if part["shown"] else (part.start("value") + 1, part.end() - 1)
            expression, directive = text[start:end], part["directive"] or ""
            loop = _LOOP_VARIABLES.findall(expression)[:1] if directive == "v-for" else []
            slot = [expression] if directive.startswith(("#", "v-slot")) else []
            bound.update(_NAME.findall(" ".join([*loop, *slot, *_PARAMETERS.findall(expression)])))
            names += (
                (each["name"], start + each.start())
                for each in _IN_EXPRESSION.finditer(_TEMPLATE_LITERAL.sub(_substitutions, expression))
                if each["name"]
            )
    yield from ((name, offset, False) for name, offset in names if name not in bound)


def _substitutions(literal: re.Match[str]) -> str:
    """A template literal with its text blanked."""
    return _SUBSTITUTION_OR_TEXT.sub(lambda part: f" {part[1] or ''}", literal[0])
