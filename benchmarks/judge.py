"""How near labels are to the names that people gave to the same documents."""

import sqlite3
from collections import Counter
from contextlib import closing
from functools import cache

import numpy as np
from corpora import CACHE

JUDGE = "sentence-transformers/all-mpnet-base-v2"
MIN_PURITY, MIN_DOCUMENTS, NEAR_SYNONYM = 0.4, 5, 0.7


@cache
def _model():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(JUDGE)


def embed(phrases):
    """Return the judge's unit vector for each phrase, remembering it on disk."""
    phrases = [phrase.lower() for phrase in phrases]
    with closing(sqlite3.connect(CACHE / "judge.sqlite", timeout=60)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS vectors (phrase TEXT PRIMARY KEY, vector BLOB)")
        query = "SELECT phrase, vector FROM vectors WHERE phrase = ?"
        known = dict(row for phrase in set(phrases) for row in store.execute(query, [phrase]))
        if new := sorted(set(phrases) - set(known)):
            vectors = _model().encode(new, batch_size=128, normalize_embeddings=True)
            fresh = dict(zip(new, map(np.ndarray.tobytes, vectors), strict=True))
            with store:
                store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
            known |= fresh
    return np.array([np.frombuffer(known[phrase], np.float32) for phrase in phrases])


def human_names(case, field="category"):
    """Return the name of each topic in which one category has enough of the documents."""
    names = {}
    for topic in sorted(set(case.leading.tolist()) - {-1}):
        members = [
            case.records[i].get(field, "").lower() for i in np.flatnonzero(case.leading == topic)
        ]
        name, count = Counter(members).most_common(1)[0]
        if name and len(members) >= MIN_DOCUMENTS and count >= MIN_PURITY * len(members):
            names[topic] = name
    return names


def score(labels, case):
    """Return close, named, found and words for each topic that has a name."""
    names = human_names(case)
    categories = sorted({record.get("category", "").lower() for record in case.records} - {""})
    chosen = [labels[topic] for topic in names]
    cosines = embed(chosen) @ embed(categories).T
    right = np.array([categories.index(name) for name in names.values()])
    close = cosines[np.arange(len(right)), right]
    words = [len(label.split()) for label in chosen]
    return np.column_stack([close, close >= NEAR_SYNONYM, cosines.argmax(axis=1) == right, words])
