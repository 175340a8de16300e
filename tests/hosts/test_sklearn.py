"""What is particular to scikit-learn's models."""

import pickle

import models
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, LatentDirichletAllocation, TruncatedSVD
from sklearn.feature_extraction.text import (
    CountVectorizer,
    HashingVectorizer,
    TfidfTransformer,
    TfidfVectorizer,
)
from sklearn.feature_selection import VarianceThreshold
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from topiclabel_adapters.registry import adapter_for
from topiclabel_adapters.sklearn import ADAPTER, read_with
from topiclabel_plugins import clear_labels, from_sklearn, label_topics, read_labels, write_labels

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
read = ADAPTER.read
TEXTS = models.texts()[:80]
WORDS = {"stop_words": "english", "min_df": 3}


def nmf(**options):
    return NMF(4, init="nndsvda", random_state=0, **options)


def lda():
    return LatentDirichletAllocation(4, max_iter=3, random_state=0)


def shout(texts):
    return [text.replace("fire", "blaze") for text in texts]


PIPELINES = {
    "lda": lambda: [CountVectorizer(**WORDS), lda()],
    "binary pairs": lambda: [CountVectorizer(binary=True, ngram_range=(1, 2), **WORDS), lda()],
    "tfidf lda": lambda: [TfidfVectorizer(sublinear_tf=True, **WORDS), lda()],
    "no idf": lambda: [TfidfVectorizer(use_idf=False, norm=None, **WORDS), nmf()],
    "penalties": lambda: [TfidfVectorizer(**WORDS), nmf(alpha_W=2e-4, l1_ratio=0.5)],
    "transformer": lambda: [CountVectorizer(**WORDS), TfidfTransformer(), nmf()],
    "selector": lambda: [CountVectorizer(**WORDS), VarianceThreshold(0.1), lda()],
    "cleaner": lambda: [FunctionTransformer(shout), CountVectorizer(**WORDS), nmf()],
    "nested": lambda: [
        make_pipeline(CountVectorizer(**WORDS), "passthrough"),
        make_pipeline(nmf()),
    ],
    "divergence": lambda: [
        TfidfVectorizer(**WORDS),
        nmf(beta_loss="kullback-leibler", solver="mu", alpha_W=1e-4, l1_ratio=0.5, tol=1e-7),
    ],
    "other loss": lambda: [TfidfVectorizer(**WORDS), nmf(beta_loss=1.5, solver="mu", tol=1e-7)],
}


@pytest.mark.parametrize("name", PIPELINES)
def test_theta_is_the_pipelines_own(name):
    pipeline = make_pipeline(*PIPELINES[name]()).fit(TEXTS)
    fitted, texts = read(pipeline), [*TEXTS[:20], ""]
    counts = fitted.vectorize(texts)
    assert (counts.data == counts.data.round()).all() and counts.shape[1] == len(fitted.vocab)
    weights = pipeline.transform(texts[:-1])
    theta = fitted.infer(counts)
    np.testing.assert_allclose(theta[:-1], weights / weights.sum(axis=1)[:, None], atol=0.01)
    assert not theta[-1].any()
    fed = sparse.csr_array(pipeline[:-1].transform(texts))
    np.testing.assert_allclose(fitted.infer(fed), theta, atol=1e-3)
    assert fitted.infer(counts[:0]).shape == (0, 4)


def test_the_users_own_matrix_gives_the_users_own_theta():
    pipeline = models.fit("sklearn.NMF")
    matrix = pipeline[0].transform(models.texts())
    weights = pipeline[1].transform(matrix)
    theta = from_sklearn(pipeline[1], pipeline[0], matrix).theta
    np.testing.assert_allclose(theta, weights / weights.sum(axis=1)[:, None], atol=1e-3)


def test_words_follow_the_columns_through_a_selector():
    pipeline = make_pipeline(*PIPELINES["selector"]()).fit(TEXTS)
    fitted = read(pipeline)
    assert fitted.vocab == list(pipeline[:-1].get_feature_names_out())
    assert fitted.vectorize(["Police, police"])[0, fitted.vocab.index("police")] == 2


def test_a_classifier_may_follow_the_topic_model():
    steps = [CountVectorizer(**WORDS), nmf(), LogisticRegression()]
    pipeline = make_pipeline(*steps).fit(TEXTS, np.arange(80) % 2)
    write_labels(pipeline, {0: "Mine"})
    assert pipeline[1].topic_labels == pipeline.topic_labels == {0: "Mine"}


def same(tokens):
    return tokens


@pytest.mark.parametrize(
    "options", [{"analyzer": same}, {"tokenizer": same, "lowercase": False, "token_pattern": None}]
)
def test_a_vectorizer_of_token_lists_is_not_given_strings(options):
    tokens = [[*story, "a", "e"] for story in models.tokens()[:80]]
    fitted = read(make_pipeline(CountVectorizer(**options), nmf()).fit(tokens))
    assert fitted.vectorize is None and fitted.tokenizer is None


def test_steps_that_need_a_table_are_not_given_strings():
    column = FunctionTransformer(lambda table: table["text"])
    pipeline = make_pipeline(column, CountVectorizer(**WORDS), nmf())
    assert read(pipeline.fit(pd.DataFrame({"text": TEXTS}))).vectorize is None


def test_the_users_tokenizer_is_passed_on():
    vectorizer = CountVectorizer(tokenizer=str.split, token_pattern=None, min_df=3)
    assert read(make_pipeline(vectorizer, nmf()).fit(TEXTS)).tokenizer is str.split


def test_a_refit_does_not_reach_what_was_read():
    pipeline = models.fit("sklearn.NMF")
    fitted, expected = read(pipeline), read(models.fit("sklearn.NMF"))
    pipeline.fit(TEXTS)
    theta = fitted.infer(fitted.vectorize(TEXTS))
    assert np.array_equal(theta, expected.infer(expected.vectorize(TEXTS)))


def test_a_bare_model_needs_its_words_in_any_form():
    vectorizer, model = models.fit("sklearn.NMF").named_steps.values()
    with pytest.raises(ValueError, match=r"from_sklearn\(model, vectorizer\)"):
        read(model)
    words = list(vectorizer.get_feature_names_out())
    for given in (vectorizer, make_pipeline(vectorizer), words, vectorizer.vocabulary_):
        assert read_with(model, given).vocab == words
    with pytest.raises(ValueError, match="vectorizer has 5 words"):
        read_with(model, words[:5])
    with pytest.raises(ValueError, match="vectorizer is not fitted"):
        read_with(model, CountVectorizer())
    with pytest.raises(TypeError, match="vectorizer second"):
        read_with(vectorizer, model)


def test_a_model_fitted_on_a_table_knows_its_words():
    table = pd.DataFrame([[3, 1, 0], [0, 1, 4]], columns=["tax", "cut", "hair"])
    assert read(NMF(2).fit(table)).vocab == ["tax", "cut", "hair"]


def test_a_bare_models_labels_are_readable_after_saving_but_not_after_a_refit():
    vectorizer, model = models.fit("sklearn.NMF").named_steps.values()
    read_with(model, vectorizer)
    write_labels(model, {1: "Mine"})
    loaded = pickle.loads(pickle.dumps(model))
    assert read_labels(loaded) == {1: "Mine"}
    loaded.fit(sparse.csr_matrix(vectorizer.transform(TEXTS))[:, ::-1])
    with pytest.raises(ValueError, match=r"fitted again.*from_sklearn"):
        read_labels(loaded)


@pytest.mark.parametrize("saved", [False, True])
def test_a_pipeline_and_its_last_step_agree(saved):
    pipeline = models.fit("sklearn.NMF")
    write_labels(pipeline, {0: "Zero"})
    pipeline = pickle.loads(pickle.dumps(pipeline)) if saved else pipeline
    step = pipeline[-1]
    write_labels(step, {1: "One"})
    pipeline.topic_labels[2] = "Two"
    assert pipeline.topic_labels == step.topic_labels == {0: "Zero", 1: "One", 2: "Two"}

    step.topic_labels = {**step.topic_labels, 0: "On the step"}
    pipeline.topic_labels = {**pipeline.topic_labels, 1: "On the pipeline"}
    assert read_labels(pipeline) == {0: "On the step", 1: "On the pipeline", 2: "Two"}
    write_labels(pipeline, {3: "Three"})
    assert pipeline.topic_labels == step.topic_labels == read_labels(step).to_dict()

    clear_labels(step)
    assert not pipeline.topic_labels and not read_labels(pipeline)
    clear_labels(pipeline)
    assert vars(step).keys() == vars(models.fit("sklearn.NMF")[-1]).keys()


@pytest.mark.parametrize(
    ("steps", "error", "cause"),
    [
        (lambda: [TfidfVectorizer(), TruncatedSVD(2)], TypeError, "not distributions"),
        (lambda: [TfidfVectorizer(), KMeans(2, n_init=1)], TypeError, "label_clusters"),
        (
            lambda: [HashingVectorizer(n_features=64, alternate_sign=False), nmf()],
            ValueError,
            "keeps no words",
        ),
    ],
)
def test_what_has_no_topics_in_words_is_refused(steps, error, cause):
    pipeline = make_pipeline(*steps()).fit(TEXTS)
    with pytest.raises(error, match=cause):
        adapter_for(pipeline).read(pipeline)


@pytest.mark.parametrize("model", [nmf(), make_pipeline(CountVectorizer(), lda())])
def test_an_unfitted_model_is_refused(model):
    with pytest.raises(ValueError, match="not fitted"):
        read(model)


def test_the_methods_paragraph_names_a_pipelines_topic_model():
    pipeline = make_pipeline(TfidfVectorizer(**WORDS), nmf()).fit(TEXTS)
    assert "(scikit-learn NMF)" in label_topics(pipeline, TEXTS).to_paragraph()
