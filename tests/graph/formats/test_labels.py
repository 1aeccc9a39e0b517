import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.errors import ArchlineError
from archline.graph.formats.labels import LABEL_FORMATS, read_labels, write_labels

LABELS = {"a.py": "ui", "b c.py": "ui", "d.py": "db"}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels")

    def read(format, text, *wanted):
        path = folder / f"labels.{format}"
        path.write_bytes(text.encode(errors="replace"))
        return read_labels(path, *wanted)

    return read


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("rsf", '# ours\ncontain ui a.py\n\nCONTAIN\tui  "b c.py"\ndepends a.py d.py\ncontain db d.py'),
        ("sil", "SS(ui) = a.py, b c.py,\n\nss (db)=d.py\n"),
        ("tsv", "a.py\tui\nb c.py\tui\nd.py\tdb\nunlabelled.py\t\n"),
        ("tsv", 'a.py ui\n"b c.py"   ui\nd.py db\n'),
        ("csv", "Our parts\n\nSubsystem;Size;File\nui;1;a.py\nui;2;b c.py\n;;\ndb;3;d.py\n"),
        ("csv", "File,Team\na.py,ui\na.py,ui\nb c.py, ui\nd.py,db\n"),
        ("json", '{"mq": 1, "clusters": {"a.py": "ui", "b c.py": "ui", "d.py": "db"}}'),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_files_as_people_write_them(read, format, text, saved):
    assert read(format, saved(text)) == LABELS


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("csv", "path,cluster,layer\na,ui,upper\nt,ui,\n"),
        (
            "json",
            '{"files": [{"path": "a", "cluster": "ui", "layer": "upper"}, {"path": "t", "cluster": "ui"}]}',
        ),
    ],
)
def test_a_map_gives_clusters_or_layers(read, format, text):
    assert read(format, text) == {"a": "ui", "t": "ui"}
    assert read(format, text, "layer") == {"a": "upper"}


def test_of_nested_subsystems_the_innermost_are_kept(read):
    assert read("sil", "SS(ROOT) = x.ss, y.ss\nSS(x.ss) = a\nSS(y.ss) = b\n") == {"a": "x.ss", "b": "y.ss"}


def test_a_cluster_may_share_a_name_with_an_item(read):
    assert read("rsf", "contain 1 2\ncontain 2 1\n") == {"2": "1", "1": "2"}


def test_a_row_of_data_that_looks_like_a_header_is_kept(read):
    assert read("csv", "main,core\nmodule,component\nio,component\n") == {
        "main": "core",
        "module": "component",
        "io": "component",
    }


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("rsf", "contain x a\ncontain y a\n", "2: 'a' is in both 'x' (line 1) and 'y'"),
        ("rsf", "contain x a b\n", "1: expected `contain cluster item`; put a name with spaces in quotes"),
        ("rsf", "depends a b\n", "1: expected `contain cluster item`"),
        ("sil", "SS(x) = a\nb, c\n", "2: expected `SS(cluster) = item, item`"),
        ("csv", "a,x\n,y\n", "2: the item is missing"),
        ("csv", "a\nb\n", "1: expected an item and then its label"),
        ("csv", "a,x,1\n", "1: expected at most 2 cells"),
        ("json", '{"edges": []}', " expected the key `clusters` or `files`"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(read, format, text, message):
    with pytest.raises(ArchlineError) as raised:
        read(format, text)
    assert f"labels.{format}:{message}" in str(raised.value)


names = st.text(st.sampled_from("ab \t\n\"'#,;=()") | st.characters(), max_size=4)


@settings(max_examples=400)
@given(st.dictionaries(names, names, max_size=3), st.sampled_from(LABEL_FORMATS))
def test_labels_come_back_or_are_refused(read, labels, format):
    try:
        text = write_labels(labels, format)
    except ArchlineError as error:
        assert "cannot be written" in str(error)
    else:
        assert read(format, text) == labels


@settings(max_examples=300)
@given(st.sampled_from(LABEL_FORMATS), st.integers(0, 60), st.integers(0, 12), names)
def test_a_damaged_file_gives_labels_or_one_line(read, format, start, length, insert):
    text = write_labels(LABELS, format)
    try:
        labels = read(format, text[:start] + insert + text[start + length :])
    except ArchlineError as error:
        assert "\n" not in str(error)
    else:
        assert all(labels) and all(labels.values())


def labels_of(folder, text, wanted="cluster"):
    (folder / "labels.csv").write_text(text, "utf-8")
    return read_labels(folder / "labels.csv", wanted)


def test_names_that_differ_only_in_unicode_form_are_one(tmp_path):
    text = "e\u0301.py,caf\xe9\nb.py,cafe\u0301\n\xe9.py,cafe\u0301\n"
    assert labels_of(tmp_path, text) == {"e\u0301.py": "caf\xe9", "b.py": "caf\xe9"}
    with pytest.raises(ArchlineError, match=r"csv:2: .* is in both 'x' \(line 1\) and 'y'"):
        labels_of(tmp_path, "\xe9.py,x\ne\u0301.py,y\n")


def test_clusters_that_differ_only_in_case_are_refused_unless_they_are_folders(tmp_path):
    with pytest.raises(ArchlineError, match=r"csv:3: 'Core' differs only in case .* 'core' \(line 1\)"):
        labels_of(tmp_path, "core/a.py,core\nweb/a.py,web\ncore/Core.py,Core\n")
    with pytest.raises(ArchlineError, match="differs only in case or form"):
        labels_of(tmp_path, "a.py,db\nb.py,\uff44\uff42\n")
    labels = labels_of(tmp_path, "src/core/a.py,core\nsrc/Core/a.py,Core\n")
    assert labels == {"src/core/a.py": "core", "src/Core/a.py": "Core"}


def test_layers_have_no_case(tmp_path):
    text = "a.py,Donn\xe9es\nb.py,DONNE\u0301ES\na.py,donn\xe9es\n"
    assert labels_of(tmp_path, text, "layer") == {"a.py": "Donn\xe9es", "b.py": "Donn\xe9es"}
