"""Labels on gensim, tomotopy and scikit-learn models, through edits, saves and more training."""

import json
import pickle
import warnings

import models
import numpy as np
import pytest

from topiclabel_adapters.attributes import RECORD
from topiclabel_plugins import (
    LabelWarning,
    TopicLabels,
    Topics,
    clear_labels,
    from_gensim,
    label_topics,
    read_labels,
    write_labels,
)

pytestmark = pytest.mark.filterwarnings("error::topiclabel_plugins.LabelWarning")
TEXTS = models.texts()
HOSTS = ["gensim.LdaModel", "tomotopy.LDAModel", "sklearn.NMF"]


@pytest.fixture(params=HOSTS)
def model(request):
    return models.fit(request.param)


@pytest.fixture
def lda():
    return models.fit()


def personal(labels):
    return {entry.id: entry.text for entry in labels.entries if entry.by_person}


def renumber(lda, order):
    """Make topic ``i`` what topic ``order[i]`` was, as a refit in place might."""
    lda.state.sstats = lda.state.sstats[order]
    lda.sync_state()


def test_a_model_without_labels_has_none_and_stays_as_it_is(model):
    before = dir(model)
    assert len(read_labels(model)) == len(clear_labels(model)) == 0
    write_labels(model, {})
    assert dir(model) == before


def test_what_is_read_is_what_was_written_less_the_quotes(model):
    labels = label_topics(model, TEXTS)
    read = read_labels(model)
    assert read.to_dict() == labels.to_dict() == model.topic_labels
    assert read.provenance == labels.provenance
    assert (read.changes, read.unplaced, personal(read)) == (None, (), {})
    for topic in labels:
        assert read.ranked(topic) == labels.ranked(topic)
        assert read.explain(topic).quotes == ()


def test_a_persons_labels_stand_until_overwritten(model):
    ours = label_topics(model, TEXTS)
    write_labels(model, {0: "First try"})
    write_labels(model, {0: "By dict"})
    write_labels(model, ours.rename({1: "By rename"}))
    model.topic_labels[2] = "By edit"
    mine = {0: "By dict", 1: "By rename", 2: "By edit"}

    write_labels(model, ours)
    assert personal(read_labels(model)) == mine
    assert personal(label_topics(model, TEXTS)) == mine
    assert label_topics(model, TEXTS, overwrite=True).to_dict() == ours.to_dict()
    assert model.topic_labels == ours.to_dict()


def test_labels_set_before_any_of_ours_are_a_persons(model):
    model.topic_labels = {3: "Mine"}
    assert personal(label_topics(model, TEXTS)) == {3: "Mine"}


@pytest.mark.parametrize("blank", [None, "", "  "])
def test_a_label_that_a_person_removed_is_gone(lda, blank):
    label_topics(lda, TEXTS)
    del lda.topic_labels[0]
    lda.topic_labels[1] = blank
    assert list(read_labels(lda)) == [2, 3, 4, 5]


def test_an_edit_under_a_string_id_counts(lda):
    label_topics(lda, TEXTS)
    lda.topic_labels["2"] = "Mine"
    assert personal(label_topics(lda, TEXTS)) == {2: "Mine"}


def test_an_edit_under_an_unknown_id_is_kept(lda):
    lda.topic_labels = {60: "Typo"}
    with pytest.warns(LabelWarning, match="Typo"):
        label_topics(lda, TEXTS)
    assert [entry.text for entry in label_topics(lda, TEXTS).unplaced] == ["Typo"]
    write_labels(lda, {0: "Typo"})
    assert read_labels(lda).unplaced == ()


def test_what_is_cleared_can_be_put_back(model):
    labels = label_topics(model, TEXTS).rename({1: "Mine"})
    write_labels(model, labels)
    removed = clear_labels(model)
    assert not hasattr(model, "topic_labels")
    assert len(read_labels(model)) == 0
    write_labels(model, removed)
    assert model.topic_labels == labels.to_dict()
    assert personal(read_labels(model)) == {1: "Mine"}


@pytest.mark.parametrize(
    ("labels", "error"),
    [
        ({0: "Fine", 99: "No such topic"}, ValueError),
        ({0: "Fine", 1: ""}, ValueError),
        ({0: "Fine", "0": "Twice"}, ValueError),
        ({0: "Fine", 1: None}, TypeError),
        (["A", "B"], TypeError),
        (None, TypeError),
    ],
)
def test_bad_labels_leave_the_model_as_it_was(lda, labels, error):
    write_labels(lda, {2: "Mine"})
    before = pickle.dumps(lda)
    with pytest.raises(error):
        write_labels(lda, labels)
    assert pickle.dumps(lda) == before


def test_the_record_is_plain_data_without_passages(lda):
    labels = label_topics(lda, TEXTS)
    record = getattr(lda, RECORD)
    assert json.loads(json.dumps(record)) == record
    quotes = [quote.text for topic in labels for quote in labels.explain(topic).quotes]
    assert quotes
    assert not any(quote[:40] in repr(record) for quote in quotes)
    assert b"topiclabel_" not in pickle.dumps(lda)


def test_a_newer_record_is_left_alone(lda):
    write_labels(lda, {0: "Mine"})
    getattr(lda, RECORD)["format"] = 2
    for call in (read_labels, clear_labels, lambda model: label_topics(model, TEXTS)):
        with pytest.raises(ValueError, match="upgrade"):
            call(lda)
    assert lda.topic_labels == {0: "Mine"}


def test_the_advice_for_a_damaged_record_works(lda):
    write_labels(lda, {0: "Mine"})
    del getattr(lda, RECORD)["topics"]
    with pytest.raises(ValueError, match="clear_labels"):
        read_labels(lda)
    assert clear_labels(lda).to_dict() == {0: "Mine"}


def test_topics_stand_for_their_model(lda):
    write_labels(from_gensim(lda), {0: "Mine"})
    assert read_labels(from_gensim(lda)).to_dict() == lda.topic_labels == {0: "Mine"}
    with pytest.raises(TypeError, match="made by hand"):
        write_labels(Topics([[1]], ["tax"]), {0: "Mine"})


def test_topics_read_before_a_change_do_not_mislabel_their_model(lda):
    topics = from_gensim(lda)
    renumber(lda, [5, 4, 3, 2, 1, 0])
    with pytest.warns(LabelWarning, match="matched by content"):
        labels = label_topics(topics, TEXTS)
    assert lda.topic_labels == {5 - topic: text for topic, text in labels.items()}


@pytest.mark.parametrize("name", HOSTS[:2])
def test_more_training_keeps_a_persons_labels(name):
    model = models.fit(name)
    label_topics(model, TEXTS)
    write_labels(model, {1: "Written"})
    model.topic_labels[2] = "Edited before"
    model.update(models.bags()) if name == HOSTS[0] else model.train(100, workers=1)
    model.topic_labels[3] = "Edited after"
    labels = label_topics(model, TEXTS)
    assert personal(labels) == {1: "Written", 2: "Edited before", 3: "Edited after"}
    assert labels.changes.matched == {topic: topic for topic in range(6)}
    assert label_topics(model, TEXTS).changes is None


def test_reading_follows_renumbered_topics_and_says_so(lda):
    labels = label_topics(lda, TEXTS).rename({0: "Mine"})
    write_labels(lda, labels)
    renumber(lda, [1, 2, 3, 4, 5, 0])
    with pytest.warns(LabelWarning, match="0 → 5"):
        read = read_labels(lda)
    assert read.to_dict() == {(topic - 1) % 6: text for topic, text in labels.items()}
    assert lda.topic_labels == labels.to_dict()
    assert personal(label_topics(lda, TEXTS)) == {5: "Mine"}


def test_an_edit_that_could_mean_either_of_two_topics_is_not_guessed(lda):
    label_topics(lda, TEXTS)
    renumber(lda, [1, 0, 2, 3, 4, 5])
    lda.topic_labels.update({0: "Before or after?", 2: "Plain"})
    with pytest.warns(LabelWarning, match="Before or after"):
        labels = label_topics(lda, TEXTS)
    assert personal(labels) == {2: "Plain"}
    assert [entry.text for entry in labels.unplaced] == ["Before or after?"]


def test_an_edit_does_not_cost_the_label_that_it_may_not_have_replaced(lda):
    write_labels(lda, {0: "Old"})
    renumber(lda, [1, 0, 2, 3, 4, 5])
    lda.topic_labels[0] = "New"
    with pytest.warns(LabelWarning, match="New"):
        assert personal(label_topics(lda, TEXTS)) == {1: "Old"}


def test_labels_for_another_model_are_refused(lda):
    other = label_topics(Topics(np.eye(2), ["quark", "gluon"]), ["quark quark", "gluon gluon"])
    with pytest.raises(ValueError, match="made for another"):
        write_labels(lda, other)
    assert not hasattr(lda, "topic_labels")


def test_a_warning_made_an_error_leaves_the_model_as_it_was(lda):
    labels = label_topics(lda, TEXTS, write=False)
    renumber(lda, [1, 0, 2, 3, 4, 5])
    with pytest.raises(LabelWarning):
        write_labels(lda, labels)
    assert not hasattr(lda, "topic_labels")


def test_a_warning_points_at_the_users_line(lda):
    lda.topic_labels = {60: "Typo"}
    with pytest.warns(LabelWarning) as caught:
        read_labels(lda)
    assert caught[0].filename == __file__


def test_some_labels_leave_the_rest_alone(lda):
    labels = label_topics(lda, TEXTS)
    write_labels(lda, TopicLabels(labels.rename({4: "Mine"}).entries[4:5]))
    assert lda.topic_labels == {**labels, 4: "Mine"}


def test_the_models_own_label_comes_before_one_that_is_carried(lda):
    old = label_topics(lda, TEXTS).rename({0: "From the file"})
    write_labels(lda, {0: "On the model"})
    with pytest.warns(LabelWarning, match="From the file"):
        labels = label_topics(lda, TEXTS, keep=old)
    assert labels[0] == lda.topic_labels[0] == "On the model"
    assert [entry.text for entry in labels.unplaced] == ["From the file"]
    assert label_topics(lda, TEXTS, keep=old, overwrite=True)[0] == "From the file"


@pytest.mark.parametrize("name", ["sklearn.NMF", "tomotopy.LDAModel"])
def test_keep_carries_names_to_another_fit_and_host(name):
    old = label_topics(models.fit("sklearn.NMF", topics=8, seed=1), TEXTS)
    names = {
        next(e.id for e in old.entries if word in e.fingerprint.words[:3]): word
        for word in ("palestinian", "afghanistan")
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", LabelWarning)
        new = label_topics(models.fit(name, topics=9, seed=2), TEXTS, keep=old.rename(names))
    carried = [entry for entry in new.entries if entry.by_person]
    assert sorted(entry.text for entry in carried) == ["afghanistan", "palestinian"]
    assert all(entry.text in entry.fingerprint.words[:10] for entry in carried)
    assert len(set(new.values())) == 9
