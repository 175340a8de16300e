import copy
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from labels_by_hand import entry, persons, sample
from scipy import sparse

from topiclabel_plugins import TopicLabels
from topiclabel_plugins.labels.records import Mixtures
from topiclabel_plugins.labels.tree import TopicTree


def with_documents(texts=("Tax", "Space"), index=None, ids=(4, 7)):
    theta = sparse.csr_array([[0.25, 0.75], [0, 0], [0.5, 0.5], [1, 0]])
    entries = [entry(topic, text) for topic, text in zip(ids, texts, strict=False)]
    return TopicLabels(entries, mixtures=lambda: Mixtures(theta, ids, index))


@pytest.mark.parametrize("dtype", ["int64", "int32", "Int64", "float64", "category"])
def test_a_column_of_topics_maps_to_labels(dtype):
    named = pd.Series([0, -1, 0, 5], dtype=dtype).map(sample())
    assert named.tolist()[:3] == ["Budget deficit", "Outliers", "Budget deficit"]
    assert pd.isna(named[3])


def test_numpy_and_polars_keys():
    assert sample()[np.int32(0)] == "Budget deficit"
    assert pl.Series([0, -1]).replace_strict(sample()).to_list() == ["Budget deficit", "Outliers"]


def test_an_unknown_topic_names_those_there_are():
    with pytest.raises(KeyError, match=r"no topic 5. The ids are: -1, 0, 1, 2"):
        sample()[5]
    with pytest.raises(KeyError, match=r"no topic '2'. Did you mean 2"):
        sample().explain("2")
    assert sample().get(5) is None


def test_labels_cannot_be_changed():
    labels = sample()
    with pytest.raises(TypeError, match=r"rename\(\{0: 'Mine'\}\)"):
        labels[0] = "Mine"
    for name in ("entries", "provenance", "unplaced", "changes", "save"):
        with pytest.raises(AttributeError, match="immutable"):
            setattr(labels, name, None)
        with pytest.raises(AttributeError, match="immutable"):
            delattr(labels, name)
    labels.provenance.settings["alternatives"] = 9
    labels.to_dict()[0] = "Mine"
    assert labels.provenance == sample().provenance
    assert labels == sample().to_dict()


def test_rename_makes_a_persons_label_and_drops_evidence_for_the_old_one():
    labels = sample()
    renamed = labels.rename({np.int64(0): "Money", 2: "Last year"})
    assert persons(renamed) == {0: "Money", 1: "Cafés", 2: "Last year"}
    assert type(renamed.entries[1].id) is int
    assert (renamed.explain(0).coverage, renamed.explain(0).runner_up) == (None, "Budget deficit")
    assert (renamed.explain(2).coverage, renamed.explain(2).weak) == (0.125, False)
    assert renamed.ranked(0) == labels.ranked(0)
    assert (renamed.unplaced, renamed.changes) == (labels.unplaced, labels.changes)
    assert labels.entries == sample().entries


@pytest.mark.parametrize(
    ("names", "error"),
    [({8: "A"}, KeyError), ({0: " "}, ValueError), ({0: None}, TypeError), (["A"], TypeError)],
)
def test_rename_refuses(names, error):
    with pytest.raises(error):
        sample().rename(names)


def test_a_tree_stays_one_when_renamed_or_pickled():
    tree = TopicTree([entry(5, "All")], children={5: [0, 1]}, leaves=sample())
    renamed = pickle.loads(pickle.dumps(tree.rename({5: "Mine"})))
    assert (renamed[5], dict(renamed.children), renamed.leaves) == ("Mine", {5: (0, 1)}, sample())


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_copies_keep_everything(clone):
    assert clone(sample()).entries == sample().entries
    assert clone(clone(with_documents())).documents().equals(with_documents().documents())


def test_frame():
    frame = sample().to_frame().set_index("topic")
    assert frame.loc[0].to_dict() | {"reason": None} == {
        "label": "Budget deficit",
        "share": 0.25,
        "top_words": ["budget", "deficit", "tax"],
        "alternatives": ["Tax cuts", "Spending"],
        "coverage": 0.5,
        "weak": False,
        "reason": None,
        "by_person": False,
    }
    assert frame.index[frame.weak].tolist() == [2]


def test_documents_follow_the_texts_and_their_index():
    frame = with_documents(index=pd.Index(list("dbba"))).rename({7: "Mine"}).documents()
    assert frame.index.tolist() == list("dbba")
    assert frame.isna().all(axis=1).tolist() == [False, True, False, False]
    assert frame.dropna().to_numpy().tolist() == [[7, "Mine", 0.75], [4, "Tax", 0.5], [4, "Tax", 1]]
    assert frame.topic.dtype == "Int64"


@pytest.mark.parametrize(
    ("texts", "heads"),
    [
        (("Tax", "Space"), ["Tax", "Space"]),
        (("Tax", "Tax"), ["Tax (4)", "Tax (7)"]),
        (("weight",), ["weight (4)", "Topic 7"]),
    ],
)
def test_theta_has_a_column_of_its_own_for_each_topic(texts, heads):
    frame = with_documents(texts).documents(theta=True)
    assert frame.columns.tolist() == ["topic", "label", "weight", *heads]
    assert frame[heads].iloc[0].tolist() == [0.25, 0.75]


def test_documents_with_tuples_for_ids():
    assert with_documents(ids=(("a", 1), ("a", 2))).documents().topic[0] == ("a", 2)


def test_no_documents():
    with pytest.raises(ValueError, match=r"no documents.*label_topics\(model, texts"):
        sample().documents()


def test_every_display_shows_the_labels():
    labels = sample()
    for shown in (str(labels), labels._repr_html_(), labels.to_markdown(), labels.to_latex()):
        assert "Budget deficit" in shown
    assert "0.1.0" in labels.to_paragraph()
