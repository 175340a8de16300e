"""Real corpora, and models fitted on them, cached in the temporary folder.

A corpus is a file `NAME.jsonl.gz` with one object a line: `text` and, if it has them, `title`,
`category` and `year`.
"""

import gzip
import json
import pickle
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

CACHE = Path(tempfile.gettempdir()) / "topiclabel-benchmarks"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def cached(name, make):
    """Return what `make` gives, from the cache if it is there."""
    path = CACHE / f"{name}.pickle"
    if not path.exists():
        CACHE.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=CACHE, delete=False) as file:
            pickle.dump(make(), file)
        Path(file.name).replace(path)
    return pickle.loads(path.read_bytes())


@cache
def rows(data, name):
    """Return a corpus's records, with `full` (title and text) and `tokens`; `a+b` joins two."""

    def read():
        from gensim.parsing.preprocessing import STOPWORDS
        from gensim.utils import simple_preprocess

        with gzip.open(Path(data) / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            records = list(map(json.loads, lines))
        for record in records:
            record["full"] = ". ".join(filter(None, [record.get("title"), record["text"]]))
            record["tokens"] = [w for w in simple_preprocess(record["full"]) if w not in STOPWORDS]
        return [record for record in records if record["tokens"]]

    if "+" in name:
        return [record for part in name.split("+") for record in rows(data, part)]
    return cached(name, read)


def prepared(tokens, preparation):
    """Return token lists as a researcher might prepare them before fitting."""
    if preparation == "phrased":
        from gensim.models.phrases import Phrases

        joiner = Phrases(tokens, min_count=5, threshold=10).freeze()
        return [joiner[words] for words in tokens]
    if preparation == "plain":
        return tokens
    from nltk import stem

    stemmer = {
        "porter": stem.PorterStemmer,
        "snowball": stem.snowball.EnglishStemmer,
        "lancaster": stem.LancasterStemmer,
        "lemmatised": stem.WordNetLemmatizer,
    }[preparation]()
    change = cache(getattr(stemmer, "stem", None) or stemmer.lemmatize)
    return [[change(word) for word in words] for words in tokens]


@dataclass
class Case:
    """A fitted model, with each document's record and leading topic."""

    name: str
    model: Any
    records: list[dict]
    leading: np.ndarray

    @property
    def texts(self):
        return [record["full"] for record in self.records]


def fit(data, corpus, host="tomotopy", topics=None, seed=1, preparation="plain"):
    """Fit a model. By default it has as many topics as there are categories, from 50 to 100."""
    records = rows(data, corpus)
    topics = topics or min(100, max(50, len({r.get("category", "").lower() for r in records})))
    name = f"{corpus}-{host}-{preparation}-{topics}-{seed}"

    def tokens():
        return prepared([record["tokens"] for record in records], preparation)

    if host == "tomotopy":
        import tomotopy

        model = tomotopy.LDAModel.loads(cached(name, lambda: _tomotopy(tokens(), topics, seed)))
        leading = [np.argmax(document.get_topic_dist()) for document in model.docs]
    elif host == "gensim":
        model, leading = cached(name, lambda: _gensim(tokens(), topics, seed))
    elif host == "sklearn":
        model, leading = cached(name, lambda: _sklearn([r["full"] for r in records], topics, seed))
    else:
        texts = [record["full"] for record in records]
        model = bertopic_of(texts, cached(name, lambda: _clusters(corpus, texts, seed)))
        leading = model.topics_
    return Case(name, model, records, np.array(leading))


def _tomotopy(tokens, topics, seed):
    import tomotopy

    model = tomotopy.LDAModel(k=topics, min_df=3, seed=seed)
    for words in tokens:
        model.add_doc(words)
    model.train(300, workers=1)
    return model.saves()


def _gensim(tokens, topics, seed):
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel

    words = Dictionary(tokens)
    words.filter_extremes(no_below=3, no_above=0.5)
    bags = [words.doc2bow(document) for document in tokens]
    model = LdaModel(bags, topics, words, passes=5, eval_every=None, random_state=seed)
    return model, model.inference(bags)[0].argmax(axis=1)


def _sklearn(texts, topics, seed):
    from sklearn.decomposition import NMF
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    steps = TfidfVectorizer(stop_words="english", min_df=3), NMF(topics, random_state=seed)
    model = make_pipeline(*steps)
    return model, model.fit_transform(texts).argmax(axis=1)


def _clusters(corpus, texts, seed):
    """BERTopic's default pipeline on MiniLM, with UMAP seeded."""
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer
    from umap import UMAP

    vectors = cached(f"{corpus}-minilm", lambda: SentenceTransformer(MINILM).encode(texts))
    reducer = UMAP(n_neighbors=15, n_components=5, min_dist=0, metric="cosine", random_state=seed)
    return BERTopic(umap_model=reducer).fit(texts, embeddings=vectors).topics_


def bertopic_of(texts, clusters):
    """Return a BERTopic model with these clusters."""
    from bertopic import BERTopic
    from bertopic.backend import BaseEmbedder
    from bertopic.cluster import BaseCluster
    from bertopic.dimensionality import BaseDimensionalityReduction
    from sklearn.feature_extraction.text import CountVectorizer

    return BERTopic(
        embedding_model=BaseEmbedder(),
        umap_model=BaseDimensionalityReduction(),
        hdbscan_model=BaseCluster(),
        vectorizer_model=CountVectorizer(stop_words="english"),
    ).fit(texts, embeddings=np.zeros((len(texts), 2)), y=clusters)
