import pickle
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.api.analysis.layer_labels import read_layer_labels, read_training
from archline.errors import ArchlineError
from archline.settings.keys import LayerInference
from archline.structure.layers.learned.examples import Features, Label

TABLE = "file,in_degree,out_degree,closeness,betweenness,eigenvector,layer"


def read(folder, text, name="labels.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return read_layer_labels(folder / name)


@pytest.mark.parametrize(
    ("names", "tiers"),
    [
        ("upper Lower MIDDLE", [2, 0, 1]),
        ("top bottom", [2, 0]),
        ("3 1 2", [2, 0, 1]),
        ("0 1", [0, 2]),
        ("10 9 2 1.0 1", [2, 1, 1, 0, 0]),
        ("0 1 2 3 4 5", [0, 0, 1, 1, 2, 2]),
        ("domain service ui domain", [0, 1, 2, 0]),
    ],
)
def test_labels_become_three_layers(tmp_path, names, tiers):
    training = read(
        tmp_path, "file,layer\n" + "".join(f"f{n},{name}\n" for n, name in enumerate(names.split()))
    )
    assert [label.tier for label in training.labels] == tiers


def test_the_table_of_the_paper(tmp_path):
    text = (
        "Id\tLabel\tIn-Degree\tOut-Degree\tCloseness\tBetweenness\tEigenvector\tLayer\n"
        "1\tRecord\t1\t10\t1.714\t19\t0.0056\t2\n2\tFault\t37\t0\t0\t0\t0.347\t1\n3\tOther\t0\t0\t0\t0\t0\t\n"
    )
    assert read(tmp_path, text, "table.tsv").labels == (
        Label("Record", 2, Features(1, 10, 1.714, 19, 0.0056)),
        Label("Fault", 0, Features(37, 0, 0, 0, 0.347)),
    )


def test_declared_names_in_a_table_are_ordered_by_height(tmp_path):
    text = f"{TABLE},height\na,0,1,1,0,0,ui,0.9\nb,1,0,0,0,1,core,0.1\nc,1,1,1,1,0.5,middle,0.5\n"
    assert [label.tier for label in read(tmp_path, text).labels] == [2, 0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,layer\n", "no file is labelled"),
        ("file,layer\na,Top\nb,top\n", "every label is 'Top'"),
        ("file,layer\na,lower\nb,uper\n", "'uper' and 'lower' have no known order.*Did you mean 'upper'"),
        ("file,layer\na,lower\nb,2\n", "'lower' and '2' have no known order"),
        (f"{TABLE}\na,1,1,1,nan,1,lower\n", "2: the betweenness 'nan' is not a number"),
        (f"{TABLE}\na,1,1,1,1,1,upper\nb,-1,1,1,1,1,lower\n", "3: the in degree '-1' is not a number"),
        (f"{TABLE}\nTotal,9,9,3,5,2.5,12\n", "2: the eigenvector is above 1"),
        (f"{TABLE.removesuffix(',layer')}\na,1,1,1,1,1\n", "has no column `layer`"),
        (f"{TABLE}\na,0.25,1,1,1,1,lower\n", "2: .*give raw centralities"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(ArchlineError, match=f"labels.csv:.*{message}"):
        read(tmp_path, text)


def test_only_a_classifier_reads_the_file(tmp_path):
    assert read_training(tmp_path, LayerInference(method="rules", labels="gone.csv")) is None
    assert read_training(tmp_path, LayerInference(method="tree", labels="rules")) is None
    with pytest.raises(ArchlineError, match=r"gone\.csv: No such file"):
        read_training(tmp_path, LayerInference(method="tree", labels="gone.csv"))
    with pytest.raises(ArchlineError, match="learns from labels"):
        read_training(tmp_path, LayerInference(method="knn"))


def test_training_can_cross_to_a_worker(tmp_path):
    expected = read(tmp_path, "a,lower\nb,upper\n")
    training = read_training(tmp_path, LayerInference(method="svm", labels="labels.csv"))
    assert pickle.loads(pickle.dumps(training)) == expected


CELLS = st.sampled_from(["", "0", "2", "0.5", "1e999", "-1", "lower", "top", "x", '"', "\u0661"])


@settings(max_examples=150)
@given(
    st.sampled_from([TABLE, f"{TABLE},height", "file,layer"]),
    st.lists(st.lists(CELLS, max_size=8), max_size=4),
)
def test_any_table_is_read_or_refused(tmp_path, header, rows):
    with suppress(ArchlineError):
        training = read(tmp_path, "\n".join([header, *map(",".join, rows)]))
        assert {label.tier for label in training.labels} <= {0, 1, 2}
