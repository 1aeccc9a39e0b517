import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from archline.graph.imports import Kind, Role
from archline.graph.indexed import from_rows
from archline.graph.paths import basename, join, parent
from archline.structure.misplaced import Misplacement, misplaced_files


def graph_of(pairs, roles=None):
    graph = from_rows((a, b, 1.0, Kind.RUNTIME) for a, b in pairs)
    return replace(graph, roles=bytes((roles or {}).get(node, Role.SOURCE) for node in graph.nodes))


def package(folder):
    """Four files that work together."""
    api, logic, model, store = (f"{folder}/{name}.py" for name in ("api", "logic", "model", "store"))
    return [(api, logic), (api, model), (logic, model), (logic, store), (store, model)]


PROJECT = [
    *package("billing"),
    *package("mail"),
    *package("search"),
    ("billing/api.py", "search/api.py"),
]


def with_tax_at(path):
    return [*PROJECT, ("billing/api.py", path), ("billing/logic.py", path), (path, "billing/model.py")]


def test_a_file_in_the_wrong_folder_is_sent_home():
    reason = (
        "Both files that import it are there, and the only file that it imports is there. "
        "No import joins it to a file beside it."
    )
    assert misplaced_files(graph_of(with_tax_at("mail/tax.py"))) == (
        Misplacement("mail/tax.py", "billing", reason),
    )


def test_a_like_name_is_given_as_a_reason():
    (hint,) = misplaced_files(graph_of([*PROJECT, ("billing/store.py", "mail/store_cache.py")]))
    assert hint.reason.startswith("The only file that imports it is there, and it is named like store.py.")


@pytest.mark.parametrize(
    "path",
    [
        "billing/tax.py",  # Where it belongs.
        "mail/__init__.py",
        "mail/index.ts",
        "mail/tax.h",  # `billing` holds no headers.
        "taxes/tax.py",  # It has a folder to itself.
    ],
)
def test_files_that_are_left_alone(path):
    assert misplaced_files(graph_of(with_tax_at(path))) == ()


@pytest.mark.parametrize("role", [Role.TEST, Role.GENERATED, Role.VENDORED])
def test_only_sources_are_flagged_or_given_new_neighbours(role):
    pairs = with_tax_at("mail/tax.py")
    assert misplaced_files(graph_of(pairs, {"mail/tax.py": role})) == ()
    assert misplaced_files(graph_of(pairs, {end: role for pair in package("billing") for end in pair})) == ()


def test_one_import_within_its_folder_settles_a_file():
    assert misplaced_files(graph_of([*with_tax_at("mail/tax.py"), ("mail/api.py", "mail/tax.py")])) == ()


def test_an_import_from_a_test_settles_nothing():
    pairs = [*with_tax_at("mail/tax.py"), ("mail/test_tax.py", "mail/tax.py")]
    assert [hint.path for hint in misplaced_files(graph_of(pairs, {"mail/test_tax.py": Role.TEST}))] == [
        "mail/tax.py"
    ]


def test_no_file_is_sent_to_where_its_name_is_taken():
    pairs = [*with_tax_at("mail/tax.py"), ("billing/tax.py", "billing/model.py")]
    assert misplaced_files(graph_of(pairs)) == ()


def test_a_helper_that_several_folders_share_stays():
    users = [(f"{folder}/logic.py", "mail/clock.py") for folder in ("billing", "search")]
    assert misplaced_files(graph_of([*PROJECT, *users])) == ()


def test_a_widely_used_file_stays_though_one_folder_stands_out():
    users = [(f"plugin{n}/main.py", "mail/tax.py") for n in range(30)]
    assert misplaced_files(graph_of([*with_tax_at("mail/tax.py"), *users])) == ()


def test_a_folder_of_loose_clients_is_a_design():
    commands = [(f"commands/{name}.py", "billing/api.py") for name in ("charge", "refund", "remind")]
    assert misplaced_files(graph_of([*PROJECT, *commands])) == ()


def test_a_script_at_the_top_stays():
    top = [("settings.py", "paths.py"), ("manage.py", "mail/api.py"), ("manage.py", "mail/logic.py")]
    assert misplaced_files(graph_of([*PROJECT, *top])) == ()


PATHS = st.builds(
    join, st.sampled_from(["", "a", "a/b", "c"]), st.sampled_from(["x.py", "one_y.py", "y", "z.py"])
)


@given(st.lists(st.tuples(PATHS, PATHS), max_size=12))
def test_a_hint_names_a_free_place_in_another_folder(pairs):
    graph = graph_of(pairs)
    for hint in misplaced_files(graph):
        assert hint.folder in set(map(parent, graph.nodes)) - {parent(hint.path)}
        assert join(hint.folder, basename(hint.path)) not in graph.nodes


def test_hints_are_kept_to_the_surest_one_in_fifty():
    pairs = [*with_tax_at("mail/tax.py"), ("search/store.py", "mail/store_cache.py")]
    assert [hint.path for hint in misplaced_files(graph_of(pairs))] == ["mail/tax.py"]
    more = [pair for n in range(25) for pair in package(f"part{n}")]
    assert [hint.path for hint in misplaced_files(graph_of(pairs + more))] == [
        "mail/store_cache.py",
        "mail/tax.py",
    ]
