"""A folder of many files is divided by what they say, as well as by what they import."""

from random import Random

import pytest
from msgspec.structs import replace

from archline import open_project, read_snapshot
from archline.graph.imports import Role
from archline.languages.words import identifiers
from archline.settings.keys import SpecialFiles
from archline.structure.clustering.subsystems import communities
from archline.structure.clustering.subsystems.features import Evidence
from archline.structure.clustering.subsystems.full_or_incremental import find_subsystems
from archline.structure.clustering.subsystems.likeness import likeness
from archline.structure.clustering.subsystems.louvain import consensus
from archline.structure.kernels import compiling, floats
from tests.server.editor import Editor
from tests.structure.clustering.projects import NAMES, SHOP, SUBJECT_OF, by_path, cluster, graph_of, texts_of
from tests.support import commit, write

TEXTS = texts_of("src/{}.c")
EXPECTED = {f"src/{name}.c": subject for name, subject in SUBJECT_OF.items()}


def never_read(path):
    raise AssertionError(f"{path} was read")


def test_identifiers_are_found_in_any_script_and_numbers_are_not():
    assert identifiers("größe = a.max_len(0x1F, größe) # 名前\n$utf8 \ud800") == [
        "größe",
        "max_len",
        "名前",
        "utf8",
    ]


def test_text_divides_a_folder_that_imports_and_names_do_not():
    assert set(cluster([], TEXTS).subsystems) == {"src"}
    assert by_path(cluster([], TEXTS, text_of=TEXTS.get)) == EXPECTED


def test_files_that_share_words_but_no_identifier_are_alike():
    texts = {
        path: text.replace("(", f"_{n}(").replace(")", f"_{n})").replace(",", f"_{n},")
        for n, (path, text) in enumerate(TEXTS.items())
    }
    assert by_path(cluster([], texts, text_of=texts.get)) == EXPECTED


def test_a_licence_that_every_file_has_changes_nothing():
    licence = " ".join(one + other for one in NAMES for other in NAMES)
    assert by_path(cluster([], TEXTS, text_of=lambda path: f"{licence} {TEXTS[path]}")) == EXPECTED


def test_a_special_file_joins_the_part_that_it_is_like():
    assert by_path(cluster([], TEXTS, text_of=TEXTS.get, omnipresent=("src/elm.c",))) == EXPECTED


def test_files_beyond_the_searched_ones_join_what_was_found(monkeypatch):
    monkeypatch.setattr(communities, "MOST_SEARCHED", 30)
    subject_of = {f"src/{name}{n}.c": name for name in NAMES for n in range(8)}
    found = by_path(
        cluster([], subject_of, text_of=lambda path: TEXTS[f"src/{subject_of[path]}.c"].partition("{")[2])
    )
    pairs = {(SUBJECT_OF[subject_of[path]], name) for path, name in found.items()}
    assert len(pairs) == len(set(found.values())) == 3


def test_text_is_read_only_for_a_crowded_folder_in_a_full_search():
    assert cluster(SHOP, text_of=never_read).subsystems == cluster(SHOP).subsystems
    first = cluster([], TEXTS, text_of=TEXTS.get)
    assert by_path(cluster([("src/alder.c", "src/elm.c")], TEXTS, first, never_read)) == EXPECTED


def test_vendored_code_is_not_divided_and_does_not_hide_a_crowded_folder():
    texts = {f"src/{n}.c": text.partition("{")[2] for n, text in enumerate([*TEXTS.values()] * 4)}
    graph = graph_of([], [*texts, *(f"deps/zip/part{n}.c" for n in range(200))])
    roles = bytes(Role.SOURCE if path in texts else Role.VENDORED for path in graph.nodes)
    found = find_subsystems(replace(graph, roles=roles), SpecialFiles(), text_of=texts.__getitem__)
    assert len({by_path(found)[path] for path in texts}) == 3
    assert found.subsystems.count("deps") == 200


def test_likeness_is_the_centred_cosine():
    features = [{"a": 1}, {"a": 4}, {"b": 1}, {"c": 1}]
    # The one cosine is 1. So the first two rows have a mean of 1/4, and the whole matrix of 1/8.
    assert list(likeness([Evidence(1.0, features)], 4, 4)) == pytest.approx(
        [eighths / 8 for eighths in (0, 5, -1, -1, 5, 0, -1, -1, -1, -1, 0, 1, -1, -1, 1, 0)]
    )


def test_communities_of_very_different_sizes_are_found_through_noise():
    planted, random = [0] * 30 + [1] * 6 + [2] * 3, Random(0)
    noise = {frozenset((a, b)): random.uniform(-0.7, 0.7) for a in range(39) for b in range(39)}
    matrix = floats(
        (planted[a] == planted[b]) + noise[frozenset((a, b))] for a in range(39) for b in range(39)
    )
    for is_compiled in False, True:
        with compiling(is_compiled):
            assert list(consensus(matrix, 39, 0.5, Random(0))) == planted


def test_a_header_speaks_for_its_source(tmp_path):
    sources = {f"src/{name}.c": f'#include "{name}.h"\n' for name in NAMES}
    found = read_snapshot(write(tmp_path, texts_of("src/{}.h") | sources)).cluster().clusters
    assert {path: found[path] for path in sources} == EXPECTED


def test_an_overlay_is_read_in_place_of_the_disk(tmp_path):
    project = open_project(write(tmp_path, TEXTS))
    found = project.with_overlay({"src/elm.c": TEXTS["src/fir.c"]}).cluster().clusters
    assert found == EXPECTED | {"src/elm.c": "birch"}


def test_a_file_that_has_gone_since_the_snapshot_has_no_words(tmp_path):
    snapshot = read_snapshot(write(tmp_path, TEXTS))
    write(tmp_path, {"src/elm.c": None})
    assert snapshot.cluster().clusters == EXPECTED | {"src/elm.c": "common"}


@pytest.mark.parametrize("opened", ["", "src"])
def test_the_editor_agrees_with_the_command(tmp_path, opened):
    root = commit(write(tmp_path.resolve(), TEXTS)) / opened
    clusters = read_snapshot(root).cluster().clusters
    assert list(clusters.values()) == list(EXPECTED.values())
    with Editor(root) as editor:
        for path, name in clusters.items():
            editor.ready(path)
            assert editor.lenses(path)[0].startswith(name)
