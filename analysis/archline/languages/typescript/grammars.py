"""Which grammar parses which file."""

from tree_sitter import Language

from archline.languages.syntax import grammar

TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")


def grammar_of(suffix: str) -> Language:
    if suffix not in TYPESCRIPT:
        return grammar("tree_sitter_javascript")
    return grammar("tree_sitter_typescript", "language_tsx" if suffix == ".tsx" else "language_typescript")
