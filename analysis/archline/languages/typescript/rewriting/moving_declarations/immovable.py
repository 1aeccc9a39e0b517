"""Why a declaration works only in the file where it stands."""

import re

from archline.graph.imports import Kind
from archline.languages.typescript.rewriting.reading import jsdoc
from archline.languages.typescript.rewriting.reading.effects import Effect
from archline.languages.typescript.rewriting.reading.scopes import WORD
from archline.languages.typescript.rewriting.reading.top_level import TYPE_WORDS, Module, Statement
from archline.languages.typescript.rewriting.specifiers.public_files import is_found_by_path
from archline.languages.typescript.suffix_lookup import is_declaration

_OF_THE_FILE = re.compile(
    r"import\.meta\b(?!\.env\b)(?:\.\w+)?|__(?:dir|file)name\b|require\.(?:resolve|context|main)\b"
    r"|module\.(?:exports|hot|parent|id)\b|eval\("
)
_RELATIVE_CALL = re.compile(
    r"""(?:import|[rR]equire)\(\s*+(?:/\*.*?\*/\s*+)?(?:`\.[^`]*\$\{|["']\.[^"'\n]*+["']\s*+\+)"""
    r"""|\w[rR]equire\(\s*+["'`]\.|(?:vi|jest)\.(?:hoisted|\w*(?:[mM]ock|Actual))\b"""
)
_OF_THE_INSTANCE = re.compile(r"(?<![\w$.])(?:\$+[a-zA-Z]\w*|define(?:Props|Emits|Model|Slots)\b)")
_GENERICS = re.compile(r'<script\b[^<>]*?\sgenerics?="([^"]*)"')
# The exports that frameworks look for in the files that they find by path.
_CONVENTIONAL = re.compile(
    r"default|load|loader|action|actions|config|meta|metadata|links|handle\w*|middleware|prerender|ssr|csr|Route"
    r"|dynamic|revalidate|runtime|viewport|ErrorBoundary|generate[A-Z]\w+|get(?:Static|ServerSide)\w+"
    r"|GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS"
)


def why_fixed(module: Module, statements: list[Statement]) -> str | None:
    """Why the declaration with these statements cannot move, in words that follow "it". None if it can."""
    names = {name for each in statements for name in each.names}
    if is_declaration(module.path):
        return "is in a declaration file"
    if module.code.suffix in (".astro", ".mdx"):
        return "is in an Astro or MDX file, which gives its code names of its own"
    if not module.is_es_module:
        return "is in a CommonJS file or a script, and not in an ES module"
    if any(each.is_ambient for each in statements):
        return "only describes, or stands for, something that is defined elsewhere"
    if any(each.node.has_error for each in statements):
        return "has syntax that could not be read"
    offered = [alias for alias, name in module.exports.items() if name in names]
    is_story = ".stories." in module.path
    if is_found_by_path(module.path) and any(is_story or _CONVENTIONAL.fullmatch(n) for n in offered):
        return "is an export that a framework finds by the path of its file"
    for each in statements:
        if reason := _in_text(module, each) or _in_component(module, each):
            return reason
    return _by_actions(module, statements, names, bool(offered))


def _in_text(module: Module, statement: Statement) -> str | None:
    code = module.code
    for pattern in (_OF_THE_FILE, _RELATIVE_CALL):
        for found in pattern.finditer(code.script, *statement.node.byte_range):
            token = code.root.descendant_for_byte_range(found.start(), found.start() + 1)
            if token and token.type not in ("comment", "string_fragment", "property_identifier"):
                if pattern is _RELATIVE_CALL:
                    return "loads or mocks a module by a path that cannot be rewritten"
                if found[0] not in module.declared and found[0] not in module.imported:
                    return f"uses `{found[0].rstrip('(')}`, which depends on the file that it is in"
    if not code.is_typescript and (used := jsdoc.names_used(code.script[statement.start : statement.end])):
        outside = code.script[: statement.start] + code.script[statement.end :]
        if names := used & jsdoc.names_declared(jsdoc.without_import_tags(outside)):
            return f"uses the type `{min(names)}`, which a JSDoc comment of its file declares"
    return None


def _in_component(module: Module, statement: Statement) -> str | None:
    if not module.code.is_component:
        return None
    text = module.code.of(statement.node)
    if set(WORD.findall(text)).intersection(WORD.findall(" ".join(_GENERICS.findall(module.text)))) - {
        "extends"
    }:
        return "may use a type parameter of its component"
    if statement.word in TYPE_WORDS:
        return None
    if set(statement.names).intersection(module.exports.values()):
        return "is a prop or an export of its component"
    if _OF_THE_INSTANCE.search(text) or not (
        statement.word in ("function", "enum") or module.is_literal(statement)
    ):
        return "belongs to each instance of its component"
    return None


def _by_actions(module: Module, statements: list[Statement], names: set[str], is_public: bool) -> str | None:
    """Code that runs as the file loads may prepare for the declaration, or finish it."""
    word, code = statements[0].word, module.code
    if word in TYPE_WORDS and len(statements) == 1:
        return None
    earlier = [each for each in module.actions if each.start < statements[-1].start]
    if earlier and (
        any(module.effect(each) is not Effect.NONE for each in statements)
        or not (module.needed_at_load(statements) - names).isdisjoint(module.needed_at_load(earlier))
    ):
        line = code.line_at(earlier[-1].node.start_byte) + 1
        return f"is computed as its file loads, after line {line} has run"
    if (word == "function" and not is_public) or module.is_literal(statements[0]):
        return None
    for action in module.actions:
        if any(each.name in names and each.kind is Kind.RUNTIME for each in module.references_in(action)):
            return f"may be set up by line {code.line_at(action.node.start_byte) + 1} as its file loads"
    return None
