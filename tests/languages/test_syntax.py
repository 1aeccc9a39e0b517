import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tree_sitter import Parser

from archline.graph.imports import Comment
from archline.languages.protocol import Unreadable
from archline.languages.syntax import Source, grammar


def source(text, path="a.js"):
    return Source(grammar("tree_sitter_javascript"), path, text)


def shape(node):
    return (node.type, node.byte_range, node.start_point, node.end_point, [*map(shape, node.children)])


def test_columns_count_code_points_in_any_order():
    parsed = source("a;\n'é😀'; b; c;")
    spans = [(0, 0, 0, 2), (1, 0, 1, 5), (1, 6, 1, 8), (1, 9, 1, 11)]
    assert [parsed.span(node) for node in parsed.root.children] == spans
    assert [parsed.span(node) for node in reversed(parsed.root.children)] == spans[::-1]


def test_a_lone_surrogate_is_one_column():
    parsed = source("'\ud83d'; b;")
    assert parsed.span(parsed.root.children[1]) == (0, 5, 0, 7)


def test_directives_are_found_in_comments_only():
    text = "'// archline: no';\n  // archline: one archline: two\n'é'; /* tach-ignore */ // other\n"
    assert source(text).directives() == (
        Comment("// archline: one archline: two", 1, 2, True),
        Comment("/* tach-ignore */", 2, 5, False),
    )


def test_endless_open_comments_are_refused():
    with pytest.raises(Unreadable, match="never closes"):
        source("/* a\n" * 3000).token_at(0)


PIECES = ["a", ";", "\n", "f(x)\n", "{", "}", "'é'", "'è'", "// c\n", "/*", "*/", "`", "let b = 1;", " "]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 2), st.sampled_from(PIECES)), max_size=12))
def test_the_tree_after_edits_is_that_of_a_fresh_parse(edits):
    pieces = ["let b = 1;", "\n", "f(x)\n", "'é'", ";"]
    for at, removed, piece in edits:
        pieces[at : at + removed] = [piece]
        edited = source("".join(pieces), "edited.js")
        fresh = Parser(grammar("tree_sitter_javascript")).parse(edited.data)
        assert shape(edited.root) == shape(fresh.root_node)
