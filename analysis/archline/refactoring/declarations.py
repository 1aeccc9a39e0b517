"""The declarations of a project, each file's as its language reads them."""

from archline.graph.declaration_graph import DeclarationGraph
from archline.graph.declarations import FileDeclarations
from archline.languages.registry import language_of, rewriter_of
from archline.languages.rewriting import Rewriter, Sources


def rewriter_for(path: str) -> Rewriter | None:
    language = language_of(path)
    return rewriter_of(language) if language else None


def declaration_graph(sources: Sources) -> DeclarationGraph:
    """A file in a language whose code is never changed has no declarations here."""

    def read(path: str) -> FileDeclarations:
        rewriter = rewriter_for(path) if path in sources.codebase.edges else None
        return rewriter.declarations(sources, path) if rewriter else FileDeclarations()

    return DeclarationGraph(read)
