import pytest

from archline.structure.clustering.subsystems.node_names import logical_path, words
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
