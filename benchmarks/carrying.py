"""How well ``keep=`` carries labels across refits of real corpora.

    python benchmarks/carrying.py DATA_FOLDER [CORPUS ...]

The yardstick is matching by shared documents. A label is on the *right* topic when that is the new
topic whose θ column has the largest cosine with its old topic's. A match is *clear* when the two
topics' documents (those whose main topic it is) overlap by half or more, by Jaccard's measure.
"""

import argparse
import gzip
import json
import re
import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import Stemmer
import tomotopy
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

import topiclabel_plugins as tl

CORPORA = ["ap", "wiki_schools", "banking77", "acl_abstracts", "stackoverflow20", "bills_summaries"]
DOCUMENTS = 4000
TOPICS = 30
CLEAR = 0.5
REFITS = {
    "another seed": ("lda", "lda, seed 2"),
    "more documents": ("lda, 70%", "lda, seed 2"),
    "stemmed vocabulary": ("lda", "lda, stemmed"),
    "more topics": ("lda", "lda, 45 topics"),
    "fewer topics": ("lda, 45 topics", "lda, seed 2"),
    "tomotopy to gensim": ("lda", "gensim"),
    "tomotopy to scikit-learn": ("lda", "nmf"),
    "tomotopy to BERTopic": ("lda", "k-means"),
    "BERTopic to scikit-learn": ("k-means", "nmf"),
    "BERTopic, another clustering": ("hdbscan", "k-means"),
    "BERTopic, more documents, reordered": ("k-means, 70%, reversed", "k-means"),
}


@dataclass(frozen=True)
class Fit:
    """A model, the texts it was fitted on, their positions in the corpus, and θ for them."""

    model: Any
    texts: list[str]
    rows: np.ndarray
    theta: np.ndarray


def read_corpus(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    order = np.random.default_rng(0).permutation(len(texts))[:DOCUMENTS]
    return [texts[i] for i in order if words_of(texts[i])]


def words_of(text: str) -> list[str]:
    return [w for w in re.findall(r"[a-z]{3,}", text.lower()) if w not in ENGLISH_STOP_WORDS]


def fit(name: str, corpus: list[str]) -> Fit:
    kind, *options = name.split(", ")
    rows = np.arange(int(len(corpus) * (0.7 if "70%" in options else 1)))
    rows = rows[::-1] if "reversed" in options else rows
    texts = [corpus[row] for row in rows]
    count = 45 if "45 topics" in options else TOPICS
    seed = 2 if "seed 2" in options else 3 + len(name)
    if kind == "lda":
        stem = Stemmer.Stemmer("porter").stemWords if "stemmed" in options else list
        model = tomotopy.LDAModel(k=count, min_df=5, rm_top=10, seed=seed)
        for text in texts:
            model.add_doc(stem(words_of(text)))
        model.train(200, workers=1)
        theta = np.array([document.get_topic_dist() for document in model.docs])
    elif kind == "gensim":
        model, theta = fit_gensim(texts, count, seed)
    elif kind == "nmf":
        model = make_pipeline(tfidf(), NMF(count, init="nndsvda", max_iter=100, random_state=seed))
        theta = normalize(model.fit_transform(texts), "l1")
    else:
        model, theta = fit_bertopic(texts, kind, count, seed)
    return Fit(model, texts, rows, theta)


def tfidf() -> TfidfVectorizer:
    return TfidfVectorizer(stop_words="english", min_df=5, max_df=0.5, sublinear_tf=True)


def fit_gensim(texts: list[str], count: int, seed: int) -> tuple[Any, np.ndarray]:
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel

    tokens = [words_of(text) for text in texts]
    words = Dictionary(tokens)
    words.filter_extremes(no_below=5, no_above=0.3)
    bags = [words.doc2bow(document) for document in tokens]
    model = LdaModel(bags, count, words, passes=5, eval_every=None, random_state=seed)
    return model, normalize(model.inference(bags)[0], "l1")


def fit_bertopic(texts: list[str], kind: str, count: int, seed: int) -> tuple[Any, np.ndarray]:
    """Cluster LSA vectors, which need no download. The vectorizer is the default one."""
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction

    width = 25 if kind == "hdbscan" else 50
    vectors = normalize(
        TruncatedSVD(width, random_state=0).fit_transform(tfidf().fit_transform(texts))
    )
    density = HDBSCAN(min_cluster_size=15, min_samples=3, cluster_selection_method="leaf")
    clusters = density if kind == "hdbscan" else KMeans(count, random_state=seed)
    model = BERTopic(umap_model=BaseDimensionalityReduction(), hdbscan_model=clusters)
    topics = np.array(model.fit(texts, vectors).topics_)
    return model, (topics[:, None] == np.arange(topics.max() + 1)).astype(float)


def yardstick(old: Fit, new: Fit) -> tuple[np.ndarray, dict[int, int]]:
    """Return the right new topic for each old one, and the clear matches."""
    _, in_old, in_new = np.intersect1d(old.rows, new.rows, return_indices=True)
    before, after = old.theta[in_old], new.theta[in_new]
    right = (normalize(before.T) @ normalize(after.T).T).argmax(axis=1)
    first, second = (
        (np.eye(theta.shape[1])[theta.argmax(axis=1)] * theta.any(axis=1)[:, None])
        for theta in (before, after)
    )
    both = first.T @ second
    overlap = both / np.maximum(1, first.sum(axis=0)[:, None] + second.sum(axis=0) - both)
    return right, {int(a): int(b) for a, b in np.argwhere(overlap >= CLEAR)}


def score(carried: dict[int, int], old: Fit, new: Fit) -> Counter:
    right, clear = yardstick(old, new)
    return Counter(
        topics=len(right),
        carried=len(carried),
        right=sum(int(right[topic] == home) for topic, home in carried.items()),
        clear=len(clear),
        found=sum(carried.get(topic) == home for topic, home in clear.items()),
    )


def carry(old: Fit, new: Fit, by_person: bool) -> dict[int, int]:
    """Name each old topic by its id, and see where the names land."""
    labels = tl.label_topics(old.model, old.texts, method="top-words", write=False)
    marked = tl.TopicLabels(
        replace(entry, text=f"#{entry.id}", by_person=by_person)
        for entry in labels.entries
        if entry.id != -1
    )
    kept = tl.label_topics(new.model, new.texts, method="top-words", write=False, keep=marked)
    return {int(text[1:]): topic for topic, text in kept.items() if re.fullmatch(r"#\d+", text)}


def row(name: str, counts: Counter) -> str:
    right, found = (
        f"{counts[part] / counts[whole]:.1%}" if counts[whole] else "none"
        for part, whole in [("right", "carried"), ("found", "clear")]
    )
    return (
        f"| {name} | {counts['topics']} | {counts['carried']} | {right} "
        f"| {counts['clear']} | {found} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder of NAME.jsonl.gz files")
    parser.add_argument("corpora", nargs="*", default=CORPORA)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")

    totals: dict[str, Counter] = defaultdict(Counter)
    for name in arguments.corpora:
        corpus = read_corpus(arguments.data / f"{name}.jsonl.gz")
        fits = {kind: fit(kind, corpus) for kind in sorted(set().union(*REFITS.values()))}
        for refit, (first, second) in REFITS.items():
            old, new = fits[first], fits[second]
            totals[refit] += (counts := score(carry(old, new, by_person=True), old, new))
            totals["**All, a person's labels**"] += counts
            totals["**All, the library's labels**"] += score(carry(old, new, False), old, new)
    print("| Refit | Topics | Carried | On the right topic | Clear matches | Of those, carried |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in sorted(totals, key=lambda name: name not in REFITS):
        print(row(name, totals[name]))


if __name__ == "__main__":
    main()
