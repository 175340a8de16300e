"""Redo the experiments of Mei, Shen and Zhai (2007) and of Kou, Li and Baldwin (2015).

    python benchmarks/papers.py DATA [EXPERIMENT ...]

Prints Markdown tables. Models and word vectors are cached. The Lin scores need WordNet.
"""

import argparse

import corpora
import numpy as np
import pandas as pd
import tomotopy
from gensim.parsing.preprocessing import STOPWORDS
from gensim.utils import simple_preprocess

from topiclabel_plugins import (
    FirstOrder,
    NounPhrases,
    WordVectors,
    ZeroOrder,
    evaluation,
    label_clusters,
    label_topics,
)
from topiclabel_plugins.scenes.staging import read_model, stage

TITLED = ["neurips_abstracts", "acl_abstracts", "wiki_schools"]


def lda(data, corpus, topics, stop_words=False):
    """Return LDA with α = 50/T and β = 0.01, and its texts. It never sees the titles."""
    texts = [record["text"] for record in corpora.rows(data, corpus)]

    def fit():
        model = tomotopy.LDAModel(k=topics, alpha=50 / topics, eta=0.01, min_df=3, seed=1)
        model.optim_interval = 0
        for text in texts:
            words = simple_preprocess(text, min_len=1)
            model.add_doc(
                words if stop_words else [w for w in words if w not in STOPWORDS and w[1:]]
            )
        model.train(300, workers=1)
        return model.saves()

    name = f"papers-{corpus}-{topics}" + "-stop-words" * stop_words
    return tomotopy.LDAModel.loads(corpora.cached(name, fit)), texts


def titles(data, corpus):
    return [record["title"] for record in corpora.rows(data, corpus)]


def trained(data, corpus, kind, size=100):
    """Return the method `kind` with its vectors cached. They depend on the texts alone."""

    def train():
        model, texts = lda(data, corpus, 50)
        return WordVectors(kind=kind, size=size).train(stage(read_model(model), texts))

    return WordVectors(vectors=corpora.cached(f"papers-{corpus}-{kind}-{size}", train))


def show(rows):
    rows = list(rows)
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    for line in lines:
        print("|", " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in line), "|")
    print(flush=True)


def topic_of(model, words):
    """Return the topic that gives these words the most probability."""
    columns = [list(model.used_vocabs).index(word) for word in words.split()]
    return max(range(model.k), key=lambda k: np.log(model.get_topic_word_dist(k)[columns]).sum())


def side_by_side(model, texts, topics, columns, count=3):
    """Yield a row for each topic, with its top words and each column's labels."""
    results = {
        name: label_topics(model, texts, only=topics, write=False, **options)
        for name, options in columns.items()
    }
    for topic in topics:
        row = {"Top words": " ".join(word for word, _ in model.get_topic_words(topic, 5))}
        for name, labels in results.items():
            shown = 1 if name == "Default" else count
            row[name] = "; ".join(choice.text for choice in labels.ranked(topic)[:shown])
        yield row


def news(data):
    """Mei et al., table 3: AP with 50 topics, and the topics nearest to the paper's four."""
    printed = {
        "air force": "plane air flight pilot crew force accident crash",
        "court appeals": "court judge attorney prison trial case convicted",
        "dollar rates": "dollar yen late gold london",
        "iran contra": "north case trial iran documents walsh reagan charges",
    }
    model, texts = lda(data, "ap", 50)
    topics = [topic_of(model, words) for words in printed.values()]
    columns = {
        "First-order": {"method": "first-order"},
        "First-order, chunks": {"method": "first-order", "candidates": NounPhrases()},
        "Zero-order": {"method": "zero-order"},
        "Default": {},
    }
    rows = side_by_side(model, texts, topics, columns)
    show({"Paper": label, **row} for label, row in zip(printed, rows, strict=True))

    every = label_topics(model, texts, method=FirstOrder(mmr_lambda=1), alternatives=1000)
    for wanted in ("air force", "court of appeals", "dollar rates", "iran-contra"):
        places = [
            (rank, topic, choice.text)
            for topic in every
            for rank, choice in enumerate(every.ranked(topic), 1)
            if wanted in choice.text.lower()
        ]
        for rank, topic, text in sorted(places)[:1]:
            words = " ".join(word for word, _ in model.get_topic_words(topic, 5))
            print(f"{text}: at best number {rank} of 1,000, for `{words}`")
    print()
    pools = {f"MMR over {n}": {"method": FirstOrder(mmr_pool=n)} for n in (10, 1000)}
    show(side_by_side(model, texts, topics[:2], pools))


def stop_words(data):
    """Mei et al., table 8: LDA with the stop words left in."""
    model, texts = lda(data, "ap", 50, stop_words=True)
    topics = [
        topic_of(model, words) for words in ("judge trial", "soviet gorbachev", "plane flight")
    ]
    columns = {
        "First-order": {"method": "first-order"},
        "Zero-order, uniform": {"method": "zero-order"},
        "Zero-order, background": {"method": ZeroOrder(normalization="background")},
        "Default": {},
    }
    show(side_by_side(model, texts, topics, columns))


def clusters(data):
    """Mei et al., table 10: k-medoids on NeurIPS abstracts, by the cosine of TF-IDF."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = [record["text"] for record in corpora.rows(data, "neurips_abstracts")]
    vectors = TfidfVectorizer(stop_words="english", min_df=3).fit_transform(texts)
    medoids = np.random.default_rng(1).choice(len(texts), 30, replace=False)
    for _ in range(20):
        assignments = (vectors @ vectors[medoids].T).toarray().argmax(axis=1)
        for cluster in range(len(medoids)):
            members = np.flatnonzero(assignments == cluster)
            centre = np.asarray(vectors[members].sum(axis=0)).ravel()
            medoids[cluster] = members[np.argmax(vectors[members] @ centre)]
    paper = label_clusters(texts, assignments, method=FirstOrder(mu=1), alternatives=2)
    default, sizes = label_clusters(texts, assignments), np.bincount(assignments)
    show(
        {
            "First-order": "; ".join(choice.text for choice in paper.ranked(cluster)),
            "Default": default[cluster],
            "Texts": sizes[cluster],
            "Medoid": titles(data, "neurips_abstracts")[medoids[cluster]],
        }
        for cluster in np.argsort(-sizes)[:6].tolist()
    )


def context(data):
    """Mei et al., table 11: ACL's topics, labelled from ACL and from NeurIPS."""
    model, texts = lda(data, "acl_abstracts", 30)
    other = [record["text"] for record in corpora.rows(data, "neurips_abstracts")]
    themes = ("parsing tree", "translation machine", "dialogue response", "image visual")
    columns = {
        "From ACL": {"method": FirstOrder(mu=1)},
        "From NeurIPS": {"method": FirstOrder(mu=1), "context": other},
    }
    show(side_by_side(model, texts, [topic_of(model, words) for words in themes], columns))


def methods(data, corpus):
    return {
        "CBOW": trained(data, corpus, "cbow"),
        "Skip-gram": trained(data, corpus, "skip-gram"),
        "Trigrams": "letter-trigrams",
        "First-order, cosine": "first-order-cosine",
        "Top word": "top-words",
        "First-order": "first-order",
        "Default": "key-phrases",
    }


def lin(data):
    """Kou et al., table 3: the Lin score against gold labels from titles, in per cent."""
    tables, rows = [], []
    for corpus in TITLED:
        for topics in (30, 40, 50):
            model, texts = lda(data, corpus, topics)
            table = evaluation.compare(
                model, texts, methods(data, corpus), titles=titles(data, corpus)
            )
            rows.append({"Corpus": f"{corpus}, {topics}", "Scored": table.topics.iloc[0]})
            rows[-1] |= (100 * table.lin).to_dict()
            tables.append(pd.DataFrame(table.to_dict()))
    means = sum(tables) / len(tables)
    for name, column, scale in (
        ("Mean", "lin", 100),
        ("Words", "words", 1),
        ("Coverage, %", "coverage", 100),
    ):
        rows.append({"Corpus": name, "Scored": "", **(scale * means[column]).to_dict()})
    show(rows)


def untitled(data):
    """Kou et al., section 4.1: ACL without its titles, with gold labels borrowed from NeurIPS."""
    (model, texts), (titled, others) = (lda(data, corpus, 50) for corpus in TITLED[1::-1])
    gold = evaluation.gold_labels(titled, others, titles(data, TITLED[0]))
    borrowed = evaluation.aligned_gold_labels(model, titled, gold)
    table = evaluation.compare(model, texts, methods(data, TITLED[1]), gold=borrowed)
    show([{"Scored": table.topics.iloc[0], **(100 * table.lin).to_dict()}])


def sizes(data):
    """Kou et al., figure 3: the Lin score by the size of the vectors, on NeurIPS with 50 topics."""
    corpus, kinds, sweep = TITLED[0], ("cbow", "skip-gram"), (25, 50, 100, 200, 300)
    named = {
        f"{kind} {size}": trained(data, corpus, kind, size) for kind in kinds for size in sweep
    }
    scores = evaluation.compare(*lda(data, corpus, 50), named, titles=titles(data, corpus)).lin
    show({"Size": kind, **{n: 100 * scores[f"{kind} {n}"] for n in sweep}} for kind in kinds)


if __name__ == "__main__":
    experiments = {
        f.__name__: f for f in (news, stop_words, clusters, context, lin, untitled, sizes)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", help="the folder of corpora")
    parser.add_argument("experiments", nargs="*", help=f"any of: {', '.join(experiments)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.experiments) - set(experiments):
        parser.error(f"no such experiment: {', '.join(sorted(unknown))}")
    for name in arguments.experiments or experiments:
        print(experiments[name].__doc__, end="\n\n")
        experiments[name](arguments.data)
