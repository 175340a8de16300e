"""Labels on a BERTopic model while its topics change."""

import copy
import gc
import pickle
import warnings
import weakref

import bertopic_models
import models
import numpy as np
import pytest
from bertopic_models import custom_names, fit, home_of, reloaded
from sklearn.feature_extraction.text import CountVectorizer

from topiclabel_plugins import LabelWarning, clear_labels, label_topics, read_labels, write_labels

pytestmark = pytest.mark.filterwarnings("ignore::topiclabel_plugins.LabelWarning")
TEXTS = models.texts()


def without_outliers(model):
    topics = model.reduce_outliers(TEXTS, model.topics_, strategy="c-tf-idf")
    model.update_topics(TEXTS, topics=topics)


def refit(model):
    model.fit(TEXTS[::-1], bertopic_models.embeddings()[::-1])


CHANGES = {
    "merge": lambda model: model.merge_topics(TEXTS, [4, 5]),
    "merge twice": lambda model: [model.merge_topics(TEXTS, [4, 5]) for _ in range(2)],
    "reduce": lambda model: model.reduce_topics(TEXTS, len(model.topic_sizes_) - 2),
    "update": lambda model: model.update_topics(
        TEXTS, vectorizer_model=CountVectorizer(stop_words="english", ngram_range=(1, 2))
    ),
    "reduce outliers": without_outliers,
}


def personal(labels):
    return {entry.id: entry.text for entry in labels.entries if entry.by_person}


def homeless(labels):
    return sorted(entry.text for entry in labels.unplaced)


def plotted(model):
    figure = model.visualize_barchart(top_n_topics=99, custom_labels=True)
    return [note.text for note in figure.layout.annotations]


@pytest.fixture(scope="module")
def ours():
    return label_topics(fit(), TEXTS)


@pytest.fixture(params=["as labelled", "copied"])
def model(request, ours):
    """A labelled model. A copy stands for one that was saved and loaded: nothing watches it."""
    model = fit()
    write_labels(model, ours)
    return model if request.param == "as labelled" else copy.deepcopy(model)


@pytest.fixture
def watched(ours):
    model = fit()
    write_labels(model, ours)
    return model


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_labels_set_before_a_change_follow_their_topics(model, change):
    before, last = list(model.topics_), max(model.topics_)
    model.set_topic_labels({0: "First", last: "Last"})
    change(model)
    labels = label_topics(model, TEXTS)
    expected = {home_of(before, 0, model): "First", home_of(before, last, model): "Last"}
    assert len(expected) == 2
    assert (personal(labels), labels.unplaced) == (expected, ())
    assert custom_names(model) == labels.to_dict()


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_labels_set_after_a_change_stay_where_they_were_put(model, change):
    change(model)
    model.set_topic_labels({2: "After"})
    assert personal(label_topics(model, TEXTS)) == {2: "After"}


def test_labels_set_between_changes_follow_their_topics(model):
    model.merge_topics(TEXTS, [4, 5])
    before = list(model.topics_)
    model.set_topic_labels({2: "Between"})
    model.merge_topics(TEXTS, [3, 4])
    assert personal(label_topics(model, TEXTS)) == {home_of(before, 2, model): "Between"}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_labels_from_before_the_first_labelling_follow_their_topics(change):
    model = fit()
    before = list(model.topics_)
    model.set_topic_labels({3: "Mine"})
    change(model)
    assert personal(label_topics(model, TEXTS)) == {home_of(before, 3, model): "Mine"}


def test_labels_set_before_a_save_are_told_from_those_set_after_a_merge(watched, tmp_path):
    before, last = list(watched.topics_), max(watched.topics_)
    watched.set_topic_labels({3: "Before", last: "Last"})
    model = reloaded(watched, tmp_path)
    model.merge_topics(TEXTS, [0, 1])
    model.set_topic_labels({0: "After"})
    assert home_of(before, 3, model) != 3
    assert personal(label_topics(model, TEXTS)) == {
        0: "After",
        home_of(before, 3, model): "Before",
        home_of(before, last, model): "Last",
    }


def test_labels_that_may_be_from_before_an_unwatched_merge_are_reported(watched):
    model = copy.deepcopy(watched)
    model.set_topic_labels({3: "Before"})
    model.merge_topics(TEXTS, [0, 1])
    model.set_topic_labels({0: "After"})
    for call in (read_labels, lambda model: label_topics(model, TEXTS)):
        with pytest.warns(LabelWarning, match=r"before or after.*'Before' \(topic 3\)"):
            assert personal(call(model)) == {0: "After", 3: "Before"}


def test_a_person_may_swap_two_of_our_labels(model, ours):
    model.set_topic_labels({0: ours[1], 1: ours[0]})
    assert personal(read_labels(model)) == {0: ours[1], 1: ours[0]}


@pytest.mark.parametrize("text", ["2020_election", "1_my_own_name", "1_Budget"])
def test_a_label_that_only_looks_made_up_is_a_persons(text):
    model = fit()
    model.set_topic_labels({1: text})
    assert personal(read_labels(model)) == {1: text}


def test_names_that_bertopic_generates_are_nobodys():
    model = fit()
    model.set_topic_labels(model.generate_topic_labels())
    assert len(read_labels(model)) == 0


def test_one_label_in_a_merger_takes_it_and_two_wait(model):
    before = list(model.topics_)
    model.set_topic_labels({1: "A", 2: "B", 5: "Small"})
    model.merge_topics(TEXTS, [[1, 2], [0, 5]])
    with pytest.warns(LabelWarning, match="'A', 'B'"):
        labels = label_topics(model, TEXTS)
    assert personal(labels) == {home_of(before, 5, model): "Small"}
    assert homeless(labels) == ["A", "B"]
    assert sorted(labels.changes.merged.values()) == [(0, 5), (1, 2)]

    with warnings.catch_warnings():
        warnings.simplefilter("error", LabelWarning)
        assert homeless(label_topics(model, TEXTS)) == ["A", "B"]
        write_labels(model, {home_of(before, 1, model): "B"})
        assert homeless(read_labels(model)) == ["A"]
    label_topics(model, TEXTS, overwrite=True)
    assert homeless(read_labels(model)) == []


def test_reading_after_a_merge_gives_no_stale_label(model, ours):
    before = list(model.topics_)
    model.merge_topics(TEXTS, [4, 5])
    with pytest.warns(LabelWarning, match=r"merged \(4 \+ 5"):
        read = read_labels(model)
    expected = {home_of(before, t, model): text for t, text in ours.items() if t not in (4, 5)}
    assert read.to_dict() == expected


def test_writing_old_labels_after_a_merge_moves_them(ours):
    model = fit()
    before = list(model.topics_)
    model.merge_topics(TEXTS, [4, 5])
    with pytest.warns(LabelWarning, match="matched by content"):
        write_labels(model, ours)
    assert custom_names(model)[home_of(before, 2, model)] == ours[2]


def test_plots_and_tables_are_right_straight_after_a_merge(watched, ours):
    before = list(watched.topics_)
    watched.merge_topics(TEXTS, [4, 5])
    merged = home_of(before, 4, watched)
    expected = {home_of(before, topic, watched): text for topic, text in ours.items()}
    expected[merged] = watched.topic_labels_[merged]
    assert custom_names(watched) == expected
    assert sorted(plotted(watched)) == sorted(text for t, text in expected.items() if t != -1)


@pytest.mark.parametrize("clusters", ["hdbscan", "k-means"])
def test_delete_topics_works_on_a_labelled_model(clusters):
    model = fit(clusters)
    before, labels = list(model.topics_), label_topics(model, TEXTS)
    model.set_topic_labels({1: "Deleted", 3: "Kept"})
    with pytest.warns(LabelWarning, match="Deleted"):
        model.delete_topics([1])
    assert custom_names(model)[home_of(before, 4, model)] == labels[4]
    assert custom_names(model)[-1] == "Outliers"
    after = label_topics(model, TEXTS)
    assert personal(after) == {home_of(before, 3, model): "Kept"}
    assert (homeless(after), after.changes.vanished, after[-1]) == (["Deleted"], (1,), "Outliers")


@pytest.mark.parametrize(("clusters", "deleted"), [("hdbscan", 1), ("k-means", 0)])
def test_dropping_the_list_to_delete_from_a_loaded_model_loses_nothing(clusters, deleted):
    model = fit(clusters)
    before = list(model.topics_)
    write_labels(model, {deleted: "Deleted", 3: "Kept"})
    model = copy.deepcopy(model)
    model.custom_labels_ = None
    model.delete_topics([deleted])
    labels = label_topics(model, TEXTS)
    assert personal(labels) == {home_of(before, 3, model): "Kept"}
    assert homeless(labels) == ["Deleted"]


def test_writing_its_own_labels_back_shields_a_loaded_model(watched, tmp_path):
    model = reloaded(watched, tmp_path, "pickle")
    write_labels(model, read_labels(model))
    model.delete_topics([1])
    assert len(custom_names(model)) == len(custom_names(watched)) - 1


def test_a_refit_on_reordered_texts_goes_by_words(model):
    before = list(model.topics_)
    watched = "fit_transform" in vars(model)
    write_labels(model, {2: "Mine"})
    model = model if watched else copy.deepcopy(model)
    refit(model)
    assert personal(read_labels(model)) == {home_of(before[::-1], 2, model): "Mine"}


def test_the_same_positions_in_other_texts_are_other_topics():
    groups = np.repeat([0, 1, 2], [5, 4, 3])
    words = ["tax budget deficit", "orbit shuttle launch", "wheat harvest drought"]
    model = bertopic_models.unfitted("k-means", topics=3)
    model.fit([words[group] for group in groups], np.eye(3)[groups])
    write_labels(model, {0: "Taxes"})
    model = copy.deepcopy(model)
    model.fit([words[2 - group] for group in groups], np.eye(3)[groups])
    assert read_labels(model).to_dict() == {2: "Taxes"}


def test_a_list_left_from_another_fit_is_not_trusted():
    groups = np.repeat([0, 1, 2], [5, 4, 3])
    words = ["tax budget deficit", "orbit shuttle launch", "wheat harvest drought"]
    model = bertopic_models.unfitted("k-means", topics=3)
    model.fit([words[group] for group in groups], np.eye(3)[groups])
    model.set_topic_labels({0: "Taxes"})
    model.fit([words[2 - group] for group in groups], np.eye(3)[groups])
    read = read_labels(model)
    assert (len(read), homeless(read)) == (0, ["Taxes"])


def test_a_change_that_fails_leaves_the_labels_on(watched, ours):
    with pytest.raises(ValueError, match="length"):
        watched.merge_topics(TEXTS[:5], [1, 2])
    assert custom_names(watched) == ours.to_dict()


def test_copies_and_pickles_know_nothing_of_the_shield(watched):
    assert b"topiclabel_" not in pickle.dumps(watched)
    count = len(watched.topic_sizes_)
    twin = copy.copy(watched)
    twin.topic_mapper_ = copy.deepcopy(watched.topic_mapper_)
    twin.merge_topics(TEXTS, [1, 2])
    assert (len(twin.topic_sizes_), len(watched.topic_sizes_)) == (count - 1, count)


def test_clearing_leaves_no_trace(watched):
    clear_labels(watched)
    assert vars(watched).keys() == vars(fit()).keys()
    assert (watched.custom_labels_, watched.topic_aspects_) == (None, {})


def test_a_shielded_model_can_be_freed():
    model = fit()
    write_labels(model, {0: "Mine"})
    alive = weakref.ref(model)
    del model
    gc.collect()
    assert alive() is None
