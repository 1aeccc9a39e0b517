import csv
import io

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.errors import ArchlineError
from archline.graph.formats import text as data_text
from archline.graph.formats.graphs import GRAPH_SUFFIXES, load_graph, write_graph
from archline.graph.imports import Kind
from archline.graph.indexed import from_rows

SMALL = from_rows([("a", "b", 2.0, Kind.RUNTIME), ("b", "c", 1.0, Kind.RUNTIME)], ["z"])
RICH = from_rows(
    [
        ("src/a b.py", 'é&<"x">', 0.25, Kind.TYPE),
        ("=1+1", "=1+1", 1e-7, Kind.DEFERRED),
        ("@s/p", "a,b", 3.0, 3),
    ],
    ["'=lone"],
)
FORMATS = [suffix[1:] for suffix in GRAPH_SUFFIXES]

GML = """Creator "x" graph [ directed 1 # a comment
  node [ id 1 label "a" graphics [ x 1.5 label "no" ] ] node [ id 2 label "b" ]
  node [ id "c" ] node [ id 4 name "z" ]
  edge [ source 1 target 2 ] edge [ source 1 target 2 value 1 ] edge [ source 2 target "c" ] ]
"""
GRAPHML = """
<?xml version="1.0"?>
<graphml xmlns:y="y"><key id="d0" for="edge" attr.name="Weight"><default>2</default></key>
<key id="d1" for="node" attr.name="label"/><graph>
<edge source="n0" target="n1"/><edge source="n1" target="c"><data key="d0"> 1.0 </data></edge>
<node id="n0"><data key="d1">a</data></node><node id="c"/><node id="z"/>
<node id="n1"><data key="d2"><y:Shape><y:NodeLabel>b<y:LabelModel/></y:NodeLabel></y:Shape></data></node>
</graph></graphml>
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")

    def read(format, content):
        path = folder / f"g.{format}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_graph(path)

    return read


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("mdg", "a b 2\nb c\nz\n"),
        ("csv", "```csv\n# source,target,weight\na,b,2\nb,c\nz\n```"),
        ("MDG", "# made by hand\n\n  a\tb\na   b 1.0 \n// more\nb c\nz"),
        ("rsf", 'Call a b\nuse "a" b\ndepends b c 1\ncontain x.ss a\ntype z File\n'),
        ("csv", "source,target,weight\na,b,2\nb,c,\nz,,\n"),
        ("csv", "Dependencies;;\n;;\n Weight ;TO;From;Note\n2;b;a;\"x;y\"\n;;\n1; c ;b\n;;z\n"),
        ("csv", 'sep=,\n"Source", "Target"\n"a", "b"\na,b\n# a comment, too\nb,c,,\nz\n'),
        ("tsv", "source\ttarget\tkind\tweight\na\tb\tcall\t2\nb\tc\tRuntime\t1\nz\n"),
        ("tsv", "source  target  weight\na  b  2\nb  c  1\nz\n"),
        ("gml", GML),
        ("graphml", GRAPHML),
        ("json", '{"files": ["z"], "edges": [{"source": "a", "target": "b", "weight": 2}, '
                 '{"source": "b", "target": "c", "kind": "runtime", "line": 3}], "more": 1}'),
    ],
)  # fmt: skip
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_files_as_people_write_them(read, format, text, saved):
    assert read(format, saved(text)) == SMALL


@pytest.mark.parametrize("format", sorted({*FORMATS} - {"json"}))
def test_an_empty_file_is_an_empty_graph(read, format):
    assert read(format, "\n") == read(format, write_graph(from_rows(()), format)) == from_rows(())


@pytest.mark.parametrize(
    ("format", "content", "message"),
    [
        ("mdg", "a b\n\na b -1\n", "3: the weight -1 is negative"),
        ("mdg", "a b heavy\n", "1: the weight 'heavy' is not a number"),
        ("mdg", "a b nan\n", "1: the weight 'nan' is not a number"),
        ("mdg", "a b 1e999\n", "1: the weight inf is not between"),
        ("mdg", "a b\na b 1 2\n", "2: expected `source target [weight]`"),
        ("mdg", b"a b\n\xe9 c\n", "2: not UTF-8"),
        ("mdg", "a b\n".encode("utf-16-le"), "1: not UTF-8"),
        ("rsf", "use a b\nuse a\n", "2: expected a relation and two names"),
        ("rsf", 'use "a b\n', "1: a quote is out of place"),
        ("rsf", "contain x a\n", " holds only `contain` lines"),
        ("csv", "a,b\nb,c\n", "1: expected a header"),
        ("csv", "source;target;weight\na;b;1,5\n", "2: the weight '1,5' is not a number"),
        ("csv", "source,target\na,b,c\n", "2: expected at most 2 cells, found 3"),
        ("csv", "source,target\na b\n", "2: 'a b' is not divided into cells"),
        ("csv", "source,target\n,b\n", "2: the source is missing"),
        ("csv", 'source,target\na,"b\nc,d\n', "2: a quote is not closed"),
        ("gml", "graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ] ]", "3: no node has the id '2'"),
        (
            "gml",
            "graph [ node [ id 1 ] edge [ source 1 target 1\nweight -2 ] ]",
            "2: the weight -2 is negative",
        ),
        ("gml", 'graph [ node [ id 1 label "a" ]\nnode [ id 2 label "a" ] ]', "2: two nodes are named 'a'"),
        ("gml", "graph [\nnode [ id 1", "2: a [ is not closed"),
        ("graphml", GRAPHML.replace("1.0 <", "x <"), "5: the weight 'x' is not a number"),
        ("graphml", "<graphml>\n<graph></graphml>", "2: not XML"),
        ("graphml", '<!DOCTYPE x [<!ENTITY a "b">]><graphml/>', "1: entity declarations are not read"),
        ("json", '{"edges":\n[}', "2: JSON is malformed"),
        ("json", '{"clusters": {}}', " not the JSON of `archline graph`"),
        (
            "json",
            '{"edges": [{"source": "a", "target": "b", "weight": -1}]}',
            " from 'a' to 'b', the weight -1",
        ),
        (
            "json",
            '{"edges": [{"source": "a", "target": "b", "weight": 1' + "0" * 400 + "}]}",
            " not the JSON",
        ),
        ("txt", "a b", " not a graph file: the name must end in one of .mdg"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(read, format, content, message):
    with pytest.raises(ArchlineError) as raised:
        read(format, content)
    assert f"g.{format}:{message}" in str(raised.value)


def test_a_missing_or_oversized_file(read, tmp_path, monkeypatch):
    with pytest.raises(ArchlineError, match="No such file"):
        load_graph(tmp_path / "absent.mdg")
    monkeypatch.setattr(data_text, "LARGEST_FILE", 2)
    with pytest.raises(ArchlineError, match="larger than the limit"):
        read("mdg", "a b")


@pytest.mark.parametrize("format", ["csv", "tsv", "gml", "graphml", "json"])
def test_names_kinds_and_weights_survive(read, format):
    assert read(format, write_graph(RICH, format)) == RICH


@pytest.mark.parametrize(
    ("format", "parse"), [("gml", networkx.parse_gml), ("graphml", networkx.parse_graphml)]
)
def test_networkx_reads_ours_and_we_read_its(read, format, parse):
    theirs = parse(write_graph(RICH, format))
    rows = [(a, b, data["weight"], Kind[data["kind"].upper()]) for a, b, data in theirs.edges(data=True)]
    assert from_rows(rows, theirs) == RICH
    assert read(format, "\n".join(getattr(networkx, f"generate_{format}")(theirs))) == RICH


@pytest.mark.parametrize("format", ["csv", "tsv", "gml", "graphml", "json"])
def test_a_misspelt_kind_is_not_taken_for_another_tool_s(read, format):
    text = write_graph(RICH, format)
    assert read(format, text.replace("deferred", "extends")) == read(
        format, text.replace("deferred", "runtime")
    )
    with pytest.raises(ArchlineError, match="the kind 'defered' is unknown; did you mean 'deferred'"):
        read(format, text.replace("deferred", "defered"))


def test_no_cell_is_a_formula():
    cells = {cell for row in csv.reader(io.StringIO(write_graph(RICH, "csv"))) for cell in row}
    assert {"'=1+1", "'@s/p", "''=lone"} <= cells
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_dot_shows_names_as_they_are():
    text = write_graph(from_rows([('a"\\N', "&lt;", 1.0, Kind.TYPE)]), "dot")
    assert '  "a\\"\\\\N" -> "&amp;lt;" [style=dotted];\n' in text


def test_mdg_refuses_a_name_with_a_space():
    with pytest.raises(ArchlineError, match=r"the name 'src/a b\.py' cannot be written as mdg"):
        write_graph(RICH, "mdg")


names = st.text(st.sampled_from("ab \t\n\r\"'#/,;=&<>[]\\\ufeff\x85\u2028") | st.characters(), max_size=4)


@settings(max_examples=400)
@given(names, names, names, st.sampled_from(FORMATS))
def test_a_name_comes_back_or_is_refused(read, source, target, lone, format):
    graph = from_rows([(source, target, 1.0, Kind.RUNTIME)], [lone])
    try:
        text = write_graph(graph, format)
    except ArchlineError as error:
        assert "cannot be written" in str(error)
    else:
        assert read(format, text) == graph


@settings(max_examples=400)
@given(st.sampled_from(FORMATS), st.integers(0, 600), st.integers(0, 20), names)
def test_a_damaged_file_gives_a_graph_or_one_line(read, format, start, length, insert):
    text = write_graph(SMALL, format)
    start %= len(text)
    try:
        graph = read(format, (text[:start] + insert + text[start + length :]).encode(errors="replace"))
    except ArchlineError as error:
        assert "\n" not in str(error)
    else:
        assert all(weight >= 0 for weight in graph.weights)
