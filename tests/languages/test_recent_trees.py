from archline.languages.recent_trees import RECENT_TREES, keeping_trees
from archline.languages.syntax import Source, grammar

LANGUAGE = grammar("tree_sitter_javascript")


def kept_after_parsing(paths, text):
    for path in paths:
        assert not Source(LANGUAGE, path, text).has_error
    return [path for path in paths if RECENT_TREES.get((LANGUAGE, path))]


def test_many_trees_are_kept_only_on_request():
    paths = [f"{number}.js" for number in range(10)]
    with keeping_trees():
        assert kept_after_parsing(paths, "let a = 1") == paths
    assert kept_after_parsing(paths, "let a = 2") == paths[-4:]


def test_the_oldest_trees_give_way_once_the_room_is_full():
    paths = [f"large{number}.js" for number in range(8)]
    with keeping_trees():
        assert kept_after_parsing(paths, "/".ljust(RECENT_TREES.room // 6, "/")) == paths[-6:]
