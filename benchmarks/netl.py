"""Rank the 19 rated labels of each NETL topic from its ten words alone.

The figure is the mean rating, from 0 to 3, of each topic's first pick. The ratings are by the crowd
workers of Bhatia, Lau and Baldwin (2016), in `netl_ratings.jsonl.gz`: one object a line, with
`domain`, `words` and `ratings`. No labeller is fitted here.
"""

import argparse
import gzip
import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from topiclabel_plugins import Topics, label_topics


def first_pick(row, method):
    if method == "best":
        return max(row["ratings"].values())
    if method == "random":
        return np.mean(list(row["ratings"].values()))
    # Only the words' order is known, so their weights fall as a topic's usually do.
    topic = Topics([np.arange(1, len(row["words"]) + 1) ** -0.5], row["words"])
    labels = label_topics(topic, method=method, candidates=list(row["ratings"]), language="en")
    return row["ratings"][labels[0]]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--labellers", nargs="+", default=["key-phrases", "embeddings"])
    args = parser.parse_args()
    with gzip.open(args.data / "netl_ratings.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    for method in ["random", *args.labellers, "best"]:
        ratings, by_domain = [first_pick(row, method) for row in rows], defaultdict(list)
        for row, rating in zip(rows, ratings, strict=True):
            by_domain[row["domain"]].append(rating)
        error = np.std(ratings) / np.sqrt(len(ratings))
        domains = ", ".join(f"{name} {np.mean(own):.2f}" for name, own in by_domain.items())
        print(f"{method:16} {np.mean(ratings):.3f} ± {error:.3f}  ({domains})", flush=True)


if __name__ == "__main__":
    main()
