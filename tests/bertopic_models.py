"""Small, really fitted BERTopic models of the Lee news stories, which need no download."""

import copy
import functools

import models
import numpy as np


@functools.cache
def embeddings():
    """An LSA vector for each story."""
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize

    weights = TfidfVectorizer(stop_words="english", min_df=3).fit_transform(models.texts())
    return normalize(TruncatedSVD(15, random_state=0).fit_transform(weights))


def unfitted(clusters="hdbscan", *, topics=8, seed=0, **options):
    """A model that clusters the vectors as they are. Only HDBSCAN leaves outliers."""
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction
    from sklearn.cluster import HDBSCAN, KMeans, MiniBatchKMeans

    clusterer = {
        "hdbscan": HDBSCAN(min_cluster_size=8, min_samples=3, copy=True),
        "k-means": KMeans(topics, n_init=3, random_state=seed),
        "online": MiniBatchKMeans(topics, n_init=3, random_state=seed),
    }[clusters]
    return BERTopic(umap_model=BaseDimensionalityReduction(), hdbscan_model=clusterer, **options)


def fit(clusters="hdbscan", **options):
    """A fresh model, fitted on all the stories, that a test may change."""
    return copy.deepcopy(_fitted(clusters, **options))


@functools.cache
def _fitted(clusters, **options):
    return unfitted(clusters, **options).fit(models.texts(), embeddings())


def reloaded(model, folder, kind="safetensors", **options):
    """The model after BERTopic's own save and load."""
    path = str(folder / f"model-{kind}")
    model.save(path, serialization=kind, **options)
    return type(model).load(path)


def home_of(before, topic, model):
    """The topic that now has most of the documents that ``topic`` had in the list ``before``."""
    now = np.array(model.topics_)[np.array(before) == topic]
    return int(np.bincount(now + 1).argmax()) - 1


def custom_names(model):
    """What BERTopic's own table shows."""
    info = model.get_topic_info()
    return dict(zip(info.Topic, info.CustomName, strict=True))
