"""Label topics from a codebook: each corpus's own category names, and then another corpus's.

right          share of scored topics that get their own category
weak if right  share of those that are marked weak all the same
weak if alien  share of scored topics marked weak when the codebook is from another field
"""

import argparse
from collections import defaultdict

import numpy as np
from corpora import fit, rows
from judge import human_names
from quality import CORPORA

from topiclabel_plugins import label_topics

ALIEN = {"wiki_schools": "banking77", "banking77": "wiki_schools", "bills_summaries": "banking77"}


def coded(case, records, method):
    book = sorted({record.get("category", "").lower() for record in records} - {""})
    return label_topics(case.model, case.texts, method=method, candidates=book, write=False)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", help="the folder of corpora")
    data, figures = parser.parse_args().data, defaultdict(list)
    for corpus in CORPORA:
        case = fit(data, corpus)
        names = human_names(case)
        for method in ("key-phrases", "embeddings"):
            own = coded(case, case.records, method)
            alien = coded(case, rows(data, ALIEN[corpus]), method)
            right = [topic for topic, name in names.items() if own[topic] == name]
            doubted = np.mean([own.explain(topic).weak for topic in right])
            refused = np.mean([alien.explain(topic).weak for topic in names])
            figures[method].append([len(right) / len(names), doubted, refused])
    print(f"{'':12} right, weak if right, weak if alien")
    for method, own in figures.items():
        print(f"{method:12}", np.mean(own, axis=0).round(3))


if __name__ == "__main__":
    main()
