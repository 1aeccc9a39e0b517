import pytest

from archline.languages.words import words
from archline.structure.clustering.subsystems.naming import count_words, name_community
from archline.structure.clustering.subsystems.node_names import logical_path
from tests.structure.clustering.projects import cluster, ring


@pytest.mark.parametrize(
    "names",
    [
        {"shop/web": "web", "shop/db": "db", "shop/mail": "mail"},
        {"src/main/java/org/shop/web": "web", "src/main/java/org/shop/db": "db"},
        {"cart/src/main/java/org/x": "cart", "till/src/main/java/org/x": "till"},
        {"packages/cart/src": "cart", "packages/till/src": "till", "a": "a", "b": "b", "c": "c"},
        {"x/db/sql": "db/sql", "x/db/orm": "db/orm", "x/a": "a", "x/b": "b", "x/c": "c"},
        {"x/auth": "auth", "x/parts/auth": "parts/auth", "x/parts/hue": "hue", "x/parts/zha": "zha"},
        {"old/api": "old/api", "old/ui": "old/ui", "new/api": "new/api", "new/ui": "new/ui"},
    ],
)
def test_names_are_short_and_distinct(names):
    found = cluster([edge for folder in names for edge in ring(folder)])
    assert {
        path.rpartition("/")[0]: name for path, name in zip(found.graph.nodes, found.subsystems, strict=True)
    } == names


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["src/a.c", "src/b.c", "build.py"], "src"),
        (["src/main/java/A.java"], "src"),
        (["./src/a.c"], "src"),
        (["src/a.c", "build.py", "setup.py"], "top level"),
        (["../a.c"], "top level"),
    ],
)
def test_files_in_no_other_folder_are_named_after_the_layout_folder_that_has_most_of_them(paths, expected):
    assert set(cluster([], paths).subsystems) == {expected}


@pytest.mark.parametrize(
    ("stems", "expected"),
    [
        (["t_list", "t_set", "t_hash", "expire"], "t_*"),
        (["ae", "ae_epoll", "ae_kqueue", "ae_select"], "ae"),
        (["t_list", "t_set", "expire", "evict"], "t_list"),
    ],
)
def test_a_prefix_that_is_too_short_for_a_name_is_shown_as_a_pattern(stems, expected):
    assert name_community(stems, count_words(stems), taken=()) == expected


def test_words_are_split_in_any_style():
    assert words("XMLHttpRequest2_cache-größe") == ["xml", "http", "request", "cache", "größe"]


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        ("net/src/tcp.c", "net/tcp"),
        ("net/include/tcp.h", "net/tcp"),
        ("cart/src/main/java/org/Cart.java", "cart/org/Cart"),
        ("mysrc/main/java/Cart.java", "mysrc/main/java/Cart"),
        ("types\\cart.d.ts", "types/cart"),
        ("src/cart.unknown", "cart"),
    ],
)
def test_a_logical_path_has_no_suffix_and_no_layout_folder_of_any_language(node, expected):
    assert logical_path(node, dotted=False) == expected
