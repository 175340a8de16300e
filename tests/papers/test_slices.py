import pickle

import models
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from topiclabel_plugins import Topics, label_slices, label_topics, read_labels
from topiclabel_plugins.api.slices import own_phi

TOPICS = Topics(
    [[4, 2, 2, 0, 0, 0], [0, 0, 0, 4, 2, 2]],
    ["space", "shuttle", "station", "rate", "exchange", "interest"],
)
SUBJECTS = ["space shuttle", "exchange rate", "space station", "interest rate"]
TEXTS = [f"It was the {subject}." for subject in SUBJECTS for _ in range(6)]
YEARS = [1988] * 12 + [2001] * 12


@pytest.mark.parametrize("method", [None, "first-order"])
def test_each_slice_has_its_own_labels(method):
    slices = label_slices(TOPICS, iter(TEXTS), iter(YEARS), method=method)
    assert {year: labels.to_dict() for year, labels in slices.items()} == {
        1988: {0: "Space shuttle", 1: "Exchange rate"},
        2001: {0: "Space station", 1: "Interest rate"},
    }
    assert {quote.document for quote in slices[2001].explain(1).quotes} <= set(range(18, 24))


def test_top_words_are_the_slices_own():
    entry = label_slices(TOPICS, TEXTS, YEARS)[2001].entries[0]
    assert dict(entry.top_words) == {"space": 0.5, "station": 0.5}


def test_small_and_absent_topics_are_weak():
    by = ["few"] * 2 + ["many"] * 22
    slices = label_slices(TOPICS, TEXTS, by)
    assert slices["few"][0] == "Space shuttle"
    assert slices["few"].explain(0).reason == "too few texts: the topic leads 2 in this slice"
    assert slices["few"][1] == label_topics(TOPICS, TEXTS)[1]
    assert "leads none" in slices["few"].explain(1).reason
    assert slices["few"].entries[1].share == 0
    assert "too few" not in str(slices["many"].explain(0).reason)
    assert "too few" not in str(label_slices(TOPICS, TEXTS, by, min_documents=2)["few"].explain(0))


def test_a_slice_of_empty_texts_and_texts_of_no_slice():
    slices = label_slices(TOPICS, [*TEXTS, None, "", TEXTS[0]], [*YEARS, 0, 0, None])
    assert list(slices) == [0, 1988, 2001]
    assert all(entry.evidence.weak for entry in slices[0].entries)
    assert slices[1988].provenance.documents == 12


def test_frames_keep_the_users_index():
    table = pd.DataFrame({"text": TEXTS, "year": YEARS}, index=range(100, 124))
    slices = label_slices(TOPICS, table.text, table.year)
    assert list(slices[2001].documents().index) == list(range(112, 124))
    assert list(label_slices(TOPICS, TEXTS, YEARS)[2001].documents().index) == list(range(12, 24))
    assert slices.to_frame()[["slice", "topic"]].to_numpy().tolist() == [
        [year, topic] for year in (1988, 2001) for topic in (0, 1)
    ]
    assert "Interest rate" in repr(pickle.loads(pickle.dumps(slices)))


def test_bad_arguments():
    with pytest.raises(TypeError, match="by is missing"):
        label_slices(TOPICS, TEXTS)
    with pytest.raises(ValueError, match="23 values for 24 texts"):
        label_slices(TOPICS, TEXTS, YEARS[1:])
    with pytest.raises(TypeError, match="by is one string"):
        label_slices(TOPICS, TEXTS, "year")
    with pytest.raises(ValueError, match="Pass the texts"):
        label_slices(TOPICS, by=YEARS)


@pytest.mark.parametrize("name", ["gensim.LdaModel", "tomotopy.LDAModel", "sklearn.NMF"])
def test_the_model_is_left_alone(name):
    model = models.fit(name)
    slices = label_slices(model, models.texts(), [n % 2 for n in range(300)], only=[1, 4])
    assert [list(labels) for labels in slices.values()] == [[1, 4], [1, 4]]
    assert not hasattr(model, "topic_labels") or not read_labels(model)


@pytest.mark.parametrize("name", ["tomotopy.DTModel", "gensim.LdaSeqModel"])
def test_dynamic_models_use_each_periods_phi(name):
    model, texts = models.fit(name, topics=3), models.texts()
    slices = label_slices(model, texts)
    assert list(slices) == [0, 1, 2]
    for period, labels in slices.items():
        for entry in labels.entries:
            if name == "tomotopy.DTModel":
                phi = model.get_topic_word_dist(entry.id, timepoint=period)
            else:
                phi = np.exp(model.topic_chains[entry.id].e_log_prob[:, period])
            assert entry.top_words[0][1] == pytest.approx(phi.max() / phi.sum(), abs=1e-5)
            assert all(models.period(q.document) == period for q in entry.evidence.quotes)
    named = label_slices(model, texts, [2000 + models.period(n) for n in range(300)])
    assert list(named.values()) == list(slices.values())


def test_texts_find_their_period_in_any_order():
    model = models.fit("tomotopy.DTModel", topics=3)
    slices = label_slices(model, [None, *models.texts()[::-1]])
    assert slices[0].documents().index.tolist() == list(range(201, 301))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_own_phi_is_one_em_step(form):
    random = np.random.default_rng(0)
    phi, theta = random.dirichlet(np.ones(9), 3), random.dirichlet(np.ones(3), 7)
    counts = random.poisson(1, (7, 9)).astype(np.float32)
    expected = np.zeros_like(phi)
    for text, word in np.ndindex(counts.shape):
        joint = theta[text] * phi[:, word]
        expected[:, word] += counts[text, word] * joint / joint.sum()
    found = own_phi(sparse.csr_array(counts), sparse.csr_array(theta), form(phi))
    assert found.toarray() == pytest.approx(expected / expected.sum(1, keepdims=True), abs=1e-6)
