from archline.languages.recent_trees import RECENT_TREES
from archline.languages.syntax import Source, grammar

LANGUAGE = grammar("tree_sitter_javascript")


def kept_after_parsing(paths, text):
    for path in paths:
        assert not Source(LANGUAGE, path, text).has_error
    return [path for path in paths if RECENT_TREES.get((LANGUAGE, path))]


def test_only_the_last_few_trees_are_kept():
    paths = [f"{number}.js" for number in range(10)]
    assert kept_after_parsing(paths, "let a = 1") == paths[-4:]
