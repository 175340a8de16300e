"""Time label_topics beside the hosts' own labellers, on the same models, in one run.

"First" is the first call in a fresh process, with our imports. "Best" is the best of three calls.
The peer is timed in the same process, on all cores, best of three (once where it takes over 5 s).
"""

import argparse
import copy
import json

from corpora import fit
from peers import keybert_ready, tomotopy_candidates, tomotopy_labels
from timing import in_fresh_process, timed

import topiclabel_plugins as ours

JOINED = "ap+wiki_schools+acl_abstracts+neurips_abstracts"
WORK = [
    *(("default", "tomotopy", c, k) for c, k in (("ap", 50), ("wiki_schools", 100), (JOINED, 100))),
    *(
        ("first-order", "tomotopy", c, k)
        for c, k in (("ap", 50), ("wiki_schools", 100), (JOINED, 100))
    ),
    *(("given list", "tomotopy", c, k) for c, k in (("ap", 50), ("wiki_schools", 100))),
    *((m, "tomotopy", "ap", 50) for m in ("zero-order", "letter-trigrams", "first-order-cosine")),
    *(
        ("default", "gensim", c, k)
        for c, k in (("ap", 50), ("wiki_schools", 100), ("banking77", 77))
    ),
    *(
        (m, "bertopic", "wiki_schools", 100)
        for m in ("default", "default, update_topics", "embeddings")
    ),
]


def contestants(work, host, case):
    """Return our call, the peer's name and the peer's call."""
    model, texts = case.model, case.texts
    method = None if work.startswith("default") else work

    def our_call():
        return ours.label_topics(model, texts, method=method)

    if host == "gensim":
        bags = [model.id2word.doc2bow(record["tokens"]) for record in case.records]
        trainee = copy.deepcopy(model)
        return our_call, "one training pass", lambda: trainee.update(bags, passes=1)
    if work == "default, update_topics":
        from sklearn.feature_extraction.text import CountVectorizer

        other, counter = (
            copy.deepcopy(model),
            CountVectorizer(ngram_range=(1, 3), stop_words="english"),
        )
        return (
            our_call,
            "update_topics",
            lambda: other.update_topics(texts, vectorizer_model=counter),
        )
    if host == "bertopic":
        return our_call, "KeyBERTInspired", keybert_ready(case)

    def peer():
        return tomotopy_labels(model, tomotopy_candidates(model))

    if work not in ("first-order", "given list"):
        return our_call, "tomotopy", peer
    # As the peer does, these work from the model's own documents.
    found = tomotopy_candidates(model)
    if work == "given list":
        names = [" ".join(candidate.words) for candidate in found]
        return (
            lambda: ours.label_topics(model, method="first-order", candidates=names),
            "tomotopy, scoring only",
            lambda: tomotopy_labels(model, found),
        )
    return (
        lambda: ours.label_topics(
            model,
            method="first-order",
            candidates=ours.Ngrams(top=len(found), words=(2, 5), min_count=2),
        ),
        "tomotopy",
        peer,
    )


def one(data, work, host, corpus, topics):
    our_call, name, peer = contestants(work, host, fit(data, corpus, host, int(topics)))
    calls, theirs = [timed(our_call) for _ in range(3)], [timed(peer)]
    theirs += [timed(peer) for _ in range(2 * (theirs[0] < 5))]
    print(json.dumps([calls[0], min(calls), name, min(theirs)]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder of corpora")
    parser.add_argument("--only", default="", help="run the rows that contain this text")
    parser.add_argument("--one", nargs=4, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.one:
        return one(args.data, *args.one)
    print(
        "| Work | Model | First (s) | Best (s) | Peer | Peer (s) | Peer ÷ best |\n"
        + "|---" * 7
        + "|"
    )
    for work, host, corpus, topics in WORK:
        shown = "four corpora" if corpus == JOINED else corpus
        row = f"| {work.split(',')[0]} | {host}, {shown}, {topics} topics"
        if args.only in row:
            first, best, name, peer = in_fresh_process(work, host, corpus, topics)
            print(
                f"{row} | {first:.2f} | {best:.2f} | {name} | {peer:.2f} | {peer / best:.1f} |",
                flush=True,
            )
    return None


if __name__ == "__main__":
    main()
