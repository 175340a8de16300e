"""Labels for the parents of a topic tree."""

import pickle
import random

import bertopic_models
import models
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from topiclabel_plugins import (
    Topics,
    label_hierarchy,
    label_topics,
    load_labels,
    read_labels,
    write_labels,
)
from topiclabel_plugins.trees import shapes

pytestmark = pytest.mark.filterwarnings("error::topiclabel_adapters.notices.LabelWarning")
TEXTS = models.texts()
FAMILIES = {
    "market": ["stock", "bond", "grain", "oil"],
    "disease": ["heart", "lung", "skin", "kidney"],
    "team": ["football", "hockey", "baseball", "rugby"],
}
NAMES = [(word, head) for head, words in FAMILIES.items() for word in words]


def planted():
    """Twelve topics in three families, each family sharing one word."""
    vocab = [*FAMILIES, *(word for word, _ in NAMES)]
    phi = [[3 * (unit == word) + 2 * (unit == head) for unit in vocab] for word, head in NAMES]
    texts = [f"It is the {word} {head}. It is a {head}." for word, head in NAMES] * 8
    return Topics(phi, vocab), texts


def leaves_under(tree, node):
    if node not in tree:
        return {node}
    return set().union(*(leaves_under(tree, child) for child in tree.children[node]))


def assert_sound(tree, topics):
    assert set().union(*(leaves_under(tree, root) for root in tree.roots)) == set(topics)
    texts = [text.lower() for text in (*tree.values(), *tree.leaves.values())]
    assert len(set(texts)) == len(texts) and all(texts)


def test_a_tree_from_phi_finds_the_families_and_names_them_by_what_they_share():
    tree = label_hierarchy(*planted())
    (root,) = tree.roots
    found = {tree[parent]: leaves_under(tree, parent) for parent in tree.children[root]}
    assert found == {"Market": {0, 1, 2, 3}, "Disease": {4, 5, 6, 7}, "Team": {8, 9, 10, 11}}
    assert set(tree[root].lower().replace(",", "").split()) == {*FAMILIES, "and"}
    assert tree.leaves[0] == "Stock market"
    assert [entry.share for entry in tree.entries] == pytest.approx([1 / 3] * 3 + [1], abs=0.01)
    assert not any(tree.explain(parent).weak for parent in tree)


def test_children_with_nothing_in_common_are_joined_and_a_partial_join_is_weak():
    topics, texts = planted()
    tree = label_hierarchy(topics, texts, hierarchy={"pair": [0, 4]})
    assert tree["pair"] in ("Stock market and heart disease", "Heart disease and stock market")
    assert not tree.explain("pair").weak and tree.explain("pair").coverage == 1
    assert label_hierarchy(topics, texts, hierarchy={"all": range(12)}).explain("all").weak


def test_a_phrase_of_the_larger_child_alone_is_not_the_parents_label():
    topics, texts = planted()
    tree = label_hierarchy(topics, texts + texts[:1] * 40, hierarchy={"pair": [0, 4]})
    assert tree["pair"] == "Stock market and heart disease"


@pytest.mark.parametrize("kind", ["HLDA", "PA", "HPA", "HDP"])
def test_tomotopy_trees(kind):
    model = models.fit(f"tomotopy.{kind}Model")
    tree = label_hierarchy(model, TEXTS)
    assert_sound(tree, tree.leaves)
    own = {topic: text for topic, text in tree.items() if isinstance(topic, int)}
    assert bool(own) == (kind in ("HLDA", "HPA"))
    assert read_labels(model) == {**tree.leaves, **own}
    if kind == "HLDA":
        assert all(model.parent_topic(c) == up for up in tree for c in tree.children[up])
    assert label_hierarchy(model, TEXTS) == tree


def test_labels_on_the_model_name_the_leaves_and_a_persons_parent_is_kept():
    model = models.fit("tomotopy.HPAModel")
    earlier = label_topics(model, TEXTS, method="first-order", distinct=True)
    write_labels(model, {1: "My parent", 4: "My leaf"})
    tree = label_hierarchy(model, TEXTS)
    assert (tree[1], tree.leaves[4], tree.leaves[5]) == ("My parent", "My leaf", earlier[5])
    assert [entry.id for entry in read_labels(model).entries if entry.by_person] == [1, 4]


@pytest.mark.parametrize(
    "options",
    [
        {"texts": TEXTS, "method": "first-order"},
        {"texts": iter(TEXTS), "quotes": False},
        {"texts": models.tokens()},
        {"texts": models.bags()},
        {},
    ],
    ids=["first-order", "generator", "tokens", "bags", "nothing"],
)
def test_a_flat_model_with_any_method_and_form_of_text(options):
    model = models.fit(topics=10)
    tree = label_hierarchy(model, write=False, **options)
    assert set(leaves_under(tree, *tree.roots)) == set(range(10)) and not read_labels(model)
    assert len({*tree.values()} - {*tree.leaves.values()}) == len(tree) > 1
    assert "quotes" not in options or not any(entry.evidence.quotes for entry in tree.entries)


def test_one_topic_has_no_parents_and_an_empty_topic_has_a_place():
    topics, texts = planted()
    tree = label_hierarchy(Topics(topics.phi[:1], topics.vocab), texts)
    assert not tree and len(tree.leaves) == 1
    phi = np.vstack([topics.phi[:3], np.zeros(len(topics.vocab))])
    tree = label_hierarchy(Topics(sparse.csr_array(phi), topics.vocab), texts)
    assert_sound(tree, range(4))
    assert not any("empty" in text.lower() for text in tree.values())


def test_a_tree_can_be_renamed_saved_and_pickled(tmp_path):
    tree = label_hierarchy(*planted()).rename({"group-0": "Mine"})
    tree.save(tmp_path / "tree.json")
    for copy in (load_labels(tmp_path / "tree.json"), pickle.loads(pickle.dumps(tree))):
        assert (copy, copy.children, copy.leaves) == (tree, tree.children, tree.leaves)
    with pytest.raises(ValueError, match="not one of BERTopic's"):
        tree.to_bertopic()


@pytest.mark.parametrize(
    ("hierarchy", "error", "cause"),
    [
        ({"a": [0, 99]}, ValueError, "99 under 'a'"),
        ({"a": []}, ValueError, "no list of children"),
        ({"a": 3}, ValueError, "no list of children"),
        ({"a": ["b"], "b": ["a", 0]}, ValueError, "below itself"),
        ([[0, 1]], TypeError, "is a list"),
    ],
)
def test_what_is_no_tree_is_refused_and_nothing_is_written(hierarchy, error, cause):
    model = models.fit()
    with pytest.raises(error, match=cause):
        label_hierarchy(model, TEXTS[:30], hierarchy=hierarchy)
    assert not read_labels(model)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(2, 70), st.integers(0, 999))
def test_any_phi_gives_one_root_over_every_topic_once(count, seed):
    draw = random.Random(seed)  # Few words, so there are twins and empty topics.
    top = sparse.csr_array([[draw.choice([0, 0, 1.0]) for _ in range(5)] for _ in range(count)])
    tree = shapes.from_words(top, range(count))
    children = [child for family in tree.values() for child in family]
    assert len(children) == len(set(children)) and all(len(f) > 1 for f in tree.values())
    assert {*tree, *range(count)} - set(children) == set(shapes.layers(tree)[-1])
    assert len(shapes.layers(tree)[-1]) == 1


@pytest.mark.parametrize("clusters", ["hdbscan", "k-means"])
def test_bertopics_own_tree_shows_the_names(clusters):
    model = bertopic_models.fit(clusters)
    own = model.hierarchical_topics(TEXTS)
    tree = label_hierarchy(model, TEXTS)
    assert_sound(tree, set(model.topics_) - {-1})

    frame = tree.to_bertopic()
    assert list(frame.columns) == list(own.columns)
    for column in ("Parent_ID", "Topics", "Child_Left_ID", "Child_Right_ID"):
        assert frame[column].tolist() == own[column].tolist()
    np.testing.assert_allclose(frame.Distance, own.Distance)

    names = {**tree, **tree.leaves}
    shown = {text for node, text in names.items() if node not in (-1, *tree.roots)}
    assert all(text in model.get_topic_tree(frame) for text in shown)
    figure = model.visualize_hierarchy(hierarchical_topics=frame, custom_labels=True)
    hovers = {text for trace in figure.data for text in trace.hovertext or trace.text or ()}
    assert shown <= hovers


def test_a_saved_tree_still_gives_bertopics_table(tmp_path):
    tree = label_hierarchy(bertopic_models.fit("k-means"), TEXTS)
    tree.save(tmp_path / "tree.json")
    assert load_labels(tmp_path / "tree.json").to_bertopic().equals(tree.to_bertopic())


def test_the_users_own_bertopic_table_is_followed_and_left_alone():
    from scipy.cluster.hierarchy import linkage

    model = bertopic_models.fit("k-means")
    own = model.hierarchical_topics(TEXTS, linkage_function=lambda x: linkage(x, "single"))
    before = own.copy()
    tree = label_hierarchy(model, TEXTS, hierarchy=own)
    assert tree.to_bertopic().Topics.tolist() == own.Topics.tolist() and own.equals(before)
    assert tree.rename({8: "Mine"}).to_bertopic().Parent_Name.tolist()[-1] == "Mine"

    with pytest.raises(ValueError, match="no column Distance"):
        label_hierarchy(model, TEXTS, hierarchy=own.drop(columns="Distance"))
    with pytest.raises(ValueError, match="again after any change"):
        label_hierarchy(bertopic_models.fit("k-means", topics=5), TEXTS, hierarchy=own)
