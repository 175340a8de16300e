"""Labels that go out for review, and come back through ``keep``, more than once."""

import openpyxl
import pytest
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from topiclabel_plugins import LabelWarning, label_topics, load_labels, write_labels

TEXTS = ["The space shuttle flew.", "The exchange rate fell.", "A wheat harvest failed."] * 4


@pytest.fixture
def model():
    model = make_pipeline(CountVectorizer(stop_words="english"), NMF(3, random_state=0)).fit(TEXTS)
    write_labels(model, {0: "First"})
    return model


def test_each_round_of_review_replaces_the_last(model, tmp_path):
    path, labels = tmp_path / "review.xlsx", label_topics(model, TEXTS)
    for text in ("Second", "Third", "First"):
        labels.save(path)
        book = openpyxl.load_workbook(path)
        book.active["C2"] = text
        book.save(path)
        labels = label_topics(model, TEXTS, keep=load_labels(path))
        assert (labels[0], model.topic_labels[0], labels.unplaced) == (text, text, ())


def test_a_renaming_is_still_one_after_a_save(model, tmp_path):
    label_topics(model, TEXTS).rename({0: "Second"}).save(tmp_path / "labels.json")
    assert label_topics(model, TEXTS, keep=load_labels(tmp_path / "labels.json"))[0] == "Second"


def test_a_label_that_the_reviewer_never_saw_stands_and_theirs_waits_without_quotes(model):
    reviewed = label_topics(model, TEXTS).rename({0: "Second"})
    assert reviewed.explain(0).quotes
    write_labels(model, {0: "Meanwhile"})
    with pytest.warns(LabelWarning, match="Second"):
        labels = label_topics(model, TEXTS, keep=reviewed, quotes=False)
    assert labels[0] == "Meanwhile"
    assert [(entry.text, entry.evidence.quotes) for entry in labels.unplaced] == [("Second", ())]
