import random

import pytest
from msgspec.structs import replace
from sklearn import metrics

from archline.errors import ArchlineError
from archline.graph.imports import Kind, Role
from archline.graph.indexed import from_rows
from archline.settings.keys import LayerInference, Thresholds
from archline.structure.centrality import centralities
from archline.structure.layers import evaluation
from archline.structure.layers.evaluation import evaluate, scored_pairs
from archline.structure.layers.layering import LAYERS
from archline.structure.layers.learned.classifiers import CLASSIFIERS, classify
from archline.structure.layers.learned.examples import (
    LOWER,
    MIDDLE,
    UPPER,
    Label,
    Training,
    features_of,
    labelled_files,
    seen_from,
)
from archline.structure.layers.methods import assign_layers

FOLDERS = {"db": LOWER, "logic": MIDDLE, "web": UPPER}


def three_tiers(root="app", size=8):
    pairs = [
        (f"{root}/{high}/m{n}.py", f"{root}/{low}/m{(n + step) % size}.py")
        for high, low in (("web", "logic"), ("logic", "db"))
        for n in range(size)
        for step in range(3)
    ]
    graph = from_rows((*pair, 1.0, Kind.RUNTIME) for pair in [*pairs, ("test_it.py", f"{root}/web/m0.py")])
    return replace(graph, roles=bytes(Role.TEST if "test" in node else Role.SOURCE for node in graph.nodes))


GRAPH = three_tiers()
CENTRALITY = centralities(GRAPH)
RIGHT = ("lower",) * 8 + ("middle",) * 8 + ("upper",) * 8 + (None,)


def labels(tiers):
    return Training("labels.csv", tuple(Label(item, tier) for item, tier in tiers.items()))


FEW = labels({f"app/{folder}/m{n}.py": tier for folder, tier in FOLDERS.items() for n in range(2)})
ALL = labels({f"app/{folder}": tier for folder, tier in FOLDERS.items()})


def layers_by(method, training=None, **settings):
    return assign_layers(GRAPH, CENTRALITY, LayerInference(method=method, **settings), training)


def scores_of(method, training, truth=None, **settings):
    inference = LayerInference(method=method, **settings)
    return evaluate(GRAPH, CENTRALITY, layers_by(method, training, **settings), inference, training, truth)


@pytest.mark.parametrize("method", ["structure", "rules", *CLASSIFIERS])
def test_every_method_finds_plain_layers(method):
    layering = layers_by(method, FEW)
    assert layering.layer == RIGHT
    assert layering.height[0] < layering.height[8] < layering.height[16]
    assert layering.level[0] == 1 and layering.level[23] == layering.levels
    assert layering.height[24] is layering.level[24] is None
    assert scores_of(method, ALL).confusion == ((8, 0, 0), (0, 8, 0), (0, 0, 8))


@pytest.mark.parametrize("method", CLASSIFIERS)
def test_learning_from_the_rules(method):
    assert layers_by(method, labels="rules").layer == RIGHT
    assert scores_of(method, None, labels="rules").folds == 5


@pytest.mark.parametrize("method", CLASSIFIERS)
def test_learning_from_another_project(method):
    other = three_tiers("other", size=9)
    features = features_of(other, centralities(other))
    rows = tuple(Label(path, FOLDERS[path.split("/")[1]], found) for path, found in features.items())
    assert layers_by(method, Training("other.csv", rows)).layer == RIGHT
    scores = scores_of(method, Training("other.csv", rows), truth=ALL)
    assert (scores.accuracy, scores.folds) == (1, None)


def test_thresholds_are_settings():
    everything_is_used_much = Thresholds(in_lower=0, out_lower=9, out_upper=9)
    assert layers_by("rules", thresholds=everything_is_used_much).layer[8] == "lower"


def test_a_labelled_file_keeps_its_label():
    odd = replace(ALL, labels=(*ALL.labels, Label("app/db/m0.py", UPPER)))
    assert layers_by("svm", odd).layer[:2] == ("upper", "lower")


@pytest.mark.parametrize("truth", [None, ALL, FEW])
@pytest.mark.parametrize("training", [ALL, FEW])
def test_no_file_is_scored_by_a_model_that_learnt_it(monkeypatch, training, truth):
    asked = []

    def watched(method, examples, files):
        assert not {id(example.features) for example in examples} & set(map(id, files))
        asked.extend(files)
        return classify(method, examples, files)

    monkeypatch.setattr(evaluation, "classify", watched)
    scores_of("tree", training, truth)
    assert len(asked) == len(set(map(id, asked))) == len(labelled_files(GRAPH, truth or training))


def test_the_scores_agree_with_scikit_learn():
    rng = random.Random(0)
    told, answers = rng.choices(range(3), k=60), rng.choices(range(2), k=60)
    found = scored_pairs(zip(told, answers, strict=True))
    assert list(map(list, found.confusion)) == metrics.confusion_matrix(told, answers).tolist()
    assert found.accuracy == metrics.accuracy_score(told, answers)
    expected = zip(*metrics.precision_recall_fscore_support(told, answers, zero_division=0), strict=True)
    for name, row in zip(LAYERS, expected, strict=True):
        scores = found.layers[name]
        assert (scores.precision, scores.recall, scores.f1, scores.files) == pytest.approx(row)


@pytest.mark.parametrize("item", ["app/db", "./app/db/", "app\\db", "app.db"])
def test_ways_to_name_a_folder(item):
    found = labelled_files(GRAPH, labels({".": UPPER, item: LOWER, "app.db.m1": MIDDLE}))
    assert [found[f"app/{name}.py"] for name in ("db/m0", "db/m1", "web/m0")] == [LOWER, MIDDLE, UPPER]
    assert "test_it.py" not in found


def test_labels_seen_from_a_subfolder():
    inside = seen_from("app", labels({".": UPPER, "app/db": LOWER, "app.logic": MIDDLE, "apple/x": LOWER}))
    assert inside.labels == (Label("", UPPER), Label("db", LOWER), Label("logic", MIDDLE))


@pytest.mark.parametrize(
    ("method", "tiers", "message"),
    [
        ("tree", {"app/dbb": LOWER, "x": UPPER}, "2 of 2 labels name no known file.*Did you mean 'app/db'"),
        ("tree", {"test_it.py": LOWER}, "every labelled file is a test"),
        ("tree", {"app/db": LOWER, "gone": UPPER}, "every labelled file is in the lower layer"),
        ("rules", {"app/db": LOWER}, "every labelled file is in the lower layer"),
        ("structure", {"app/db": LOWER, "app/db/": UPPER}, "'app/db/' is labelled twice"),
        ("svm", {"app/db": LOWER, "app/web/m0.py": UPPER}, "too few labels for svm.*8 lower, 1 upper"),
        ("knn", {label.item: label.tier for label in FEW.labels[:4]}, "too few labels for knn: it needs 6"),
    ],
)
def test_bad_labels_are_named(method, tiers, message):
    with pytest.raises(ArchlineError, match=f"^labels.csv: .*{message}"):
        scores_of(method, labels(tiers))


@pytest.mark.parametrize("method", ["tree", "svm"])
def test_the_fewest_labels_can_still_be_scored(method):
    assert scores_of(method, replace(FEW, labels=FEW.labels[:4])).folds == 4


def test_a_classifier_needs_labels():
    with pytest.raises(ArchlineError, match="learns from labels"):
        layers_by("tree")
