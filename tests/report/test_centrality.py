import pytest
from msgspec.structs import replace

from archline import read_graph
from archline.api.analysis.layer_labels import read_layer_labels
from archline.report.centrality import table_csv, table_text
from archline.structure.layers.learned.examples import Features, Label
from tests.report.maps import graph_file


@pytest.fixture
def snapshot(tmp_path):
    return read_graph(graph_file(tmp_path, [("=x/a", "=x/b"), ("=x/b", "y/c\x1b"), ("y/test_b.py", "=x/b")]))


def test_the_csv_reads_back_as_labels(snapshot, tmp_path):
    text = table_csv(snapshot.centrality())
    header, first, *rest = text.splitlines()
    assert (
        header
        == "file,in_degree,out_degree,degree,closeness,betweenness,eigenvector,layer,level,height,cluster"
    )
    assert first.startswith("'=x/a,0,1,1,0.6666666667,0.0,") and len(rest) == 2
    (tmp_path / "table.csv").write_text(text)
    labels = read_layer_labels(tmp_path / "table.csv").labels
    assert labels[0].item == "=x/a"
    assert labels[2] == Label("y/c\x1b", 0, Features(1, 0, 0, 0, 1))


def test_the_text_puts_the_most_central_first(snapshot):
    assert table_text(snapshot.centrality(), most=1).splitlines() == [
        "in  out  degree  close  between  eigen  file",
        " 1    0       1   0.00      0.0  1.000  y/c\\x1b",
        "and 2 more",
    ]


def test_normalised_values(snapshot):
    assert "/b,0.5,0.5,1.0,0.5,0.5," in table_csv(snapshot.centrality(normalised=True))


def test_groups_count_their_files(snapshot):
    rows = snapshot.centrality("folder").rows
    assert [(row.name, row.files, row.centrality["in_degree"]) for row in rows] == [("=x", 2, 0), ("y", 1, 1)]


def test_estimates_are_said_to_be_so(snapshot):
    assert table_text(replace(snapshot.centrality(), sampled=0.25)).endswith("25.0% of the sources.")
