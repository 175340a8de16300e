import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import models
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from topiclabel_plugins import Topics, from_gensim, label_clusters, label_topics, read_labels
from topiclabel_plugins.corpus import record
from topiclabel_plugins.scenes import record as scene
from topiclabel_plugins.scenes.staging import read_model, stage

VOCAB = ["space", "shuttle", "exchange", "rate"]
TEXTS = ["The space shuttle flew.", "An exchange rate fell."] * 5


@pytest.fixture
def model():
    return models.fit()


def test_the_lee_stories_get_their_known_themes(texts):
    labels = label_topics(models.fit("tomotopy.LDAModel", topics=12), texts)
    found = " ".join(labels.values())
    assert "Palestinian" in found or "Israel" in found
    assert "Qantas" in found or "Industrial action" in found
    assert len(set(labels.values())) == 12
    assert all(1 <= len(label.split()) <= 6 and label[0].isupper() for label in labels.values())
    assert sum(entry.share for entry in labels.entries) == pytest.approx(1, abs=1e-4)


def test_quotes_are_from_the_texts_that_they_name(model, texts):
    labels = label_topics(model, texts)
    for topic, label in labels.items():
        assert labels.explain(topic).quotes
        for quote in labels.explain(topic).quotes:
            assert quote.text.strip("…") in " ".join(texts[quote.document].split())
            assert quote.text[quote.start : quote.end][:4].lower() in label.lower()
    assert not any(e.evidence.quotes for e in label_topics(model, texts, quotes=False).entries)


def test_coverage_is_the_share_of_the_topics_texts_with_the_labels_words():
    texts = ["The space shuttle flew."] * 6 + ["Shuttles go to space."] * 2 + ["A rocket flew."] * 2
    labels = label_clusters([*texts, *["An exchange rate fell."] * 5], [0] * 10 + [1] * 5)
    assert (labels[0], labels.explain(0).coverage) == ("Space shuttle", 0.8)


def test_only_leaves_the_rest_untouched(model, texts):
    before = label_topics(model, texts)
    some = label_topics(model, texts, only=[2], method="top-words")
    assert list(some) == [2]
    assert read_labels(model).to_dict() == before.to_dict() | some.to_dict() != before.to_dict()


def test_write_false_and_topics_that_remember_their_host(model, texts):
    labels = label_topics(model, texts, write=False)
    assert not hasattr(model, "topic_labels")
    assert label_topics(from_gensim(model), texts) == labels == model.topic_labels


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
def test_one_topic_an_empty_topic_and_own_ids(form):
    assert label_topics(Topics(form([[1, 1, 0, 0]]), VOCAB), TEXTS)[0] == "Space shuttle"
    phi = form([[1, 1, 0, 0], [0, 0, 0, 0], [0, 0, 1, 1]])
    labels = label_topics(Topics(phi, VOCAB, topic_ids=[7, "none", -3]), TEXTS)
    assert labels.to_dict() == {7: "Space shuttle", "none": "Empty topic", -3: "Exchange rate"}
    assert [labels.explain(topic).weak for topic in labels] == [False, True, False]


def test_copies_of_a_topic_get_different_labels_and_are_weak():
    topics = Topics([[1, 1, 0, 0]] * 6 + [[0, 0, 1, 1]], VOCAB)
    labels = label_topics(topics, TEXTS)
    assert len(set(labels.values())) == 7
    assert all("near-copy" in labels.explain(topic).reason for topic in range(6))
    assert label_topics(topics, TEXTS, distinct=False)[5] == "Space shuttle"


def test_two_unrelated_strands_are_named_and_marked():
    cricket = "The cricket match had a wicket and a bowler."
    baking = "The bread recipe had the flour, the yeast."
    labels = label_clusters(
        [cricket, baking] * 10 + ["An exchange rate fell."] * 60, [0] * 20 + [1] * 60
    )
    assert set(labels[0].lower().split(" and ")) == {"cricket match", "bread recipe"}
    assert labels.explain(0).reason.startswith("two themes")


def test_a_codebook_is_shown_as_given_and_weak_where_nothing_fits():
    topics = Topics([[1, 1, 0, 0], [0, 0, 1, 1]], VOCAB)
    labels = label_topics(topics, TEXTS, candidates=["SPACE programme", "Health"])
    assert labels[0] == "SPACE programme"
    assert [labels.explain(topic).weak for topic in labels] == [False, True]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": "one string"}, "one string"),
        ({"texts": ["völlig andere Wörter"]}, "share no words"),
        ({"texts": iter([])}, "read already"),
        ({"method": "best"}, "key-phrases"),
        ({"alternatives": 0}, "whole number"),
        ({"only": [99]}, "99, which is no topic"),
        ({"candidates": "one name"}, "list of names"),
        ({"overwrite": "no"}, "True, False"),
        ({"corpus": ["raw text"]}, "pass raw strings as texts"),
    ],
)
def test_bad_input_leaves_the_model_as_it_was(model, texts, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        label_topics(model, **{"texts": texts, **arguments})
    assert not hasattr(model, "topic_labels")


@pytest.mark.parametrize(
    ("phi", "message"),
    [
        ([[np.nan, 1, 1, 1]], "NaN"),
        ([[-1, 1, 1, 1]], "negative"),
        (np.ones((4, 2)), r"phi\.T"),
        ([1, 1, 1, 1], "two dim"),
    ],
)
def test_bad_phi(phi, message):
    with pytest.raises(ValueError, match=message):
        Topics(phi, VOCAB)


def test_an_interrupt_leaves_the_model_as_it_was(model, texts):
    def interrupted():
        yield from texts[:100]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        label_topics(model, interrupted())
    assert not hasattr(model, "topic_labels")


def test_progress_shows_when_asked_and_is_otherwise_quiet(model, texts, capsys):
    label_topics(model, texts)
    assert capsys.readouterr() == ("", "")
    label_topics(model, texts, progress=True)
    assert "Finding topics" in capsys.readouterr().err


@pytest.mark.parametrize("method", [None, "first-order"])
def test_threads_and_parts_agree_with_a_plain_call(model, texts, method, monkeypatch):
    def call(_=None):
        return label_topics(model, iter(texts), method=method, write=False).to_dict()

    expected = call()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(call, range(4))) == [expected] * 4
    monkeypatch.setattr(record, "PART_SIZE", 7000)
    assert call() == expected


def test_any_process_gives_the_same_labels_and_imports_nothing_heavy():
    script = (
        "import sys, models, topiclabel_plugins as t\n"
        "assert 'numpy' not in sys.modules or 'scipy' not in sys.modules\n"
        "print(t.label_topics(models.fit('tomotopy.LDAModel'), models.texts()).entries)\n"
        "assert not {'nltk', 'textblob', 'gensim', 'sklearn', 'pandas'} & set(sys.modules)"
    )

    def run(number):
        settings = dict.fromkeys(["PYTHONHASHSEED", "OMP_NUM_THREADS"], number)
        folder = Path(models.__file__).parent
        return subprocess.check_output(
            [sys.executable, "-c", script], cwd=folder, env=os.environ | settings
        )

    assert run("1") == run("2")


def test_a_sample_keeps_small_topics_whole_and_shares_right(texts, monkeypatch):
    monkeypatch.setattr(scene, "_FEWEST_TOKENS", 20_000)
    monkeypatch.setattr(scene, "_TOKENS_PER_TOPIC", 1)
    theta = np.eye(2)[[0] * 5990 + [1] * 10]
    many = [TEXTS[0]] * 5990 + [TEXTS[1]] * 10
    topics = Topics([[1, 1, 0, 0], [0, 0, 1, 1]], VOCAB, theta)
    sample = stage(read_model(topics), many).sample
    assert len(sample.corpus) < 4000
    assert np.count_nonzero(sample.leading == 1) == 10
    assert sample.shares == pytest.approx(theta.mean(axis=0))
    labels = label_topics(topics, many)
    assert labels.explain(1).quotes[0].document >= 5990
    assert len(labels.documents()) == 6000


WORDS = st.sampled_from(
    [
        "the",
        "of",
        "tax",
        "Tax",
        "cuts",
        "big",
        "NASA",
        "run",
        ".",
        "'s",
        "7",
        "up",
        "是",
        "<b>",
        "de",
    ]
)


@given(st.lists(st.tuples(st.lists(WORDS, max_size=9), st.integers(0, 3)), max_size=12))
def test_any_clustering_gets_distinct_labels(rows):
    rows = [*rows, (["tax"], 0)]
    labels = label_clusters([" ".join(words) for words, _ in rows], [c for _, c in rows])
    assert set(labels) == {cluster for _, cluster in rows}
    assert len({label.lower() for label in labels.values()}) == len(labels)
    assert all(label.strip() for label in labels.values())


def test_a_compound_is_not_taken_for_its_one_known_part():
    texts = ["We use back-translation."] * 2 + ["We study translation."] * 8
    labels = label_topics(Topics([[1]], ["translation"]), texts, candidates=["Back-translation"])
    assert labels.explain(0).coverage == 0.2
