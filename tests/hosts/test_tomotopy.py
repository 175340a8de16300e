"""What is particular to tomotopy's models."""

import gc
import io
import pickle
import sys
import warnings

import models
import numpy as np
import pytest
import tomotopy

from topiclabel_adapters.notices import LabelWarning
from topiclabel_adapters.tomotopy import ADAPTER
from topiclabel_plugins import clear_labels, read_labels, write_labels

read = ADAPTER.read
HOLDS_LABELS = hasattr(tomotopy.LDAModel(), "init_params")
holds_labels = pytest.mark.skipif(not HOLDS_LABELS, reason="tomotopy 0.13 has no place for labels")


def theta_of(fitted):
    return np.vstack(list(fitted.theta()))


def reloaded(model, full=True):
    return type(model).loads(model.saves(full=full))


@pytest.mark.parametrize("name", [name for name in models.TOMOTOPY if ".DT" not in name])
def test_each_row_of_phi_is_the_topic_with_that_id(name):
    model = models.fit(name)
    fitted = read(model)
    for topic, row in zip(fitted.ids, fitted.phi, strict=True):
        word, weight = model.get_topic_words(topic, top_n=1)[0]
        assert row[fitted.vocab.index(word)] == row.max() == pytest.approx(weight, rel=1e-3)


@pytest.mark.parametrize("kind", ["LDA", "PA", "HPA", "HDP", "HLDA", "MGLDA"])
def test_columns_of_theta_are_the_rows_of_phi(kind):
    fitted = read(models.fit(f"tomotopy.{kind}Model"))
    lengths = np.diff(fitted.tokens.starts)
    frequencies = np.bincount(fitted.tokens.ids) / lengths.sum()
    # Together they account for the corpus's word frequencies, and do so document by document.
    theta = np.repeat(theta_of(fitted), lengths, axis=0)
    likelihood = np.log(np.einsum("nk,kn->n", theta, fitted.phi[:, fitted.tokens.ids])).mean()
    assert likelihood > np.log(frequencies[fitted.tokens.ids]).mean() + 0.05


@pytest.mark.parametrize("kind", ["HDP", "HLDA"])
def test_dead_topics_are_left_out_and_ids_kept(kind):
    model = models.fit(f"tomotopy.{kind}Model")
    ids = read(model).ids
    assert len(ids) == model.live_k < model.k and all(map(model.is_live_topic, ids))


def test_a_dynamic_model_gives_each_period_its_own_phi():
    model = models.fit("tomotopy.DTModel")
    periods, phi_at = read(model).periods
    assert periods.tolist() == [models.period(story) for story in range(300)]
    np.testing.assert_allclose(phi_at(2)[1], model.get_topic_word_dist(1, 2), rtol=1e-4)


def test_trees():
    nested = models.fit("tomotopy.HLDAModel")
    tree = read(nested).tree
    edges = {(parent, child) for parent, children in tree.items() for child in children}
    assert edges == {(nested.parent_topic(k), k) for k in read(nested).ids if k}

    tree = read(models.fit("tomotopy.PAModel")).tree
    assert list(tree) == ["super-0", "super-1", "super-2"] and all(tree.values())
    assert set().union(*tree.values()) == set(range(6))

    tree = read(models.fit("tomotopy.HPAModel")).tree
    assert list(tree) == [0, 1, 2] and tree[0] == [1, 2]
    assert {*tree[1], *tree[2]} == set(range(3, 9))
    assert read(models.fit("tomotopy.LDAModel")).tree is None


@pytest.mark.parametrize("kind", ["LDA", "PA", "HPA", "HLDA"])
def test_documents_keep_their_order_text_and_removed_words(kind):
    corpus = tomotopy.utils.Corpus(tokenizer=tomotopy.utils.SimpleTokenizer(), stopwords=["the"])
    texts = models.texts()[:30]
    corpus.process([*texts[:10], "The the.", *texts[10:]])
    model = getattr(tomotopy, f"{kind}Model")(corpus=corpus, min_df=3, rm_top=5, seed=0)
    model.train(10, workers=1)
    fitted = read(reloaded(model))
    tokens = fitted.tokens
    assert fitted.raw_texts == texts and len(theta_of(fitted)) == 30
    assert tokens.words[: len(fitted.vocab)] == fitted.vocab and tokens.ids.max() > len(
        fitted.vocab
    )
    for number, document in enumerate(model.docs):
        ids = tokens.ids[tokens.starts[number] : tokens.starts[number + 1]]
        assert [tokens.words[i] for i in ids] == list(document)
    assert (fitted.tree is None) == (kind == "LDA")


@pytest.mark.parametrize("kind", ["LDA", "PA", "HPA", "HDP", "HLDA", "DT"])
def test_a_model_saved_without_documents_has_the_same_topics(kind):
    model = models.fit(f"tomotopy.{kind}Model")
    whole, light = read(model), read(reloaded(model, full=False))
    assert light.ids == whole.ids
    np.testing.assert_allclose(light.phi, whole.phi, rtol=1e-5)
    assert light.theta is None and light.tokens is None and light.raw_texts is None
    assert (light.tree or {}).keys() == (whole.tree or {}).keys()


def test_theta_is_never_from_later_training_than_phi():
    model = models.fit("tomotopy.LDAModel")
    fitted = read(model)
    model.train(1, workers=1)
    with pytest.raises(ValueError, match="trained further"):
        theta_of(fitted)


def test_theta_is_never_read_under_ids_that_a_purge_has_changed():
    model = models.fit("tomotopy.HDPModel")
    fitted = read(model)
    model.purge_dead_topics()
    with pytest.raises(ValueError, match="purged"):
        theta_of(fitted)


@holds_labels
def test_the_summary_shows_the_labels_and_not_the_record():
    model, page = models.fit("tomotopy.LDAModel"), io.StringIO()
    model.summary(file=page)
    before = page.getvalue()
    write_labels(model, {2: "Mine"})
    model.summary(file=(page := io.StringIO()))
    assert "topic_labels: {2: 'Mine'}" in page.getvalue()
    assert len(page.getvalue()) < len(before) + 40
    reloaded(model).summary(file=(page := io.StringIO()))
    assert "topic_labels: {2: 'Mine'}" in page.getvalue()
    clear_labels(model)
    model.summary(file=(page := io.StringIO()))
    assert page.getvalue() == before


@holds_labels
def test_every_kind_of_edit_survives_saving():
    model = models.fit("tomotopy.LDAModel")
    write_labels(model, {0: "Zero", 1: "One"})
    model.topic_labels[2] = "In place"
    assert read_labels(reloaded(model))[2] == "In place"
    model.topic_labels = {0: "Assigned"}
    assert b"topiclabel" not in pickle.dumps(model.init_params)
    loaded = reloaded(model)
    assert read_labels(loaded) == {0: "Assigned"}
    loaded.topic_labels = {4: "After loading"}
    assert read_labels(loaded) == {0: "Assigned", 4: "After loading"}
    del model.topic_labels
    assert not read_labels(reloaded(model))


@holds_labels
def test_copies_and_conversions_can_be_labelled_and_saved():
    converted = models.fit("tomotopy.HDPModel").convert_to_lda(0.01)[0]
    for model in (models.fit("tomotopy.LDAModel").copy(), converted):
        write_labels(model, {0: "Mine"})
        assert read_labels(reloaded(model)) == {0: "Mine"}


@pytest.mark.skipif(HOLDS_LABELS, reason="only tomotopy 0.13 has no place for labels")
def test_a_model_without_a_place_for_labels_says_so():
    model = models.fit("tomotopy.LDAModel")
    with pytest.warns(LabelWarning, match="not written"):
        write_labels(model, {0: "Mine"})
    assert not read_labels(model)


def test_labels_do_not_keep_a_model_in_memory():
    model = models.fit("tomotopy.LDAModel")
    references = sys.getrefcount(model)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", LabelWarning)
        write_labels(model, {0: "Mine"})
    gc.collect()
    assert sys.getrefcount(model) == references
