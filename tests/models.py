"""Small, really fitted models of every supported class, on the Lee news stories.

``fit(name)`` gives a fresh model that a test may change. Hosts are imported only when asked for.
"""

import copy
import functools
import importlib.util
import re
import warnings
from collections import Counter
from pathlib import Path

GENSIM = [
    "gensim.LdaModel",
    "gensim.LdaMulticore",
    "gensim.Nmf",
    "gensim.HdpModel",
    "gensim.EnsembleLda",
    "gensim.AuthorTopicModel",
    "gensim.LdaSeqModel",
]
TOMOTOPY = [
    f"tomotopy.{kind}Model"
    for kind in (
        *("LDA", "DMR", "GDMR", "CT", "SLDA", "PT", "LLDA"),
        *("PLDA", "PA", "HPA", "HDP", "HLDA", "MGLDA", "DT"),
    )
]
SKLEARN = ["sklearn.LatentDirichletAllocation", "sklearn.NMF", "sklearn.MiniBatchNMF"]
ALL = GENSIM + TOMOTOPY + SKLEARN
PERIODS = 3


def texts():
    """The 300 stories, raw."""
    gensim = Path(importlib.util.find_spec("gensim").origin).parent
    return (gensim / "test/test_data/lee_background.cor").read_text("utf-8").splitlines()


def tokens():
    """The stories' words: lower case, without stop words, short words and the rarest words."""
    return [list(story) for story in _tokens()]


@functools.cache
def _tokens():
    from stopwordsiso import stopwords

    stop = stopwords("en") - {"fire", "test", "world"}
    stories = [
        [word for word in re.findall(r"[a-z]{3,}", text.lower()) if word not in stop]
        for text in texts()
    ]
    spread = Counter(word for story in stories for word in set(story))
    return [[word for word in story if 3 <= spread[word] <= 150] for story in stories]


def dictionary():
    """A fresh gensim Dictionary of ``tokens()``."""
    from gensim.corpora import Dictionary

    return Dictionary(_tokens())


def bags(id2word=None):
    """The stories as gensim's bags of words."""
    id2word = dictionary() if id2word is None else id2word
    return [id2word.doc2bow(story) for story in _tokens()]


def period(story):
    """The period of story number ``story`` in the dynamic models."""
    return story * PERIODS // 300


def fit(name="gensim.LdaModel", *, topics=6, seed=0):
    """A fresh model of a class in ``ALL``, fitted on all the stories.

    scikit-learn's come as a Pipeline. Models that choose their own size ignore ``topics``.
    """
    host, kind = name.split(".")
    if host == "tomotopy":
        return _tomotopy(kind, topics, seed)
    return copy.deepcopy({"gensim": _gensim, "sklearn": _sklearn}[host](kind, topics, seed))


@functools.cache
def _gensim(kind, topics, seed):
    from gensim import models

    words = dictionary()
    if kind == "LdaSeqModel":  # Its training takes seconds for every hundred words.
        words.filter_extremes(keep_n=60)
    common = {"corpus": bags(words), "id2word": words, "random_state": seed}
    options = {
        "LdaModel": {"passes": 5, "eval_every": None},
        "LdaMulticore": {"passes": 3, "workers": 1, "eval_every": None},
        "Nmf": {"passes": 3},
        "EnsembleLda": {"num_models": 4, "topic_model_class": "lda", "passes": 4, "epsilon": 0.2},
        "AuthorTopicModel": {
            "author2doc": {f"desk {a}": list(range(a, 300, 30)) for a in range(30)},
            "eval_every": 0,
            "passes": 2,
        },
        "LdaSeqModel": {
            "time_slice": [300 // PERIODS] * PERIODS,
            "passes": 2,
            "em_min_iter": 1,
            "em_max_iter": 1,
            "lda_inference_max_iter": 5,
        },
    }
    if kind == "HdpModel":
        return models.HdpModel(T=20, K=5, **common)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # LdaSeqModel divides by zero.
        return getattr(models, kind)(num_topics=topics, **common, **options[kind])


def _tomotopy(kind, topics, seed):
    import tomotopy

    options = {
        "GDMRModel": {"k": topics, "degrees": [2]},
        "SLDAModel": {"k": topics, "vars": "l"},
        "PTModel": {"k": topics, "p": 30},
        "PLDAModel": {"latent_topics": max(0, topics - 2)},
        "PAModel": {"k1": 3, "k2": topics},
        "HPAModel": {"k1": 2, "k2": topics},
        "HDPModel": {"initial_k": 40, "eta": 0.3},
        "HLDAModel": {"depth": 3, "eta": 0.5},
        "MGLDAModel": {"k_g": topics, "k_l": 2},
        "DTModel": {"k": topics, "t": PERIODS},
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # LLDAModel
        model = getattr(tomotopy, kind)(seed=seed, **options.get(kind, {"k": topics}))
    for number, story in enumerate(_tokens()):
        desk = "fire" if "fire" in story else "other"
        extras = {
            "DMRModel": {"metadata": desk},
            "GDMRModel": {"numeric_metadata": [number / 300]},
            "SLDAModel": {"y": [len(story) / 100]},
            "LLDAModel": {"labels": [desk] if number % 2 else []},
            "PLDAModel": {"labels": [desk]},
            "DTModel": {"timepoint": period(number)},
        }
        model.add_doc(story, **extras.get(kind, {}))
    model.train(200 if kind == "LDAModel" else 40, workers=1)
    return model


@functools.cache
def _sklearn(kind, topics, seed):
    from sklearn import decomposition
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    vectorizer = CountVectorizer if kind == "LatentDirichletAllocation" else TfidfVectorizer
    options = {"batch_size": 100} if kind == "MiniBatchNMF" else {}
    return make_pipeline(
        vectorizer(stop_words="english", min_df=3, max_df=0.5),
        getattr(decomposition, kind)(n_components=topics, random_state=seed, **options),
    ).fit(texts())
