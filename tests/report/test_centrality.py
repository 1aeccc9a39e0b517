from msgspec.structs import replace

from archline.api.analysis.layer_labels import read_layer_labels
from archline.graph.imports import Kind, Role
from archline.graph.indexed import from_rows
from archline.report.centrality import file_table, group_table, table_csv, table_json, table_text
from archline.structure.centrality import centralities
from archline.structure.layers.learned.examples import Features, Label

PAIRS = [("=a", "b"), ("b", "c\x1b"), ("t", "b")]
GRAPH = replace(from_rows((*pair, 1.0, Kind.RUNTIME) for pair in PAIRS), roles=bytes([0, 0, 0, Role.TEST]))
RAW = centralities(GRAPH)


def test_the_csv_reads_back_as_labels(tmp_path):
    text = table_csv(file_table(GRAPH, RAW, {"layer": ["upper", "middle", "lower", None]}))
    header, first, *rest = text.splitlines()
    assert header == "file,in_degree,out_degree,degree,closeness,betweenness,eigenvector,layer"
    assert first.startswith("'=a,0,1,1,0.6666666667,0.0,") and len(rest) == 2
    (tmp_path / "table.csv").write_text(text)
    labels = read_layer_labels(tmp_path / "table.csv").labels
    assert labels[0].item == "=a"
    assert labels[2] == Label("c\x1b", 0, Features(1, 0, 0, 0, 1))


def test_the_text_puts_the_most_central_first():
    assert table_text(file_table(GRAPH, RAW, {}), most=1).splitlines() == [
        "in  out  degree  close  between  eigen  file",
        " 1    0       1   0.00      0.0  1.000  c\\x1b",
        "and 2 more",
    ]


def test_normalised_values():
    assert "\nb,0.5,0.5,1.0,0.5,0.5," in table_csv(file_table(GRAPH, RAW, {}, normalise=True))


def test_groups_count_their_files():
    rows = table_json(group_table(GRAPH, ["x", "x", "y", "y"], "folder"))
    assert [(row["name"], row["files"], row["centrality"]["in_degree"]) for row in rows] == [
        ("x", 2, 0),
        ("y", 1, 1),
    ]


def test_estimates_are_said_to_be_so():
    assert table_text(file_table(GRAPH, replace(RAW, sampled=0.25), {})).endswith("25.0% of the sources.")
