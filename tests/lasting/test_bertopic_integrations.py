"""TopicLabeler, and labels in BERTopic's topics over time."""

import models
import pandas as pd
import pytest
from bertopic import BERTopic
from bertopic_models import custom_names, embeddings, fit, reloaded, unfitted

from topiclabel_plugins import TopicLabeler, label_clusters, label_over_time, label_topics

TEXTS = models.texts()


def aspect(model):
    return {topic: pairs[0][0] for topic, pairs in model.topic_aspects_["Label"].items()}


def test_as_an_aspect_it_keeps_the_keywords_and_follows_merges():
    model = unfitted(representation_model={"Label": TopicLabeler()}).fit(TEXTS, embeddings())
    assert model.get_topics() == fit().get_topics()
    assert aspect(model) == label_clusters(TEXTS, model.topics_).to_dict()
    assert aspect(model)[-1] == "Outliers"

    model.merge_topics(TEXTS, [1, 2])
    assert aspect(model) == label_clusters(TEXTS, model.topics_).to_dict()
    assert aspect(model)[0][:20] in repr(model.visualize_barchart(custom_labels="Label").layout)


def test_as_the_main_model_it_names_topics_branches_and_periods():
    model = unfitted("k-means", topics=4, representation_model=TopicLabeler())
    model.fit(TEXTS, embeddings())
    labels = label_clusters(TEXTS, model.topics_)
    assert model.topic_labels_ == {topic: f"{topic}_{text}" for topic, text in labels.items()}
    assert model.hierarchical_topics(TEXTS).Parent_Name.str.len().min() > 2
    assert model.topics_over_time(TEXTS, [i // 150 for i in range(300)]).Words.str.len().min() > 2
    assert not any(entry.by_person for entry in label_topics(model, TEXTS).entries)


@pytest.mark.parametrize("kind", ["pickle", "safetensors"])
def test_its_labels_are_saved(tmp_path, kind):
    labeler = TopicLabeler(candidates=["Cricket", "Fire", "Israel"])
    model = unfitted("k-means", topics=4, representation_model={"Label": labeler})
    model.fit(TEXTS, embeddings())
    assert "Israel" in aspect(model).values()
    assert aspect(reloaded(model, tmp_path, kind)) == aspect(model)


def test_a_bad_option_is_refused_before_the_fit():
    with pytest.raises(ValueError, match="method"):
        TopicLabeler(method="keyphrase")


@pytest.mark.parametrize(
    ("stamps", "bins"),
    [
        ([2001 + i % 3 for i in range(300)], None),
        (list(range(300)), 4),
        (list(pd.date_range("2001-12-01", periods=300, freq="h")), 3),
    ],
    ids=["years", "binned numbers", "binned dates"],
)
def test_the_frame_over_time_is_bertopics_with_labels_for_words(stamps, bins):
    model = fit()
    labels = label_topics(model, TEXTS)
    frame = label_over_time(model, TEXTS, stamps, nr_bins=bins)
    theirs = model.topics_over_time(TEXTS, stamps, nr_bins=bins)
    assert list(frame.columns) == list(theirs.columns)
    assert (
        frame.drop(columns="Words").values.tolist() == theirs.drop(columns="Words").values.tolist()
    )
    assert custom_names(model) == labels.to_dict()

    trace = model.visualize_topics_over_time(frame, topics=[0], custom_labels=True).data[0]
    assert trace.name == labels[0]
    words = frame[frame.Topic == 0].Words
    assert all(word in hover for word, hover in zip(words, trace.hovertext, strict=True))


def test_dates_may_be_strings_and_must_be_one_for_each_text():
    stamps = ["01/12/2001", "02/01/2002"] * 150
    frame = label_over_time(fit(), TEXTS, stamps, datetime_format="%d/%m/%Y")
    assert [str(day.date()) for day in frame.Timestamp.unique()] == ["2001-12-01", "2002-01-02"]
    with pytest.raises(ValueError, match="299 timestamps"):
        label_over_time(fit(), TEXTS, [*stamps[:-1], None])
    with pytest.raises(TypeError, match="label_slices"):
        label_over_time(models.fit(), TEXTS, stamps)


def test_the_default_pipeline_on_minilm():
    model = BERTopic()
    model.umap_model.random_state = 0
    model.fit(TEXTS)
    labels = label_topics(model, TEXTS)
    assert custom_names(model) == labels.to_dict()
    story = next(i for i, text in enumerate(TEXTS) if text.count("Arafat") > 3)
    label = labels[model.topics_[story]].lower()
    assert any(word in label for word in ("palestin", "israel", "arafat", "west bank"))
