import pytest

from tests.support import SHOP, archline, archline_json, commit, write

TRIANGLES = "a b\nb c\nc a\nd e\ne f\nf d\nc d\nlone\n"


@pytest.fixture
def graph(tmp_path):
    return write(tmp_path, {"g.mdg": TRIANGLES}) / "g.mdg"


def test_mq_clusters_and_their_score(graph):
    found = archline_json("cluster", graph, "--objective", "mq")
    assert found["clusters"] == {**dict.fromkeys("abc", "a"), **dict.fromkeys("def", "d"), "lone": "lone"}
    assert found["mq"] == pytest.approx(2 * 3 / 3.5)
    text = archline("cluster", graph, "--objective", "mq").stdout
    assert text.startswith(
        "7 files in 3 clusters, MQ 1.7143\n\nfiles  holds\n    3  a  b  c\n    3  d  e  f\n"
    )


def test_every_source_file_gets_a_subsystem_and_a_group(tmp_path):
    found = archline_json("cluster", write(tmp_path, SHOP))
    assert found["objective"] == "subsystems"
    assert found["clusters"].keys() == found["groups"].keys() == SHOP.keys()


def test_special_files_are_marked(graph):
    write(
        graph.parent, {"archline.toml": '[special]\nlibraries = ["e"]\n', "g.mdg": TRIANGLES + "x a\nx f\n"}
    )
    found = archline_json("cluster", graph, "--objective", "mq")
    assert found["special"] == {"e": "library"}
    assert len(found["isomorphic"]["x"]) == 2
    assert "which import none of the project\n  e\n" in archline("cluster", graph, "--objective", "mq").stdout


@pytest.mark.parametrize("format", ["json", "rsf", "tsv", "sil"])
def test_compare_reads_what_cluster_writes(graph, format):
    saved = graph.with_name(f"found.{format}")
    assert archline("cluster", graph, "--objective", "mq", "--format", format, "-o", saved).returncode == 0
    write(graph.parent, {"truth.sil": "SS(x) = a, b, c\nSS(y) = d, e, f\nSS(z) = lone\n"})
    found = archline_json("compare", saved, graph.with_name("truth.sil"))
    assert (found["mojo"], found["common"]) == (0, 7)


@pytest.mark.parametrize("objective", ["mq", "subsystems"])
@pytest.mark.parametrize("text", ["", "a\n", "a\nb\n"])
def test_a_graph_without_edges_gives_a_result(tmp_path, text, objective):
    found = archline_json("cluster", write(tmp_path, {"g.mdg": text}) / "g.mdg", "--objective", objective)
    assert (found["mq"], list(found["clusters"])) == (0, text.split())


@pytest.mark.parametrize("option", [("--seconds", "nan"), ("--seconds", "0"), ("--sweeps", "-1")])
def test_a_senseless_budget_is_refused(graph, option):
    done = archline("cluster", graph, "--objective", "mq", *option)
    assert done.returncode == 2
    assert f"argument {option[0]}: expected a" in done.stderr


def test_to_name_a_method_is_to_ask_for_mq(graph):
    assert archline_json("cluster", graph, "--method", "hill-climb")["objective"] == "mq"


def test_an_option_without_effect_is_pointed_out(graph):
    done = archline("cluster", graph, "--objective", "subsystems", "--method", "anneal")
    assert "--method has no effect without --objective mq" in done.stderr


def test_special_files_are_named_from_the_settings_whichever_folder_is_asked_about(tmp_path):
    inside = commit(
        write(tmp_path, {**SHOP, "archline.toml": '[special]\nlibraries = ["shop/web/style.py"]\n'})
    )
    inside /= "shop"
    assert archline_json("cluster", inside, "--objective", "mq")["special"]["web/style.py"] == "library"
    assert "web/style.py" in archline_json("stability", inside, "--runs", 2)["special"]
    assert "web/style.py" in archline_json("compare", inside, "folders", "--drop-special")["dropped"]


def test_a_misspelt_special_file_is_an_error_with_the_nearest_name(tmp_path):
    settings = '[special]\nordinary = ["shop/db"]\nlibraries = ["shop/web/stlye.py"]\n'
    done = archline("cluster", write(tmp_path, {**SHOP, "archline.toml": settings}))
    assert done.returncode == 2
    assert "archline.toml:3: In 'libraries', 'shop/web/stlye.py' matches no file." in done.stderr
    assert "shop/web/style.py" in done.stderr


def test_beside_a_graph_file_it_is_a_warning(graph):
    write(graph.parent, {"archline.toml": '[special]\nlibraries = ["loner"]\n'})
    done = archline("cluster", graph)
    assert (done.returncode, "'loner' matches no file" in done.stderr) == (0, True)
